"""How the live forecasts that were issued earlier have fared, in the papers that have arrived since."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.evaluation.later import Aliases
from scor_core.evaluation.metrics import TOP_KS
from scor_core.evaluation.resampling import Resampled, concept_draws
from scor_core.features.loading import table_keys
from scor_core.features.pairs import Keys
from scor_core.query.backtest import interval
from scor_core.scoring.best import RANKINGS
from scor_core.workfolder.issues import CONCEPTS, FORECASTS
from scor_core.workfolder.tables import Tables


class Standing(NamedTuple):
    """The top of one of an issue's two lists, so far."""

    issue: int
    cutoff: date
    window_end: date
    window_passed: float
    ranking: str
    top: int
    related: int
    """The pairs that have had their first relation."""
    low: float | None
    high: float | None
    """A 95% interval of `related` / `top`, from resampling concepts."""
    expected: float
    """How many the forecasts expected by now, if events are spread evenly over the window."""
    cooccurred: int
    left_out: int
    """Pairs that rank as high, and are not in T1: they have only doubtful evidence, or were related already."""


def issued_standings(tables: Tables) -> Iterator[Standing]:
    """Of every issue whose window has begun, oldest first. `tables` has a published run's versions."""
    if FORECASTS not in tables.versions:
        return
    newest = pc.max(tables.read("papers", columns=["known_from"])["known_from"]).as_py()
    begun = tables.read(FORECASTS, columns=["issue", "cutoff", "window_end"], where=pc.field("cutoff") < newest)
    for issue in begun.group_by(begun.column_names).aggregate([]).sort_by("issue").to_pylist():
        yield from _Issue(tables, **issue).standings(newest)


@dataclass(frozen=True)
class _Issue:
    """Later papers are read through the issue's own forms, as a window's labels are through its cutoff's aliases."""

    tables: Tables
    issue: int
    cutoff: date
    window_end: date

    def standings(self, newest: date) -> Iterator[Standing]:
        # A paper with only a year is known from that year's last day, which may still lie ahead.
        days = (min(newest, self.window_end, date.today()) - self.cutoff).days
        passed = max(days, 0) / (self.window_end - self.cutoff).days
        forecasts, (related, ineligible) = self._rows(FORECASTS), self._relations()
        in_window = (pc.field("known_from") > self.cutoff) & (pc.field("known_from") <= self.window_end)
        named = self._aliases.papers(self.tables.read("mentions", columns=["paper_id", "form"], where=in_window))
        draws = concept_draws(named.shape[0])
        for ranking, order in RANKINGS.items():
            ranked = forecasts.sort_by(order)
            places = np.flatnonzero(~np.isin(table_keys(ranked), ineligible))
            for top in sorted({min(k, len(places)) for k in TOP_KS} - {0}):
                rows = ranked.take(places[:top])
                u, v, hit = rows["u"].to_numpy(), rows["v"].to_numpy(), np.isin(table_keys(rows), related)
                pairs = Resampled(u, v, np.ones(top), draws)
                with np.errstate(invalid="ignore"):
                    low, high = interval((pairs.total(hit) / pairs.total())[1:])
                yield Standing(
                    *(self.issue, self.cutoff, self.window_end, passed, ranking, top, int(hit.sum()), low, high),
                    expected=passed * pc.sum(rows["p_relation"]).as_py(),
                    cooccurred=int(np.count_nonzero((named[u] * named[v]).sum(axis=1))),
                    left_out=int(places[top - 1]) + 1 - top,
                )

    def _relations(self) -> tuple[Keys, Keys]:
        """The pairs with a trusted relation in the window, and those that T1 leaves out."""
        columns = ["head", "tail", "known_from", "trusted"]
        stated = self.tables.read("relation_evidence", columns=columns, where=pc.field("known_from") <= self.window_end)
        keys = self._aliases.pairs(stated)
        later, trusted = pc.greater(stated["known_from"], self.cutoff).to_numpy(), stated["trusted"].to_numpy()
        related = keys[later & trusted]
        return related, np.r_[keys[~later & trusted], np.setdiff1d(keys[later], related)]

    @cached_property
    def _aliases(self) -> Aliases:
        concepts = self._rows(CONCEPTS)
        forms = concepts["forms"].combine_chunks()
        return Aliases(forms.flatten(), concepts["concept_id"].take(pc.list_parent_indices(forms)).to_numpy())

    def _rows(self, name: str) -> pa.Table:
        return self.tables.read(name, self.cutoff, where=pc.field("issue") == self.issue)
