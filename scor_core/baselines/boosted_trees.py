"""Gradient-boosted trees on dated counts and pair structure: the idea that won Science4Cast."""

from functools import partial

import lightgbm
import numpy as np
import torch
from scipy.special import expit

from scor_core.evaluation.metrics import task_figures
from scor_core.features.counts import concept_counts
from scor_core.features.pairs import Doubles, Floats, Ids, PairScore
from scor_core.features.periods import Window
from scor_core.features.snapshot import Snapshot
from scor_core.features.structure import pair_structure, shared_neighbours
from scor_core.graph import TYPE_CLASSES
from scor_core.stores import replacing
from scor_core.training.batches import hard_rows, hardness
from scor_core.training.contract import Fitted, Lesson, Model

LEAVES, ROUNDS = (15, 63), (100, 200, 400)
"""The validation window chooses among these."""

ROWS = 200_000
"""About the most of each label that a window gives."""

PAIRS_A_PASS = 65_536

_PARAMETERS = {
    "learning_rate": 0.05,
    "feature_fraction": 0.3,
    "lambda_l2": 30,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class BoostedTrees(Model):
    """Population weights break trees at the top of a ranking. So negatives are drawn in proportion to a known
    `hardness` and left unweighted, and the log of that chance is added back to the logit."""

    def fit(self, lesson: Lesson) -> Fitted:
        validation, tried = lesson.validation, []
        draw = _negatives_per_hardness(lesson.training[-1])
        features = _features(validation.snapshot, validation.rows.u, validation.rows.v)
        for leaves in LEAVES:
            trees = self._trees(lesson, leaves, draw)
            for rounds in ROUNDS:
                scores = _scores(
                    trees, rounds, draw, validation.snapshot, validation.rows.u, validation.rows.v, features
                )
                tried.append((task_figures(validation.rows, scores) | {"leaves": leaves, "rounds": rounds}, trees))
        figures, trees = max(tried, key=lambda one: lesson.merit(one[0]))
        return Fitted(partial(_at, trees, int(figures["rounds"]), draw), figures)

    def _trees(self, lesson: Lesson, leaves: int, draw: float) -> lightgbm.Booster:
        path = lesson.folder / f"{lesson.task}-{leaves}.txt"
        if not path.exists():
            rng = np.random.default_rng(lesson.seed)
            drawn = (_training_rows(window, lesson.task, draw, rng) for window in lesson.training)
            features, label, weight = map(np.concatenate, zip(*drawn, strict=True))
            goal = {"objective": "multiclass", "num_class": len(TYPE_CLASSES)} if lesson.task == "T2" else {}
            own = {
                "objective": "binary",
                "num_leaves": leaves,
                "min_data_in_leaf": int(np.clip(len(label) // 200, 5, 200)),
                "seed": lesson.seed,
                "num_threads": torch.get_num_threads(),
            }
            trees = lightgbm.train(
                _PARAMETERS | own | goal, lightgbm.Dataset(features, label, weight=weight), ROUNDS[-1]
            )
            with replacing(path) as draft:
                trees.save_model(draft)
        return lightgbm.Booster(model_file=path)


def _negatives_per_hardness(window: Window) -> float:
    """Negatives are drawn so that they stand to the positives as ROWS to however many of those are kept."""
    rows = window.rows
    return max(ROWS, rows.weight @ rows.positive) / hard_rows(window).sum()


def _training_rows(window: Window, task: str, draw: float, rng: np.random.Generator) -> tuple[Floats, Ids, Doubles]:
    rows, expected = window.rows, window.rows.weight
    if task != "T2":
        expected = (
            np.where(rows.positive, rows.weight, draw * hard_rows(window))
            * ROWS
            / max(ROWS, rows.weight @ rows.positive)
        )
    kept = rng.random(len(rows)) < expected
    return _features(window.snapshot, rows.u[kept], rows.v[kept]), rows.label[kept], expected[kept].clip(min=1)


def _features(snapshot: Snapshot, u: Ids, v: Ids, structure: Floats | None = None) -> Floats:
    counts = snapshot.derived(concept_counts)
    structure = pair_structure(snapshot, u, v) if structure is None else structure
    shared = shared_neighbours(structure)
    jaccard = shared / (snapshot.degree[u] + snapshot.degree[v] - shared).clip(min=1)
    activity = np.log(snapshot.activity[u] * snapshot.activity[v] + 1e-9)
    return np.column_stack([structure, counts[u], counts[v], jaccard, activity])


def _scores(
    trees: lightgbm.Booster, rounds: int, draw: float, snapshot: Snapshot, u: Ids, v: Ids, features: Floats
) -> Doubles:
    predict = partial(trees.predict, features, num_iteration=rounds, num_threads=torch.get_num_threads())
    if trees.num_model_per_iteration() > 1:
        return np.asarray(predict())
    return expit(predict(raw_score=True) + np.log(draw * hardness(snapshot, u, v, features[:, 0] > 0)))


def _at(trees: lightgbm.Booster, rounds: int, draw: float, snapshot: Snapshot) -> PairScore:
    def score(u: Ids, v: Ids) -> Doubles:
        structure = pair_structure(snapshot, u, v)
        passes = (slice(start, start + PAIRS_A_PASS) for start in range(0, len(u), PAIRS_A_PASS))
        return np.concatenate(
            [
                _scores(trees, rounds, draw, snapshot, u[at], v[at], _features(snapshot, u[at], v[at], structure[at]))
                for at in passes
            ]
        )

    return score
