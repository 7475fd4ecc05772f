"""The sets of rows on which a model can be measured (section 3.3). Every model gets the same ones."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from scor_core.catalog import DEFAULT_VIEW
from scor_core.config import Settings
from scor_core.evaluation.later import Aliases
from scor_core.features.loading import load_ambiguous, load_rows
from scor_core.features.pairs import Keys, find_keys, pair_ends, pair_keys
from scor_core.features.periods import Period, Window
from scor_core.features.rows import Rows
from scor_core.sampling.blocks import Block, PairSpace
from scor_core.sampling.draws import sample_outside

MATCHED_NEGATIVES = 10


@dataclass(frozen=True)
class Views:
    """The views of the test window, and the two diagnostics on the validation window."""

    validation: Period
    test: Period
    validation_end: date
    settings: Settings
    _windows: dict[tuple[str, str], Window] = field(default_factory=dict, repr=False)

    def period(self, view: str) -> Period:
        """The strict view needs papers after its window, and the test window has none."""
        return self.validation if view in ("validation", "strict") else self.test

    @staticmethod
    def has(view: str, task: str) -> bool:
        """T2 is a census of positives, so there are no negatives to view it by."""
        return task != "T2" or view in (DEFAULT_VIEW, "validation")

    def window(self, view: str, task: str) -> Window:
        if (view, task) not in self._windows:
            period = self.period(view)
            rows = load_rows(period.tables, period.cutoff, task)
            if remake := {"uniform": self._uniform, "matched": self._matched, "strict": self._strict}.get(view):
                rows = remake(rows, task)
            rows = rows.thinned(self.settings.evaluate.rows, self.settings.seed)
            self._windows[view, task] = Window(period.snapshot, rows)
        return self._windows[view, task]

    @cached_property
    def ambiguous(self) -> Keys:
        """The pairs that left the test window's T1, in order."""
        return load_ambiguous(self.test.tables, self.test.cutoff)

    def _uniform(self, rows: Rows, task: str) -> Rows:
        """The paper's view: every positive, and a simple random sample of the negatives."""
        snapshot, positives = self.test.snapshot, rows.keys[rows.positive]
        ineligible = snapshot.edges.keys if task == "T0" else np.r_[snapshot.related, self.ambiguous]
        everything = Block((0, 0), *[np.arange(len(snapshot))] * 2)
        listed = np.sort(everything.offsets_of(*pair_ends(np.r_[ineligible, positives])))
        rate = self.settings.bench.test_negatives / max(everything.size - len(listed), 1)
        drawn, chance = sample_outside(everything, listed, rate, np.random.default_rng(self.settings.seed))
        keys = np.sort(np.r_[positives, pair_keys(*everything.pairs_at(drawn))])
        positive = find_keys(positives, keys)[0]
        return Rows.to_measure(*pair_ends(keys), positive.astype(np.int32), 1 / np.where(positive, 1, chance))

    def _matched(self, rows: Rows, task: str) -> Rows:
        """Negatives reweighted to have the positives' activity bands and earlier co-occurrence, ten to one."""
        band = PairSpace.banded(self.test.snapshot.activity).band
        _, cell = np.unique(pair_keys(band[rows.u], band[rows.v]) * 2 + rows.cooccurred, return_inverse=True)
        positives, negatives = (np.bincount(cell, rows.weight * kind)[cell] for kind in (rows.positive, ~rows.positive))
        weight = rows.weight * np.where(rows.positive, 1, MATCHED_NEGATIVES * positives / negatives.clip(min=1e-300))
        return replace(rows, weight=weight)[(positives > 0) & (negatives > 0)]

    def _strict(self, rows: Rows, task: str) -> Rows:
        """Less the negatives whose event is known to have come after the window."""
        tables, later = self.validation.tables, pc.field("known_from") > self.validation_end
        known = tables.read("aliases", self.validation.cutoff)
        aliases = Aliases(known["form"].combine_chunks(), known["concept_id"].to_numpy())
        if task == "T1":
            stated = tables.read("relation_evidence", columns=["head", "tail"], where=later & pc.field("trusted"))
            delayed = aliases.pairs(stated)
        else:
            named = aliases.papers(tables.read("mentions", columns=["paper_id", "form"], where=later))
            delayed = pair_keys(*(named @ named.T).nonzero())
        return rows[rows.positive | ~np.isin(rows.keys, delayed)]
