"""A reviewer's labels for T2's test pairs, kept under a name, and the forecaster's figures against them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from scor_core import stores
from scor_core.errors import ScorError
from scor_core.evaluation.metrics import task_figures
from scor_core.features.rows import Rows
from scor_core.graph import CLASS_OF_TYPE, TYPE_CLASSES
from scor_core.review.pairs import VERDICT
from scor_core.review.sheets import NO, YES, Line
from scor_core.scoring.scorer import Scorer
from scor_core.workfolder.folder import WorkFolder

UNRELATED = -1
_LABELS = CLASS_OF_TYPE | {name: at for at, name in enumerate(TYPE_CLASSES)} | dict.fromkeys(("none", *NO), UNRELATED)


class Figures(NamedTuple):
    """T2's metrics on some of the pairs."""

    subset: str
    pairs: int
    values: dict[str, float]


class LabelSet(BaseModel):
    """labels/NAME.json: T2's label, or UNRELATED, for each pair that was reviewed."""

    cutoff: date
    labels: dict[str, int]

    @classmethod
    def from_sheet(cls, lines: Sequence[Line], pairs: pa.Table, cutoff: date) -> Self:
        """The verdicts of a sheet. "yes" confirms the type that the sheet shows."""
        known, labels = set(pairs["id"].to_pylist()), {}
        for line in (line for line in lines if line.cells[VERDICT]):
            if line.id not in known:
                raise line.fault("it is not among this run's test pairs. Delete the row, or export the pairs again")
            confirmed = dict.fromkeys(YES, line.choice("extracted_type", _LABELS))
            if (label := line.choice(VERDICT, _LABELS | confirmed)) is None:
                raise line.fault(
                    f"extracted_type is empty, so there is nothing to confirm. Write the type in {VERDICT}"
                )
            labels[line.id] = label
        if not labels:
            raise ScorError(
                f"No row of the sheet has a {VERDICT}. Write yes, none or the right type there, and save it."
            )
        return cls(cutoff=cutoff, labels=labels)

    @classmethod
    def load(cls, work: WorkFolder, name: str, cutoff: date) -> Self:
        """A stored label set, which must be about this cutoff."""
        found = work.read(label_file(name), cls)
        if found is None:
            names = ", ".join(sorted(path.stem for path in stores.entries(work.root / "labels"))) or "none"
            raise ScorError(f"There is no label set {name} (found: {names}). Make one with: scor review import")
        if found.cutoff != cutoff:
            raise ScorError(
                f"The label set {name} is about the window after {found.cutoff}, and this run tests the one after "
                f"{cutoff}. Run with the earlier cutoffs, or review this run's pairs."
            )
        return found

    def summary(self, pairs: pa.Table) -> str:
        """What the review did to a run's pairs."""
        extracted = dict(zip(pairs["id"].to_pylist(), pairs["label"].to_pylist(), strict=True))
        outcomes = Counter(_outcome(label, extracted.get(id)) for id, label in self.labels.items())
        outcomes["not reviewed"] = len(extracted.keys() - self.labels.keys())
        return ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(outcomes.items()) if count)

    def figures(self, pairs: pa.Table, scorer: Scorer) -> Iterator[Figures]:
        """The metrics on the reviewed pairs; and, if some are not, on all pairs with the corrections applied."""
        ids, extracted = pairs["id"].to_pylist(), pairs["label"].to_pylist()
        label = np.array([self.labels.get(id, old) for id, old in zip(ids, extracted, strict=True)], int)
        reviewed, related = np.array([id in self.labels for id in ids], bool), label != UNRELATED
        labelled = Rows.to_measure(pairs["u"].to_numpy(), pairs["v"].to_numpy(), label, np.ones(len(label)))
        chances = scorer.p_types(labelled.u, labelled.v)[:, :-1]
        subsets = {"reviewed": reviewed & related} | ({} if reviewed.all() else {"all, corrected": related})
        for subset, rows in subsets.items():
            yield Figures(subset, int(rows.sum()), task_figures(labelled[rows], chances[rows]))


def label_file(name: str) -> str:
    """Where in the work folder a label set is kept."""
    if not re.fullmatch(r"\w[\w.-]{0,49}", name):
        raise ScorError(f"{name!r} cannot name a label set. Use up to 50 letters, digits, dots, _ and -.")
    return f"labels/{name}.json"


def _outcome(label: int, extracted: int | None) -> str:
    if extracted is None:
        return "no longer test pairs"
    return "removed" if label == UNRELATED else "confirmed" if label == extracted else "corrected"
