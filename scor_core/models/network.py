"""What the training loop needs of a neural model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from scor_core.config import Settings
from scor_core.features.pairs import Floats, Ids
from scor_core.features.periods import Window
from scor_core.features.snapshot import Snapshot
from scor_core.graph import TASKS, TYPE_CLASSES

CONCEPTS_A_PASS = 2048
GPU_PASS = 16
"""How many times more pairs a GPU takes at once than a processor, which is fastest on what fits its cache."""

Head = Callable[[Tensor, Tensor, Tensor], Tensor]


class Network(nn.Module, ABC):
    """Gives logits for pairs (u < v). No weight is tied to a concept id, so one cutoff's weights score any other."""

    tasks: ClassVar[tuple[str, ...]] = TASKS
    pairs_a_pass: ClassVar[int] = 4096

    def __init__(self, task: str, example: Snapshot, settings: Settings) -> None:
        """`example` is a training snapshot, which shows how wide the inputs are."""
        super().__init__()
        self.task = task
        self.outputs = len(TYPE_CLASSES) if task == "T2" else 1

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def start_from(self, window: Window) -> None:
        """A chance to set biases and scales from the latest training window, before the first step."""

    def muon_matrices(self) -> list[nn.Parameter]:
        """The weights that Muon trains. AdamW takes the rest."""
        return []

    @abstractmethod
    def read(self, snapshot: Snapshot) -> Any:
        """Whatever stays fixed for a snapshot, on `self.device`. It is handed back as `inputs`."""

    @staticmethod
    def pair_features(snapshot: Snapshot, u: Ids, v: Ids) -> Floats:
        """Whatever stays fixed for a pair. (pairs, features)."""
        return np.empty((len(u), 0), np.float32)

    @abstractmethod
    def logits(self, inputs: Any, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        """(pairs, outputs). A pair's logits do not depend on the other pairs, once training is over."""

    def head(self, snapshot: Snapshot) -> Head:
        """The logits of one snapshot's pairs, under the weights as they are now."""
        return partial(self.eval().logits, self.read(snapshot))

    @torch.no_grad()
    def in_passes(self, head: Head, u: Ids, v: Ids, features: Floats) -> Floats:
        """A head's logits for any number of pairs."""
        size = self.pairs_a_pass * (GPU_PASS if self.device.type == "cuda" else 1)
        columns = (self.tensor(column).split(size) for column in (u.astype(np.int64), v.astype(np.int64), features))
        return torch.cat([head(*one) for one in zip(*columns, strict=True)]).cpu().numpy()

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)


class PairModel(Network):
    """A network whose heavy work is done once per concept, so that a pair costs one small head."""

    @abstractmethod
    def states(self, inputs: Any, ids: Tensor) -> Tensor:
        """(concepts, state width). A concept's state does not depend on which others are asked for."""

    @abstractmethod
    def forward(self, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        """Two concepts' states and their pair's features -> (pairs, outputs)."""

    def logits(self, inputs: Any, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        ids, position = torch.cat([u, v]).unique(return_inverse=True)
        return self(*self.states(inputs, ids).index_select(0, position).chunk(2), features)

    @torch.no_grad()
    def all_states(self, snapshot: Snapshot) -> Tensor:
        inputs, ids = self.eval().read(snapshot), torch.arange(len(snapshot), device=self.device)
        return torch.cat([self.states(inputs, some) for some in ids.split(CONCEPTS_A_PASS)])

    def head(self, snapshot: Snapshot) -> Head:
        states = self.all_states(snapshot)
        return lambda u, v, features: self(states[u], states[v], features)
