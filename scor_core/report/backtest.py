"""The report's page on the backtest: each task's tables and lines, and a few figures that sum them up."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pyarrow.compute as pc

from scor_core.catalog import DEFAULT_VIEW, FORECASTER
from scor_core.evaluation.metrics import TOP_KS
from scor_core.export.curves import Curves, Line, calibration, precision_recall, recall_by_size, roc
from scor_core.query.backtest import DIAGNOSTIC_VIEWS, Backtest
from scor_core.query.results import Results
from scor_core.query.summary import TASK_ORDER, Figures, Summary, task_summary, value_of
from scor_core.review.provenance import label_source

SHAPES = {"precision": precision_recall, "roc": roc, "calibration": calibration, "recall": recall_by_size}
MODELS_DRAWN = 6
"""At first; the others are a click away."""


def views(results: Results) -> list[dict[str, Any]]:
    """The default view, and then whichever others were measured."""
    measured = set(pc.unique(results.tables.read("estimates", columns=["view"])["view"]).to_pylist())
    found = []
    for view in [DEFAULT_VIEW, *sorted(measured - {DEFAULT_VIEW}, key=lambda view: (view in DIAGNOSTIC_VIEWS, view))]:
        backtest = results.backtest(view)
        window = backtest.cutoff, results.cutoffs.window_end(backtest.cutoff)
        about = {"name": view, "window": window, "diagnostic": DIAGNOSTIC_VIEWS.get(view)}
        found.append(about | {"labels": label_source(results.tables, *window), "tasks": _summaries(backtest)})
    return found


def headline(backtest: Backtest) -> dict[str, Any]:
    """T1 in a few numbers, each None where the window had too few events to give it."""
    figures = backtest.figures("T1")
    value = partial(value_of, figures)
    events = value("population", "positives")
    rival = next((model for model in _best_first(figures) if model != FORECASTER), None)
    return {
        "top_100": value("likely-list", "precision_at_100"),
        "pairs_an_event": round((value("population", "pairs") or 0) / events) if events else None,
        "auroc": value(FORECASTER, "auroc"),
        "rival": rival,
        "over_rival": backtest.compared("T1", FORECASTER, rival, "auprc") if rival else None,
        "predicted_over_observed": value(FORECASTER, "predicted_over_observed"),
    }


def charts(curves: Curves, backtest: Backtest) -> dict[str, Any]:
    """By task: the models with their colours, and each chart's lines by model."""
    found, colours = {}, curves.colours()
    for task in TASK_ORDER:
        figures = backtest.figures(task)
        shapes = ("precision", "roc") if task == "T2" else SHAPES
        lines = {name: _rounded(curves.lines(task, SHAPES[name])) for name in shapes}
        models = [model for model in _best_first(figures) if model in lines["roc"]]
        drawn = [FORECASTER, *(model for model in models if model != FORECASTER)][:MODELS_DRAWN]
        found[task] = {
            "models": [{"name": model, "colour": colours[model], "drawn": model in drawn} for model in models],
            "lines": lines | {"top": {model: top for model in models if (top := _top(figures, model))["x"]}},
        }
    return found


def _summaries(backtest: Backtest) -> dict[str, Summary]:
    return {task: task_summary(task, found, backtest) for task in TASK_ORDER if (found := backtest.figures(task))}


def _best_first(figures: Figures) -> list[str]:
    merit = {model: one[name].value for model, one in figures.items() for name in ("auprc", "macro_ap") if name in one}
    return sorted(merit, key=lambda model: (-merit[model], model))


def _top(figures: Figures, model: str) -> dict[str, list]:
    precisions = {k: figures[model][name].value for k in TOP_KS if (name := f"precision_at_{k}") in figures[model]}
    return {"x": [f"top {k:,}" for k in precisions], "y": list(precisions.values())}


def _rounded(lines: Mapping[str, Line]) -> dict[str, dict[str, list[float]]]:
    return {
        model: {axis: [float(f"{value:.4g}") for value in values] for axis, values in line._asdict().items()}
        for model, line in lines.items()
    }
