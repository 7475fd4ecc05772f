"""What a finished run knew and forecast at one cutoff. Every question is put to one of these."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa

from scor_core.errors import ScorError
from scor_core.features.pairs import Floats
from scor_core.query.literature import Literature
from scor_core.query.names import Names
from scor_core.query.results import Results
from scor_core.query.topics import Topics

if TYPE_CHECKING:
    from scor_core.scoring.scorer import Scorer

WITHOUT_TYPES = (
    "The papers state too few relations to learn from, so pairs rank by co-occurrence and no types are forecast."
)


@dataclass(frozen=True, eq=False)
class Outlook:
    """Reads each part when it is first needed, and keeps it."""

    results: Results
    cutoff: date

    @classmethod
    def of(cls, results: Results, as_of: date | str | None = None) -> Self:
        """At the live cutoff, or at the one past cutoff whose weights saw nothing of its window."""
        test, live = results.cutoffs.test, results.cutoffs.live
        known = {"live": live, str(live): live, "test": test, str(test): test}
        if (asked := "live" if as_of is None else str(as_of).strip().lower()) not in known:
            raise ScorError(
                f"There are no forecasts as of {as_of}: they need weights that were fitted only on windows that had "
                f"ended by then. The cutoffs that work are {test} (or: test) and {live} (or: live)."
            )
        return cls(results if known[asked] == live else results.whole(), known[asked])

    @property
    def window_end(self) -> date:
        return self.results.cutoffs.window_end(self.cutoff)

    @property
    def is_past(self) -> bool:
        """Whether the window is over, so that what came true is known."""
        return self.cutoff != self.results.cutoffs.live

    def read(self, table: str, columns: list[str] | None = None) -> pa.Table:
        """This cutoff's rows of a table."""
        return self.results.tables.read(table, self.cutoff, columns)

    def saved(self, array: str) -> np.ndarray:
        """One of the arrays that the score stage saved."""
        return np.asarray(np.load(self._scorer_folder / f"{array}.npy", mmap_mode="r"))

    @cached_property
    def _scorer_folder(self) -> Path:
        return self.results.scorer_folder(self.cutoff)

    @cached_property
    def names(self) -> Names:
        return Names(self.results.tables, self.cutoff)

    @cached_property
    def scorer(self) -> "Scorer":
        """It loads a compiler and a runtime, which a list of stored forecasts does without."""
        from scor_core.scoring.scorer import Scorer

        return Scorer(self._scorer_folder)

    @property
    def has_types(self) -> bool:
        return (self._scorer_folder / "type_states.npy").exists()

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.saved("context"))

    @cached_property
    def identity(self) -> Floats:
        """Unit vectors that say what each concept's name means."""
        return self.saved("identity")

    @cached_property
    def literature(self) -> Literature:
        """The papers known by the cutoff."""
        return Literature(self.results.tables, self.cutoff, len(self.names))

    @cached_property
    def sequel(self) -> Literature:
        """The papers of the window, read through this cutoff's aliases. There are none at the live cutoff."""
        return Literature(self.results.tables, self.cutoff, len(self.names), in_window=True)
