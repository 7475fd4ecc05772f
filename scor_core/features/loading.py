"""From a cutoff's rows in the Delta tables to arrays. The result does not depend on the order of the rows."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from scor_core.features.pairs import Edges, Floats, Keys, pair_keys
from scor_core.features.rows import Rows
from scor_core.features.snapshot import Events, Mentions, Snapshot, Statements
from scor_core.graph import RELATION_TYPES
from scor_core.workfolder.tables import Tables


def load_snapshot(tables: Tables, cutoff: date) -> Snapshot:
    """The graph at a cutoff."""
    names = tables.read("concepts", cutoff, ["concept_id", "name"]).sort_by("concept_id")["name"].to_pylist()
    vectors, events = tables.read("concept_vectors", cutoff).sort_by("concept_id"), tables.read("events", cutoff)
    known = pc.field("known_from") <= cutoff  # two of the tables reach to the window's end
    return Snapshot(
        names=names,
        activity=concept_activity(tables, cutoff),
        context=_matrix(vectors["context"]),
        identity=_matrix(vectors["identity"]),
        edges=_edges(tables.read("cooccurrence_edges", cutoff), cutoff),
        mentions=_mentions(
            tables.read("paper_concepts", cutoff).filter(known), tables.read("paper_vectors"), cutoff, len(names)
        ),
        statements=_statements(tables.read("paper_relations", cutoff).filter(known), cutoff),
        paper_events=_events(events.filter(pc.field("channel") == 0), cutoff, len(names)),
        relation_events=_events(events.filter(pc.field("channel") > 0), cutoff, len(names)),
    )


def load_rows(tables: Tables, cutoff: date, task: str) -> Rows:
    """A task's rows at a cutoff."""
    return rows_of(tables.read("bench", cutoff, where=pc.field("task") == task))


def rows_of(bench: pa.Table) -> Rows:
    """Rows with the columns of the bench table."""
    u, v, label, probability = (bench[name].to_numpy() for name in ("u", "v", "label", "inclusion_probability"))
    cooccurs, cooccurred = (bench[name].fill_null(False).to_numpy() for name in ("cooccurs", "cooccurred"))
    direction = pc.if_else(bench["u_is_head"], 1, -1).fill_null(0).to_numpy().astype(np.int8)
    rows = Rows(u, v, label, 1 / probability, cooccurs, cooccurred, direction)
    return rows[np.argsort(rows.keys)]


def load_ambiguous(tables: Tables, cutoff: date) -> Keys:
    """The pairs that left a window's T1, in order."""
    return np.sort(table_keys(tables.read("ambiguous_pairs", cutoff)))


def concept_activity(tables: Tables, cutoff: date) -> Floats:
    """Each concept's papers, counted with decay."""
    return _floats(tables.read("activity", cutoff).sort_by("concept_id")["activity"])


def table_keys(rows: pa.Table) -> Keys:
    """The key of each row's pair."""
    return pair_keys(rows["u"].to_numpy(), rows["v"].to_numpy())


def _edges(rows: pa.Table, cutoff: date) -> Edges:
    keys = table_keys(rows)
    order = np.argsort(keys)
    counts, ages = map(_floats, rows.select(["weight", "decayed"])), ("last_seen", "first_seen")
    return Edges(keys[order], *(column[order] for column in (*counts, *(_age(rows[name], cutoff) for name in ages))))


def _mentions(rows: pa.Table, vectors: pa.Table, cutoff: date, concepts: int) -> Mentions:
    rows = rows.sort_by([("known_from", "descending"), ("paper_id", "ascending")])
    ids = pc.list_flatten(rows["concept_ids"]).to_numpy()
    starts = np.r_[0, np.cumsum(pc.list_value_length(rows["concept_ids"]).to_numpy())].astype(np.int32)
    named = csr_array((np.ones(len(ids), np.float32), ids, starts), shape=(len(rows), concepts))
    at = pc.index_in(rows["paper_id"], vectors["paper_id"].combine_chunks())
    return Mentions(named, _age(rows["known_from"], cutoff), _matrix(vectors["vector"].take(at)))


def _statements(rows: pa.Table, cutoff: date) -> Statements:
    rows = rows.sort_by([(name, "ascending") for name in ("head", "tail", "type", "known_from", "trusted")])
    types = pc.index_in(rows["type"], pa.array(RELATION_TYPES)).to_numpy()
    head, tail, trusted = (rows[name].to_numpy() for name in ("head", "tail", "trusted"))
    return Statements.of(head, tail, types, _age(rows["known_from"], cutoff), trusted)


def _events(rows: pa.Table, cutoff: date, concepts: int) -> Events:
    concept, rank, channel, support = (rows[name].to_numpy() for name in ("concept_id", "rank", "channel", "support"))
    return Events.ranked(concepts, concept, rank, _age(rows["known_from"], cutoff), channel, support)


def _matrix(vectors: pa.ChunkedArray) -> Floats:
    return _floats(pc.list_flatten(vectors)).reshape(len(vectors), -1 if len(vectors) else 0)


def _floats(column: pa.ChunkedArray) -> Floats:
    return column.to_numpy().astype(np.float32)


def _age(days: pa.ChunkedArray, cutoff: date) -> Floats:
    return _floats(pc.days_between(days, cutoff))


def load_pool(tables: Tables, cutoff: date, pairs_a_batch: int) -> Iterator[Keys]:
    """A cutoff's candidates, in batches and in no particular order."""
    return map(table_keys, tables.batches("candidates", ["u", "v"], cutoff, pairs_a_batch))
