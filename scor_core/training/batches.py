"""The batches that are drawn from a finished window."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from scor_core.features.pairs import Doubles, Ids
from scor_core.features.periods import Window
from scor_core.features.snapshot import Snapshot
from scor_core.models.network import Network

HARDNESS_POWER = 0.8
HISTORY_BOOST = 3.0
"""How much more often a pair that has co-occurred is drawn as a hard negative."""

Streams = Sequence[tuple[float, np.ndarray]]
"""Each stream's share of a batch, and each row's relative chance within it."""


class Batch(NamedTuple):
    """A network's logits for some rows, and what the losses need to know of those rows."""

    logits: Tensor
    label: Tensor
    cooccurs: Tensor
    direction: Tensor
    weight: Tensor
    """The share of the population that each row stands for. It undoes both the bench's sampling and the batch's."""


def hardness(snapshot: Snapshot, u: Ids, v: Ids, cooccurred: np.ndarray) -> Doubles:
    """How likely each pair looks at first sight: by its concepts' share of the activity, and by having met."""
    pull = (snapshot.activity[u].astype(np.float64) * snapshot.activity[v] + 1e-9) ** HARDNESS_POWER
    return pull * (1 + HISTORY_BOOST * cooccurred) / snapshot.volume


def hard_rows(window: Window) -> Doubles:
    """Each row's chance, where the population is drawn by hardness."""
    rows = window.rows
    return rows.weight * hardness(window.snapshot, rows.u, rows.v, rows.cooccurred)


class Mixture:
    """Draws batches from several streams of a window's rows, and weights them back to the population."""

    def __init__(self, window: Window, streams: Streams, size: int) -> None:
        self._window = window
        self._streams: list[tuple[int, np.ndarray]] = []
        expected_draws = np.zeros(len(window.rows))
        for share, chance in streams:
            if share and (total := chance.sum(dtype=np.float64)):
                count = max(1, round(share * size))
                self._streams.append((count, np.cumsum(chance, dtype=np.float64)))
                expected_draws += chance * (count / total)
        self._share = window.rows.weight / window.rows.weight.sum() / expected_draws.clip(min=1e-300)

    def draw(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The positions of a batch's rows, and the share of the population that each stands for."""
        at = np.concatenate([ends.searchsorted(rng.random(count) * ends[-1], "right") for count, ends in self._streams])
        return at, self._share[at]

    def batch(self, network: Network, inputs: object, rng: np.random.Generator) -> Batch:
        """A fresh batch, passed through the network."""
        at, share = self.draw(rng)
        rows, tensor = self._window.rows[at], network.tensor
        features = tensor(self._window.features(network.pair_features)[at])
        logits = network.logits(inputs, tensor(rows.u).long(), tensor(rows.v).long(), features).float()
        return Batch(
            logits, tensor(rows.label).long(), tensor(rows.cooccurs), tensor(rows.direction), tensor(share).float()
        )
