"""A cutoff's tables, worked out without Spark from the mentions, the evidence and that cutoff's aliases."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from scor_core.features.building import snapshot_of
from scor_core.features.pairs import Ids, pair_ends
from scor_core.features.snapshot import Mentions, Snapshot, Statements
from scor_core.graph import RELATION_TYPES
from scor_core.workfolder.tables import Tables


def positions(values: pa.ChunkedArray | pa.Array, among: pa.ChunkedArray | pa.Array) -> Ids:
    """Where each value stands among the others, or -1."""
    return pc.index_in(values, value_set=among).fill_null(-1).to_numpy()


class Corpus:
    """What was extracted from the papers. A row counts from its paper's day in `papers`, whatever day it carries."""

    def __init__(self, tables: Tables) -> None:
        self.papers = tables.read("papers", columns=["paper_id", "date", "known_from"])
        self.mentions = tables.read("mentions")
        self.evidence = tables.read(
            "relation_evidence", columns=["paper_id", "known_from", "head", "tail", "type", "trusted"]
        )
        ids, vectors = self.papers["paper_id"], tables.read("paper_vectors")
        self.days = self.papers["known_from"].to_numpy()
        self.vectors = pc.list_flatten(vectors["vector"].take(pc.index_in(ids, vectors["paper_id"])))
        self.forms = pc.unique(self.mentions["form"])
        self.paper, self.form = positions(self.mentions["paper_id"], ids), positions(self.mentions["form"], self.forms)
        self.stating_paper = positions(self.evidence["paper_id"], ids)
        self.head, self.tail = (positions(self.evidence[end], self.forms) for end in ("head", "tail"))


@dataclass(frozen=True)
class Recount:
    """Each method is named for the table that it gives."""

    corpus: Corpus
    aliases: pa.Table
    cutoff: date
    window_end: date

    @cached_property
    def size(self) -> int:
        return int(self.aliases["concept_id"].to_numpy().max(initial=-1)) + 1

    @cached_property
    def age(self) -> np.ndarray:
        """Each paper's, in days before the cutoff."""
        return (np.datetime64(self.cutoff) - self.corpus.days).astype(np.float64)

    @cached_property
    def named(self) -> csr_array:
        """1 where a paper that is known by the window's end names a concept. (papers, concepts)."""
        paper, concept = self.corpus.paper, self._concept[self.corpus.form]
        kept = (concept >= 0) & self._in_time[paper]
        named = csr_array((np.ones(kept.sum()), (paper[kept], concept[kept])), (len(self.age), self.size))
        named.data[:] = 1
        return named

    @cached_property
    def uses(self) -> np.ndarray:
        """For each alias, the papers that had used its form by the cutoff."""
        corpus = self.corpus
        known = np.r_[self.age >= 0, False][corpus.paper]
        uses = np.bincount(corpus.form[known], minlength=len(corpus.forms) + 1)
        return uses[positions(self.aliases["form"], corpus.forms)]

    @cached_property
    def snapshot(self) -> Snapshot:
        """In double precision, so that its own rounding does not count against the tables."""
        newest_first = np.argsort(self.age, kind="stable")[np.count_nonzero(self.age < 0) :]
        vectors = self.corpus.vectors.to_numpy().reshape(len(self.age), -1)[newest_first].astype(np.float64)
        mentions = Mentions(self.named[newest_first].sorted_indices(), self.age[newest_first], vectors)
        known = self.paper_relations.filter(pc.field("known_from") <= self.cutoff)
        head, tail, trusted = (known[name].to_numpy() for name in ("head", "tail", "trusted"))
        age = pc.days_between(known["known_from"], self.cutoff).to_numpy()
        stated = Statements.of(head, tail, positions(known["type"], pa.array(RELATION_TYPES)), age, trusted)
        return snapshot_of([""] * self.size, np.empty(0, np.float32), mentions, stated)

    @property
    def concepts(self) -> pa.Table:
        return pa.table({"concept_id": np.arange(self.size), "papers": self.snapshot.papers.astype(np.int64)})

    @property
    def concept_vectors(self) -> pa.Table:
        return pa.table({"concept_id": np.arange(self.size), "context": as_lists(self.snapshot.context)})

    @property
    def paper_concepts(self) -> pa.Table:
        named = self.named.sorted_indices()
        ids = pa.ListArray.from_arrays(named.indptr.astype(np.int32), named.indices)
        rows = self.corpus.papers.select(["paper_id", "known_from"]).append_column("concept_ids", ids)
        return rows.filter(np.diff(named.indptr) > 0)

    @cached_property
    def paper_relations(self) -> pa.Table:
        corpus = self.corpus
        head, tail = self._concept[corpus.head], self._concept[corpus.tail]
        kept = (head >= 0) & (tail >= 0) & (head != tail) & self._in_time[corpus.stating_paper]
        swap = pc.equal(corpus.evidence["type"], "combines").to_numpy() & (head > tail)
        rows = pa.table(
            {name: corpus.evidence[name] for name in ("paper_id", "type", "trusted")}
            | {"known_from": corpus.days[corpus.stating_paper]}
            | {"head": np.where(swap, tail, head), "tail": np.where(swap, head, tail)}
        )
        groups = rows.filter(kept).group_by(["paper_id", "known_from", "head", "tail", "type"])
        return groups.aggregate([("trusted", "any")]).rename_columns({"trusted_any": "trusted"})

    @property
    def cooccurrence_edges(self) -> pa.Table:
        edges = self.snapshot.edges
        u, v = pair_ends(edges.keys)
        counts = {"weight": edges.weight.astype(np.int32), "decayed": edges.decayed.astype(np.float32)}
        seen = {"first_seen": self._days(edges.first_age), "last_seen": self._days(edges.age)}
        return pa.table({"u": u, "v": v} | counts | seen)

    @property
    def relation_edges(self) -> pa.Table:
        known = self.paper_relations.filter(pc.field("trusted") & (pc.field("known_from") <= self.cutoff))
        return _counted(known, ["head", "tail", "type"])

    @property
    def activity(self) -> pa.Table:
        mentions = self.snapshot.mentions
        paper, concept = mentions.concepts.nonzero()
        uses = pa.table({"concept_id": concept, "known_from": self._days(mentions.age[paper])})
        seen = _counted(uses, ["concept_id"]).drop_columns("weight")
        return seen.append_column("activity", pa.array(self.snapshot.activity[seen["concept_id"].to_numpy()]))

    @property
    def events(self) -> pa.Table:
        parts = []
        for events in (self.snapshot.paper_events, self.snapshot.relation_events):
            at = np.nonzero(events.channel >= 0)
            facts = {"channel": events.channel[at], "support": events.support[at].astype(np.int32)}
            parts.append({"concept_id": at[0], "rank": at[1], "known_from": self._days(events.age[at])} | facts)
        return pa.concat_tables(map(pa.table, parts))

    @cached_property
    def _concept(self) -> Ids:
        """Of each of the corpus's forms, or -1. The last entry stands for a form that no paper has."""
        ids = np.r_[self.aliases["concept_id"].to_numpy(), -1]
        return np.r_[ids[positions(self.corpus.forms, self.aliases["form"])], -1]

    @cached_property
    def _in_time(self) -> np.ndarray:
        return np.r_[self.corpus.days <= np.datetime64(self.window_end), False]

    def _days(self, age: np.ndarray) -> np.ndarray:
        return np.datetime64(self.cutoff) - age.astype("timedelta64[D]")


def as_lists(vectors: np.ndarray) -> pa.Array:
    """A matrix as a table's column."""
    return pa.ListArray.from_arrays(np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1], vectors.ravel())


def _counted(rows: pa.Table, keys: list[str]) -> pa.Table:
    counts = rows.group_by(keys).aggregate([([], "count_all"), ("known_from", "min"), ("known_from", "max")])
    return counts.rename_columns({"count_all": "weight", "known_from_min": "first_seen", "known_from_max": "last_seen"})
