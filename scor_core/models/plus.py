"""The networks of hiscor-plus. They read dated counts and pair structure, and keep HiSCoR's hierarchy (Eq. 3)."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from scor_core.config import Settings
from scor_core.features.counts import concept_counts
from scor_core.features.pairs import HISTORY_WIDTH
from scor_core.features.periods import Window
from scor_core.features.snapshot import Snapshot
from scor_core.features.structure import STRUCTURE_WIDTH, pair_structure
from scor_core.graph import TYPE_CLASSES
from scor_core.models.inputs import pair_history
from scor_core.models.layers import Standardise, mlp
from scor_core.models.network import PairModel

COUNT_STATE, MEANING_STATE = 24, 24
VECTOR_SCALE, VECTOR_DROPOUT = 1.5, 0.2
SWEEP_WIDTH, SWEEP_CONDITIONAL = 64, 8
"""The length of the sweep's vectors, and the part of it that stands for P(R | C*)."""

Inputs = tuple[Tensor, Tensor, Tensor]


class CountReader(PairModel):
    """Reads each concept's standardised counts and its two vectors, and the log of the field's size."""

    usual_volume: Tensor
    rates: Tensor

    def __init__(self, task: str, example: Snapshot, settings: Settings) -> None:
        super().__init__(task, example, settings)
        counts, vectors = example.derived(concept_counts), _vectors(example)
        self.count_width, self.vector_width = counts.shape[1], vectors.shape[1]
        self.standard_counts, self.centre = Standardise(counts), nn.Buffer(torch.from_numpy(vectors.mean(axis=0)))
        self.register_buffer("usual_volume", torch.tensor(float(example.volume)))
        self.register_buffer("rates", torch.zeros(2))

    def start_from(self, window: Window) -> None:
        """The logits count from the window's rates of co-occurrence, and of relation among the pairs that co-occur."""
        rows = window.rows
        everything, cooccur, relate = (rows.weight @ one + 1 for one in (np.ones(len(rows)), rows.cooccurs, rows.label))
        self.rates.copy_(torch.tensor([math.log(cooccur / everything), math.log(relate / cooccur)]))

    def read(self, snapshot: Snapshot) -> Inputs:
        counts = self.standard_counts(self.tensor(snapshot.derived(concept_counts)))
        vectors = VECTOR_SCALE * (self.tensor(_vectors(snapshot)) - self.centre)
        # Two concepts with given counts meet less often by chance in a larger field.
        return counts, vectors, (self.usual_volume / snapshot.volume).log()


class Member(nn.Module):
    """Encodes a concept as [counts; meaning], and a pair as [u; v; u * v; structure]."""

    def __init__(self, reader: CountReader, width: int, outputs: int) -> None:
        super().__init__()
        self.counts = mlp(reader.count_width, 64, COUNT_STATE, activation=nn.SiLU)
        self.meaning = nn.Sequential(nn.Dropout(VECTOR_DROPOUT), nn.Linear(reader.vector_width, MEANING_STATE))
        self.head = mlp(3 * (COUNT_STATE + MEANING_STATE) + STRUCTURE_WIDTH, width, 64, outputs, activation=nn.SiLU)

    def states(self, counts: Tensor, vectors: Tensor) -> Tensor:
        return torch.cat([self.counts(counts), self.meaning(vectors)], dim=-1)

    def forward(self, u: Tensor, v: Tensor, structure: Tensor, crowding: Tensor) -> Tensor:
        return self.head(torch.cat([u, v, u * v, structure], dim=-1))


class LinkMember(Member):
    """[logit p^C, logit P(R | C*)]. Relations are too few to learn from meaning, so the second reads only counts."""

    def __init__(self, reader: CountReader, width: int, outputs: int) -> None:
        super().__init__(reader, width, 1)
        self.conditional = mlp(3 * COUNT_STATE + STRUCTURE_WIDTH + 1, 64, 1, activation=nn.SiLU)

    def forward(self, u: Tensor, v: Tensor, structure: Tensor, crowding: Tensor) -> Tensor:
        cooccur, u, v = super().forward(u, v, structure, crowding) + crowding, u[:, :COUNT_STATE], v[:, :COUNT_STATE]
        conditional = self.conditional(torch.cat([u, v, u * v, structure, cooccur.detach() / 3], dim=-1))
        return torch.cat([cooccur, conditional], dim=-1)


class Ensemble(CountReader):
    """Members that train side by side, each on its own loss. (pairs, members, logits), and their mean once trained."""

    pair_features = staticmethod(pair_structure)
    member: type[Member] = Member

    def __init__(self, task: str, example: Snapshot, settings: Settings) -> None:
        super().__init__(task, example, settings)
        sizes = settings.forecaster
        self.members = nn.ModuleList(
            self.member(self, sizes.width, len(TYPE_CLASSES) + 1) for _ in range(sizes.members)
        )
        self.standard_structure = Standardise(np.zeros((1, STRUCTURE_WIDTH), np.float32))

    def start_from(self, window: Window) -> None:
        super().start_from(window)
        self.standard_structure = Standardise(window.features(pair_structure)[window.rows.cooccurs])

    def states(self, inputs: Inputs, ids: Tensor) -> Tensor:
        counts, vectors, crowding = inputs
        states = (member.states(counts[ids], vectors[ids]) for member in self.members)  # type: ignore[operator]
        return torch.cat([*states, crowding.expand(len(ids), 1)], dim=-1)

    def forward(self, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        structure, width = self.standard_structure(features), COUNT_STATE + MEANING_STATE
        ends = zip(self.members, u[:, :-1].split(width, -1), v[:, :-1].split(width, -1), strict=True)
        logits = torch.stack([member(a, b, structure, u[:, -1:]) for member, a, b in ends], dim=1)
        return logits if self.training else logits.mean(dim=1)


class TypeNetwork(Ensemble):
    """The logits of T2's classes, and then of u being the head."""


class LinkNetwork(Ensemble):
    """[logit p^C, logit P(R | C*)], so that p^R, their sigmoids' product, is at most p^C for any weights."""

    member = LinkMember

    def forward(self, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        return super().forward(u, v, features) + self.rates

    def muon_matrices(self) -> list[nn.Parameter]:
        """Those that co-occurrence teaches. With Muon, the conditional head would overfit its few relations."""
        return [
            matrix
            for name, matrix in self.members.named_parameters()
            if name.split(".")[1] in ("counts", "head") and matrix.ndim == 2 and len(matrix) > 1
        ]


class SweepNetwork(CountReader):
    """The same two logits as dot products, so that their sum, near log p^R, is one matrix product for all pairs.

    A state is [left; right]. The commoner concept of a pair brings its left vector, and the other its right.
    """

    pair_features = staticmethod(pair_history)

    def __init__(self, task: str, example: Snapshot, settings: Settings) -> None:
        super().__init__(task, example, settings)
        self.towers = mlp(self.count_width + self.vector_width, 256, 2 * SWEEP_WIDTH, activation=nn.SiLU)
        self.history = nn.Linear(HISTORY_WIDTH, 2, bias=False)

    def states(self, inputs: Inputs, ids: Tensor) -> Tensor:
        counts, vectors, crowding = inputs
        left, right = self.towers(torch.cat([counts[ids], 2 * vectors[ids]], dim=-1)).chunk(2, dim=-1)
        one = torch.ones_like(left[:, :1])
        # Each logit starts or ends with a bias of either concept: b_u * 1 + 1 * b_v.
        left = torch.cat([left[:, :1] + crowding, one, left[:, 2:-1], one], dim=-1)
        return torch.cat([left, one, right[:, 1:-2], one, right[:, -1:]], dim=-1)

    def forward(self, u: Tensor, v: Tensor, features: Tensor) -> Tensor:
        terms = (u[:, :SWEEP_WIDTH] * v[:, SWEEP_WIDTH:]).split(
            [SWEEP_WIDTH - SWEEP_CONDITIONAL, SWEEP_CONDITIONAL], -1
        )
        logits = torch.stack([part.sum(dim=-1) for part in terms], dim=-1) + self.history(features) + self.rates
        return logits.unsqueeze(1) if self.training else logits


def _vectors(snapshot: Snapshot) -> np.ndarray:
    return np.hstack([snapshot.context, snapshot.identity])
