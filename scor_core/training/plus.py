"""How hiscor-plus is trained: on the population's likelihood, with co-occurrence as the plentiful second target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn import functional as F

from scor_core.config import Settings
from scor_core.evaluation.metrics import task_figures
from scor_core.features.pairs import Doubles, Floats, PairScore
from scor_core.features.periods import Period, Window
from scor_core.features.rewinding import rewound
from scor_core.features.rows import Rows
from scor_core.features.snapshot import Snapshot
from scor_core.models.network import PairModel
from scor_core.models.plus import LinkNetwork, SweepNetwork, TypeNetwork
from scor_core.scoring.calibration import Calibration
from scor_core.training.batches import Batch, Streams, hard_rows
from scor_core.training.contract import Fitted, Lesson, Model
from scor_core.training.loop import Training, logits_of
from scor_core.training.network_model import network_scores
from scor_core.training.objectives import Classes, Objective, log_loss
from scor_core.training.selection import highest
from scor_core.training.stamp import Stamp
from scor_core.training.state import Log

NETWORKS: dict[str, type[PairModel]] = {"link": LinkNetwork, "type": TypeNetwork, "sweep": SweepNetwork}

FEWEST_RELATIONS = 100
CONDITIONAL_WEIGHT = 0.15
COOCCURRENCE_PASSES = 0.5
"""What a pass over the co-occurrences counts, beside one over the relations."""

REWOUND_NEGATIVES = 500_000


@dataclass(frozen=True)
class Hierarchy(Objective):
    """The log loss of C* for each pair that co-occurs, plus that of R given C* for each that relates."""

    has_relations: bool = True
    """Off, where relations are too few: it learns co-occurrence alone, and is judged on that."""

    def streams(self, window: Window) -> Streams:
        rows, hard = window.rows, hard_rows(window)
        met = rows.weight * rows.cooccurs
        return [
            (0.10, rows.weight * rows.label),
            (0.20, met),
            (0.15, np.sqrt(met * hard)),
            (0.47, hard),
            (0.08, rows.weight),
        ]

    def batches_a_pass(self, window: Window) -> float:
        """A field that states few relations still has many co-occurrences to learn from."""
        meetings = np.count_nonzero(window.rows.cooccurs) / self.schedule.batch_size
        return max(super().batches_a_pass(window), COOCCURRENCE_PASSES * meetings)

    def figures(self, rows: Rows, logits: Floats) -> dict[str, float]:
        if self.has_relations:
            return super().figures(rows, logits)
        return task_figures(replace(rows, label=rows.cooccurs.astype(np.int32)), logits[:, 0])

    def loss(self, batch: Batch) -> Tensor:
        conditional_weight = CONDITIONAL_WEIGHT * self.has_relations * batch.label.any()
        met = batch.weight * batch.cooccurs
        per_meeting, per_relation = (1 / total.clamp(min=1e-30) for total in (met.sum(), met @ batch.label.float()))
        losses = [
            log_loss(cooccur, batch.cooccurs, batch.weight) * per_meeting
            + conditional_weight * log_loss(conditional, batch.label, met) * per_relation
            for cooccur, conditional in batch.logits.permute(1, 2, 0)
        ]
        return torch.stack(losses).mean()

    def scores(self, logits: Floats) -> Doubles:
        return expit(logits.astype(np.float64)).prod(axis=1)


@dataclass(frozen=True)
class TypeAndDirection(Classes):
    balanced: bool = False

    def loss(self, batch: Batch) -> Tensor:
        directed = (batch.direction != 0) / len(batch.direction)
        losses = [
            F.cross_entropy(logits[:, :-1], batch.label) + log_loss(logits[:, -1], batch.direction > 0, directed) / 2
            for logits in batch.logits.unbind(1)
        ]
        return torch.stack(losses).mean()


def forecaster_stamp(settings: Settings) -> Stamp:
    return Stamp.of(settings, "forecaster")


@dataclass(frozen=True)
class Course:
    """Fits hiscor-plus's networks on some finished windows, and on earlier ones cut from the latest snapshot."""

    periods: Sequence[Period]
    latest: Period
    """Its cutoff is where the last of the windows may end."""
    seed: int
    settings: Settings
    device: torch.device
    folder: Path
    on_step: Callable[[str, int, int], None]

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        facts = lesson.seed, lesson.settings, lesson.device, lesson.folder
        return cls(lesson.training_periods, lesson.validation_period, *facts, lambda _, *at: lesson.on_step(*at))

    @cached_property
    def has_types(self) -> bool:
        """Whether the windows hold first relations enough to tell which pairs will relate, and how."""
        return sum(len(period.window("T2").rows) for period in self.periods) >= FEWEST_RELATIONS

    def fit(self, part: str, validation: Period | None = None, share: float = 1.0) -> tuple[PairModel, Log]:
        """One of NETWORKS. Without a validation window, it trains for this share of its schedule."""
        task, objective = ("T2" if part == "type" else "T1"), self.objective(part)
        make = partial(NETWORKS[part], task, self.latest.snapshot, self.settings)
        state_file, on_step = self.folder / f"{part}.safetensors", partial(self.on_step, part)
        how = self.seed, self.device, state_file, forecaster_stamp(self.settings), on_step, self._is_bf16
        training = Training(make, objective, partial(self._windows, task), *how)
        network, log = training.fit(validation.window(task, self.settings.training.rows) if validation else None, share)
        assert isinstance(network, PairModel)
        return network, log

    def objective(self, part: str) -> Objective:
        schedule = self.settings.forecaster
        if part == "type":
            sizes = {"batch_size": max(128, schedule.batch_size // 4), "passes": schedule.type_passes}
            return TypeAndDirection(schedule.model_copy(update=sizes), highest("macro_ap"))
        return Hierarchy(schedule, highest("auprc" if part == "link" else "candidate_recall"), self.has_types)

    def calibration(self, link: PairModel, period: Period, has_relations: bool) -> Calibration:
        """Fitted on a finished window."""
        window = period.window("T1", self.settings.training.rows)
        return Calibration.fitted(
            window, logits_of(link, window), period.growth(self.settings.horizon_days), has_relations
        )

    @property
    def _is_bf16(self) -> bool:
        asked = self.settings.forecaster.bf16
        return self.device.type == "cuda" and torch.cuda.is_bf16_supported(False) if asked is None else asked

    def _windows(self, task: str) -> list[Window]:
        """Oldest first. The rewound cutoffs lie halfway between the stored ones."""
        settings, horizon = self.settings, self.settings.horizon_days
        rule = horizon, settings.identities, REWOUND_NEGATIVES, settings.seed
        backs = (round((back + 1.5) * horizon) for back in reversed(range(settings.forecaster.extra_cutoffs)))
        earlier = (self.latest.snapshot.derived(rewound, days, *rule) for days in backs)
        windows = [by_task[task] for by_task in earlier if by_task]
        windows += [period.window(task, settings.training.rows) for period in self.periods]
        return [window for window in windows if window.rows.cooccurs.any()]


class HiSCoRPlusModel(Model):
    """One network gives both T0's and T1's chances, and another T2's."""

    def fit(self, lesson: Lesson) -> Fitted:
        course, part = Course.of(lesson), "type" if lesson.task == "T2" else "link"
        network, log = course.fit(part, lesson.validation_period)
        if lesson.task == "T2":
            return Fitted(partial(network_scores, network, course.objective(part).scores), log.chosen.figures)
        calibration = course.calibration(network, lesson.validation_period, course.has_types)

        def at(snapshot: Snapshot) -> PairScore:
            grown = calibration.expecting(snapshot.expected_growth(lesson.settings.horizon_days))
            if lesson.task == "T0":
                return network_scores(network, lambda logits: grown(logits)[0], snapshot)
            return network_scores(network, lambda logits: np.stack(grown(logits)[::-1], axis=1), snapshot)

        return Fitted(at, log.chosen.figures if lesson.task == "T1" and course.has_types else {})
