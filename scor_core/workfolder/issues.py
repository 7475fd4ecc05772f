"""Every live forecast that was ever issued, in two tables that are only appended to."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.cutoffs import Cutoffs
from scor_core.workfolder.records import table_version
from scor_core.workfolder.tables import Tables

FORECASTS, CONCEPTS = "issued_forecasts", "issued_concepts"
SAME_WITHIN = 1e-5
"""Promise 5's tolerance for scores."""

_PAIR_ORDER = [("v", "ascending"), ("u", "ascending")]


def record_issue(tables: Tables, cutoffs: Cutoffs, forecasts: pa.Table) -> int:
    """The number of the issue that holds these live forecasts. It is added unless it is there."""
    live, end = cutoffs.live, cutoffs.window_end(cutoffs.live)
    forecasts = forecasts.sort_by(_PAIR_ORDER)
    concepts = _concepts_of(forecasts, tables.read("concepts", live), tables.read("aliases", live))
    for column, ids in (("concept_b", "v"), ("concept_a", "u")):
        names = concepts["name"].take(pc.index_in(forecasts[ids], concepts["concept_id"].combine_chunks()))
        forecasts = forecasts.add_column(0, column, names)
    if table_version(tables.work, FORECASTS) >= 0:
        rivals = tables.read(FORECASTS, live, where=pc.field("window_end") == end)
        for number in pc.unique(rivals["issue"]).to_pylist():
            its = pc.field("issue") == number
            its_concepts = tables.read(CONCEPTS, live, concepts.column_names, its).sort_by("concept_id")
            if _same(forecasts, rivals.filter(its).sort_by(_PAIR_ORDER)) and _same(concepts, its_concepts):
                return number
    # The concepts go first and give the number, so a kill between the commits leaves only rows that nothing refers to.
    taken = tables.read(CONCEPTS, columns=["issue"])["issue"] if table_version(tables.work, CONCEPTS) >= 0 else []
    number = 1 + int(np.max(taken, initial=0))
    _append(tables, CONCEPTS, {"cutoff": live, "issue": number}, concepts)
    _append(tables, FORECASTS, {"cutoff": live, "issue": number, "window_end": end}, forecasts)
    return number


def _concepts_of(forecasts: pa.Table, concepts: pa.Table, aliases: pa.Table) -> pa.Table:
    """The concepts that the forecasts name, with the forms by which later papers are read."""
    listed = pc.field("concept_id").isin(pa.array(np.union1d(forecasts["u"], forecasts["v"]), pa.int32()))
    forms = (
        aliases.filter(listed).sort_by("form").group_by("concept_id", use_threads=False).aggregate([("form", "list")])
    )
    named = concepts.filter(listed).sort_by("concept_id").select(["concept_id", "name"])
    return named.append_column("forms", forms.sort_by("concept_id")["form_list"])


def _same(rows: pa.Table, stored: pa.Table) -> bool:
    return len(rows) == len(stored) and all(
        np.allclose(column, stored[name], rtol=0, atol=SAME_WITHIN, equal_nan=True)
        if pa.types.is_floating(column.type)
        else column.equals(stored[name].cast(column.type))
        for name, column in zip(rows.column_names, rows.columns, strict=True)
    )


def _append(tables: Tables, name: str, constants: dict[str, object], rows: pa.Table) -> None:
    for at, (column, value) in enumerate(constants.items()):
        rows = rows.add_column(at, column, pa.repeat(value, len(rows)))
    tables.append(name, rows)
