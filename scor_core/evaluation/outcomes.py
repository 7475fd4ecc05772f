"""What was measured of one model, with one seed, on one view of one task; and the tables that these make."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ConfigDict

from scor_core.catalog import DEFAULT_VIEW
from scor_core.evaluation.curves import running_totals
from scor_core.evaluation.metrics import Estimates, probability_metrics, ranked_by, ranking_metrics, type_metrics
from scor_core.evaluation.resampling import Resampled
from scor_core.features.rows import Rows

_ABOUT = [("cutoff", pa.date32()), *((name, pa.string()) for name in ("view", "task", "model")), ("seed", pa.int64())]
_ESTIMATES = pa.schema(
    [*_ABOUT, ("metric", pa.string()), ("value", pa.float64()), ("resamples", pa.list_(pa.float64()))]
)
_CURVES = pa.schema(
    [*_ABOUT, ("label", pa.int32()), *((name, pa.float64()) for name in ("score", "pairs", "hits", "predicted"))]
)


class Outcome(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    cutoff: date
    view: str = DEFAULT_VIEW
    task: str
    model: str
    seed: int
    metrics: dict[str, list[float]] = {}
    """Each metric's estimate, and then its resamples if it has any."""
    curves: list[dict[str, Any]] = []

    def add(self, metrics: Mapping[str, Any]) -> None:
        self.metrics |= {name: np.atleast_1d(values).astype(float).tolist() for name, values in metrics.items()}

    def measure(self, rows: Rows, scores: np.ndarray, draws: np.ndarray, are_probabilities: bool) -> None:
        """Adds the metrics and the curves of a model's scores for these rows."""
        if not len(rows):
            return
        pairs = Resampled.of(rows, draws)
        if self.task == "T2":
            self.add(type_metrics(pairs, rows.label, scores))
            rankings = dict(enumerate(scores.T))
        else:
            self.add(_link_metrics(pairs, rows, scores, are_probabilities))
            rankings = {1: ranked_by(scores)}
        for label, score in rankings.items() if self.view == DEFAULT_VIEW else ():
            totals = running_totals(rows.label == label, score, rows.weight, are_probabilities)
            self.curves += [{"label": label, **point} for point in totals]


def _link_metrics(pairs: Resampled, rows: Rows, scores: np.ndarray, are_probabilities: bool) -> Estimates:
    metrics = ranking_metrics(pairs, rows.positive, ranked_by(scores))
    if are_probabilities:
        metrics |= probability_metrics(pairs, rows.positive, ranked_by(scores))
    if scores.ndim == 2:
        metrics["hierarchy_violations"] = pairs.total(scores[:, 0] > scores[:, 1]) / pairs.total()
    return metrics


def outcome_tables(outcomes: Iterable[Outcome]) -> dict[str, pa.Table]:
    """The tables `estimates`, `metrics` and `curves`."""
    estimates, curves = [], []
    for outcome in outcomes:
        about = outcome.model_dump(exclude={"metrics", "curves"})
        for metric, (value, *resamples) in outcome.metrics.items():
            estimates.append(about | {"metric": metric, "value": value, "resamples": resamples})
        curves += [about | point for point in outcome.curves]
    every_view = pa.Table.from_pylist(estimates, _ESTIMATES)
    return {
        "estimates": every_view,
        "metrics": every_view.filter(pc.field("view") == DEFAULT_VIEW).drop_columns(["view", "resamples"]),
        "curves": pa.Table.from_pylist(curves, _CURVES).drop_columns("view"),
    }
