"""Showing a run's progress on standard error: bars on a terminal, and a line for each stage elsewhere."""

from dataclasses import dataclass
from typing import Self

from rich import progress as bars
from rich.console import Console

from scor_core.engines.progress import Progress
from scor_core.fitness import corpus_warnings
from scor_core.query.wording import printable
from scor_core.workfolder.run import Run


class StageBars:
    """Call it with each report of a job."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description:<13}"),
            bars.BarColumn(),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.fields[step]}", style="dim", markup=False),
            console=console,
            disable=not console.is_terminal,
        )
        self._tasks: dict[str, bars.TaskID] = {}
        self._shown = 0

    def __enter__(self) -> Self:
        if not self._bars.disable:
            self._bars.start()
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if not self._bars.disable:
            if failure is None:
                self._finish_all()
            self._bars.stop()

    def __call__(self, report: Progress) -> None:
        if not report.stage:
            return
        if report.stage not in self._tasks:
            self._finish_all()
            self._shown = 0
            self._tasks[report.stage] = self._bars.add_task(report.stage, total=None, step="")
            if self._bars.disable:
                self._bars.console.print(f"{report.stage}...")
        for notice in report.notices[self._shown :]:
            self.show(notice)
            self._shown += 1
        # A bar follows one step of its stage, and stays short of full so that its clock runs on.
        total = report.total + 0.01 if report.total else 1
        self._bars.update(self._tasks[report.stage], completed=report.done, total=total, step=report.step)

    def show(self, line: str) -> None:
        """Prints a line above the bars."""
        self._bars.console.print(printable(line), markup=False, highlight=False, soft_wrap=True)

    def _finish_all(self) -> None:
        for task in self._tasks.values():
            self._bars.update(task, completed=1, total=1, step="")


@dataclass
class EarlyWarnings:
    """Passes reports on to the bars, and says what the corpus lacks as soon as its papers are in."""

    run: Run
    bars: StageBars
    said: bool = False

    def __call__(self, report: Progress) -> None:
        if not self.said and report.stage not in ("", "ingest"):
            self.said = True
            for warning in corpus_warnings(self.run):
                self.bars.show(f"Warning: {warning}")
        self.bars(report)
