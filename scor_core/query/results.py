"""The last complete run of a work folder, read through its manifest."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

import pyarrow.compute as pc

from scor_core import stores
from scor_core.catalog import DEFAULT_VIEW
from scor_core.cutoffs import Cutoffs
from scor_core.errors import ScorError
from scor_core.query.backtest import Backtest
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.manifest import Manifest, published
from scor_core.workfolder.tables import Tables


@dataclass(frozen=True)
class Results:
    """One run's tables and files. A run that is under way in the same folder does not show in them."""

    work: WorkFolder
    manifest: Manifest

    @classmethod
    def open(cls, location: str | Path) -> Self:
        work = WorkFolder.open(location)
        return cls(work, published(work))

    @property
    def tables(self) -> Tables:
        return Tables(self.work, self.manifest.versions)

    @property
    def cutoffs(self) -> Cutoffs:
        return self.manifest.cutoffs

    @property
    def corpus(self) -> str:
        """The sources' names and their papers, for headings."""
        names = [Path(source).name for source in self.manifest.sources]
        named = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
        packed = f"; a pack of {count:,} concepts" if (count := self.manifest.packed_concepts) else ""
        return f"{named} ({self.manifest.papers:,} papers{packed})"

    def whole(self) -> Self:
        """For what a pack cannot answer."""
        if self.manifest.packed_concepts:
            raise ScorError(
                f"{self.work.location} is a pack, which holds only the live forecasts and their evidence. "
                "This needs the work folder that it was made from."
            )
        return self

    def backtest(self, view: str = DEFAULT_VIEW) -> Backtest:
        """The figures of one view."""
        return Backtest(self.tables.read("estimates", where=pc.field("view") == view))

    def scorer_folder(self, cutoff: date) -> Path:
        """The saved states and heads of the test or the live cutoff."""
        return stores.fetch(self.work.files("score", self.manifest.fingerprints["score"]) / str(cutoff))
