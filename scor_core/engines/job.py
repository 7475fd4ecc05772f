"""What a stage is handed on either engine: its run, its files, and ways to report."""

import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from scor_core.config import Settings
from scor_core.cutoffs import Cutoffs
from scor_core.engines.progress import PROGRESS_FILE, Progress
from scor_core.stages import Stage
from scor_core.workfolder.records import (
    fingerprint,
    last_record,
)
from scor_core.workfolder.run import Run

REPORT_EVERY_SECONDS = 0.5


@dataclass
class Job:
    """One stage of a run, at work."""

    run: Run
    stage: Stage
    drops: Counter[str] = field(default_factory=Counter)
    notes: dict[str, str] = field(default_factory=dict)
    """Facts worth showing in `scor status`, such as the checkpoint that was chosen."""
    notices: list[str] = field(default_factory=list)
    cutoff_digests: dict[date, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.fingerprint = fingerprint(self.run, self.stage)
        self._reported: tuple[str | None, float] = None, 0.0

    @property
    def files(self) -> Path:
        """The folder of the stage's own files."""
        return self.run.work.files(self.stage.name, self.fingerprint)

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def sources(self) -> list[str]:
        return self.run.request.sources

    @property
    def cutoffs(self) -> Cutoffs:
        return self.run.cutoffs

    def files_of(self, stage: str) -> Path:
        """The folder of an earlier stage's files. Fetch what you need of it."""
        record = last_record(self.run.work, stage)
        assert record is not None
        return self.run.work.files(stage, record.fingerprint)

    def dropped(self, reason: str, count: int) -> None:
        """Counts what the stage leaves out."""
        if count:
            self.drops[reason] += count

    def report(self, step: str, done: int = 0, total: int = 0) -> None:
        """Moves the stage's progress bar."""
        last_step, at = self._reported
        if not step or step != last_step or time.time() - at > REPORT_EVERY_SECONDS:
            self._reported = step, time.time()
            progress = Progress(stage=self.stage.name, step=step, done=done, total=total, notices=self.notices)
            self.run.work.write(PROGRESS_FILE, progress)

    def announce(self, notice: str) -> None:
        """Shows the user a line now, such as what the next step will cost."""
        print(notice, file=sys.stderr, flush=True)
        self.notices.append(notice)
        self.report("")
