"""One model with one seed, taken through training, scoring and the metrics. What is finished is not done again."""

import hashlib
import inspect
import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
import torch

from scor_core.catalog import DEFAULT_VIEW, MODELS, entry_of
from scor_core.config import Settings
from scor_core.cutoffs import Cutoffs
from scor_core.errors import ScorError
from scor_core.evaluation.metrics import TOP_KS, ranked_by
from scor_core.evaluation.outcomes import Outcome
from scor_core.evaluation.rankings import top_of_ranking
from scor_core.evaluation.resampling import concept_draws
from scor_core.evaluation.views import Views
from scor_core.features.loading import load_pool, load_rows
from scor_core.features.pairs import Keys, PairScore, pair_ends
from scor_core.features.periods import Period
from scor_core.graph import TYPE_CLASSES
from scor_core.models.network import Network
from scor_core.scoring.best import Best
from scor_core.stores import location_of, path_of, remove, replacing
from scor_core.training.contract import Fitted, Lesson, Model
from scor_core.training.network_model import NetworkModel
from scor_core.workfolder.tables import Tables

PAIRS_A_CALL = 500_000
RECOUNTED = "pool"
"""Stands for the view in the name of an outcome that counts a kept ranking of the pool against new labels."""

SHAPES: dict[str, list[tuple[int, ...]]] = {"T0": [()], "T1": [(), (2,)], "T2": [(len(TYPE_CLASSES),)]}
"""Those that one pair's scores may have."""


def load_model(name: str) -> Model:
    """The model with this name, or an outsider's Model or Network."""
    entry = entry_of(name)
    try:
        kind = pkgutil.resolve_name(entry.path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ScorError(
            f"The model {name} cannot be imported ({error}). Install it, or add it to PYTHONPATH."
        ) from None
    if not (isinstance(kind, type) and issubclass(kind, Model | Network)) or inspect.isabstract(kind):
        raise ScorError(f"{name} is not a model. Give a complete subclass of scor's Model or Network.")
    model = NetworkModel.of(kind) if issubclass(kind, Network) else kind()
    model.tasks = entry.tasks or model.tasks
    return model


class Trial(NamedTuple):
    name: str
    seed: int
    folder: Path

    @classmethod
    def in_folder(cls, root: Path, name: str, seed: int, version: str = "") -> "Trial":
        """An outsider's version is that of its module's source."""
        if name not in MODELS:
            version = hashlib.sha256(Path(inspect.getfile(pkgutil.resolve_name(name))).read_bytes()).hexdigest()[:16]
        return cls(name, seed, root / quote(name, safe="") / (version or "built-in") / str(seed))

    def __reduce__(self) -> tuple[Any, ...]:
        return _trial_at, (self.name, self.seed, location_of(self.folder))  # another machine has its own copy

    def outcome_file(self, task: str, view: str) -> Path:
        return self.folder / f"{task}-{view}.json"

    @property
    def pool_file(self) -> Path:
        """The keys of the pool's best pairs, best first."""
        return self.folder / "T1-pool.npy"

    def missing(self, tasks: Sequence[str], settings: Settings) -> list[tuple[str, str]]:
        """The tasks and views that are still to be measured."""
        wanted = [(task, view) for task in tasks for view in {DEFAULT_VIEW: 0} | dict.fromkeys(settings.evaluate.views)]
        unranked = [("T1", DEFAULT_VIEW)] if settings.evaluate.pool and not self.pool_file.exists() else []
        return [
            (task, view)
            for task, view in wanted
            if Views.has(view, task) and ((task, view) in unranked or not self.outcome_file(task, view).exists())
        ]


def _trial_at(name: str, seed: int, location: str) -> Trial:
    return Trial(name, seed, path_of(location))


@dataclass
class Laboratory:
    """Runs trials, one after another, on windows that it reads once."""

    tables: Tables
    cutoffs: Cutoffs
    settings: Settings
    device: torch.device
    _last_path: str = ""

    def run(self, trial: Trial, on_step: Callable[[int, int], None] = lambda step, steps: None) -> None:
        model, entry = load_model(trial.name), entry_of(trial.name)
        if entry.path != self._last_path:  # what another kind of model derived is of no more use
            self._last_path = entry.path
            for period in self._periods:
                period.forget()
        settings = self.settings.model_copy(update={"model": self.settings.model.model_copy(update=entry.changes)})
        lesson = Lesson(
            "", self._periods[:-2], self._periods[-2], trial.seed, settings, self.device, trial.folder, on_step
        )
        trial.folder.mkdir(parents=True, exist_ok=True)
        fits: dict[str, Fitted | None] = {}
        for task, view in trial.missing(model.tasks, settings):
            if task not in fits:
                taught = replace(lesson, task=task)
                fits[task] = model.fit(taught) if not model.is_seeded or taught.has_events else None
            outcome = self._measured(trial, model, fits[task], task, view)
            with replacing(trial.outcome_file(task, view)) as draft:
                draft.write_text(outcome.model_dump_json(), encoding="utf-8")

    @cached_property
    def _periods(self) -> list[Period]:
        return [Period(self.tables, cutoff) for cutoff in self.cutoffs.past]

    @cached_property
    def _views(self) -> Views:
        return Views(
            self._periods[-2], self._periods[-1], self.cutoffs.window_end(self.cutoffs.validation), self.settings
        )

    def _measured(self, trial: Trial, model: Model, fitted: Fitted | None, task: str, view: str) -> Outcome:
        window, cutoff = self._views.window(view, task), self._views.period(view).cutoff
        outcome = Outcome(cutoff=cutoff, view=view, task=task, model=trial.name, seed=trial.seed)
        if fitted is None:
            return outcome
        score, rows = _checked(fitted.at(window.snapshot), trial.name, task), window.rows
        draws = concept_draws(len(window.snapshot))
        calls = (slice(start, start + PAIRS_A_CALL) for start in range(0, len(rows), PAIRS_A_CALL))
        scores = [score(rows.u[some], rows.v[some]) for some in calls]
        if scores:
            outcome.measure(rows, np.concatenate(scores), draws, model.gives_probabilities)
        if view == DEFAULT_VIEW:
            outcome.add({f"validation_{name}": value for name, value in fitted.figures.items()})
        ranks_pool = self.settings.evaluate.pool and not trial.outcome_file("T1", RECOUNTED).exists()
        if (task, view) == ("T1", DEFAULT_VIEW) and ranks_pool:
            started, best = time.monotonic(), self._best_of_pool(score)
            outcome.add({"pool_seconds": time.monotonic() - started})
            outcome.add(top_of_ranking(best, load_rows(self.tables, cutoff, task), self._views.ambiguous, draws))
            remove(trial.outcome_file(task, view))
            with replacing(trial.pool_file) as draft:
                np.save(draft, best)
        return outcome

    def _best_of_pool(self, score: PairScore) -> Keys:
        best = Best(max(TOP_KS) + len(self._views.ambiguous))
        for keys in load_pool(self.tables, self.cutoffs.test, PAIRS_A_CALL):
            best.offer(keys, ranked_by(score(*pair_ends(keys))))
        return best.keys


def _checked(score: PairScore, name: str, task: str) -> PairScore:

    def checked(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        scores = np.asarray(score(u, v), dtype=np.float64)
        if scores.shape not in [(len(u), *shape) for shape in SHAPES[task]]:
            raise ScorError(f"{name} gave scores of shape {scores.shape} for {len(u)} pairs of {task}.")
        if not np.isfinite(scores).all():
            raise ScorError(f"{name} gave scores for {task} that are NaN or infinite.")
        return scores

    return checked


def finished_outcomes(root: Path) -> Iterator[Outcome]:
    """Of every trial in the folder, whichever command asked for it."""
    return (Outcome.model_validate_json(path.read_bytes()) for path in sorted(root.glob("*/*/*/T?-*.json")))
