"""A backtest, as tables for a terminal or as rows for a program."""

import numpy as np

from scor_core.catalog import FORECASTER
from scor_core.cli.output import print_json, print_table, say
from scor_core.graph import TASKS
from scor_core.query.backtest import DIAGNOSTIC_VIEWS, RATIO_METRICS, Backtest, interval
from scor_core.query.summary import TASK_ORDER, Figures, task_summary


def print_backtest(
    backtest: Backtest, heading: str, source: str, view: str, against: str | None, as_json: bool
) -> None:
    if as_json:
        _print_rows(backtest, source, view, against)
    else:
        _print_tables(backtest, heading, source, view, against)


def print_task(task: str, figures: Figures, backtest: Backtest | None = None, against: str = FORECASTER) -> None:
    heading, tables, notes = task_summary(task, figures, backtest, against)
    say()
    say(heading)
    for at, table in enumerate(tables):
        if at:
            say()
        print_table(*table)
    for note in notes:
        say(note, style="dim")


def _print_rows(backtest: Backtest, source: str, view: str, against: str | None) -> None:
    """One row for each seed's figure; or, with `against`, one for each paired comparison."""
    about = {"view": view, "diagnostic": view in DIAGNOSTIC_VIEWS}
    rows = []
    if against is None:
        for row in backtest.rows.to_pylist():
            low, high = interval(np.array(row.pop("resamples"), float))
            rows.append(row | {"low": low, "high": high})
    for task in TASKS if against else ():
        for model, figures in backtest.figures(task).items():
            for metric in figures:
                if against and model != against and (paired := backtest.compared(task, model, against, metric)):
                    by = "ratio" if metric in RATIO_METRICS else "difference"
                    names = {"task": task, "model": model, "against": against, "metric": metric, "by": by}
                    rows += [names | paired._asdict()] if paired.low is not None else []
    print_json(row | about | ({} if row["task"] == "T0" else {"labels": source}) for row in rows)


def _print_tables(backtest: Backtest, heading: str, source: str, view: str, against: str | None) -> None:
    say(f"{heading}; {view} view", style="bold")
    if view in DIAGNOSTIC_VIEWS:
        say(f"A diagnostic, not a result: {DIAGNOSTIC_VIEWS[view]}.", style="bold")
    for task in TASK_ORDER:
        if figures := backtest.figures(task):
            print_task(task, figures, backtest, against or FORECASTER)
            if task != "T0":
                say(f"Labels: {source}.", style="dim")
