"""What a work folder was asked to do, and the cutoffs that follow from it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from pydantic import BaseModel

from scor_core.config import Settings
from scor_core.cutoffs import Cutoffs, choose_past_cutoffs
from scor_core.errors import ScorError
from scor_core.stages import STAGES
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.tables import Tables


class Request(BaseModel):
    """request.json: the sources and settings of the latest command. Jobs take theirs from here."""

    sources: list[str]
    settings: Settings
    until: str = STAGES[-1].name
    user_files: dict[str, str] = {}
    """For each stage that reads any, a digest of the sources or of the files that its settings name."""


class StoredCutoffs(BaseModel):
    """cutoffs.json: the past cutoffs, which stay as they are when papers are added."""

    past: tuple[date, ...]
    horizon_months: int


@dataclass(frozen=True)
class Run:
    """A request in its work folder."""

    work: WorkFolder
    request: Request
    has_user_files: bool = True
    """Off on a machine that sees only the work folder. The request's digests then stand for those files."""

    @classmethod
    def stored_in(cls, work: WorkFolder) -> Self:
        """The run that the folder was last asked for."""
        request = work.read("request.json", Request)
        if request is None:
            raise ScorError(f"Nothing has been run in {work.location}. Start with: scor run SOURCE --work DIR")
        return cls(work, request)

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def tables(self) -> Tables:
        return Tables(self.work)

    @cached_property
    def last_known(self) -> date:
        """The day from which the newest paper counts. Like `cutoffs`, it needs a finished ingest."""
        return max(self.papers_by("known_from"))

    @cached_property
    def cutoffs(self) -> Cutoffs:
        """The setting's cutoffs; or else the stored ones, or fresh ones, with a live one that takes every paper."""
        horizon = self.settings.horizon_months
        if self.settings.cutoffs:
            return Cutoffs(self.settings.cutoffs, horizon)
        papers_by_day = self.papers_by("date")
        stored = self.work.read("cutoffs.json", StoredCutoffs)
        if stored and stored.horizon_months == horizon and len(stored.past) >= 3:
            kept = Cutoffs((*stored.past, self.last_known), horizon)
            if min(papers_by_day) <= kept.all[0] and kept.window_end(kept.test) <= kept.live:
                return kept
        return Cutoffs((*choose_past_cutoffs(papers_by_day, horizon), self.last_known), horizon)

    def store_cutoffs(self) -> None:
        """Keeps the past cutoffs for later runs."""
        stored = StoredCutoffs(past=self.cutoffs.past, horizon_months=self.cutoffs.horizon_months)
        self.work.write("cutoffs.json", stored)

    def papers_by(self, column: str) -> dict[date, int]:
        """The number of papers on each day of a date column."""
        counts = self.tables.read("papers", columns=[column]).group_by(column).aggregate([([], "count_all")])
        return dict(zip(counts[column].to_pylist(), counts["count_all"].to_pylist(), strict=True))
