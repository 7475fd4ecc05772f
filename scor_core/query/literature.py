"""The papers on one side of a cutoff: which concepts each names, and which relations it states."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csc_array, csr_array

from scor_core.features.pairs import Ids, pair_keys
from scor_core.workfolder.tables import Tables


@dataclass(frozen=True)
class Literature:
    """A paper's number is its row in `papers`."""

    tables: Tables
    cutoff: date
    concept_count: int
    in_window: bool = False
    _columns: dict[str, tuple[pa.ChunkedArray, Ids]] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def papers(self) -> pa.Table:
        """Those that name a concept, oldest first: paper_id, known_from and concept_ids."""
        return self._in_order(self.tables.read("paper_concepts", self.cutoff, where=self._side))

    @cached_property
    def days(self) -> np.ndarray:
        return self.papers["known_from"].to_numpy()

    @cached_property
    def concepts(self) -> csr_array:
        """1 where a paper names a concept. (papers, concepts)."""
        lists = self.papers["concept_ids"].combine_chunks()
        ids = lists.flatten().to_numpy()
        return csr_array(
            (np.ones(len(ids), np.int32), ids, lists.offsets.to_numpy()), shape=(len(lists), self.concept_count)
        )

    @cached_property
    def by_concept(self) -> csc_array:
        """The same matrix, for taking columns."""
        return self.concepts.tocsc()

    def texts(self, column: str, papers: Ids) -> list[str]:
        """These papers' titles or abstracts. A column is read once."""
        if column not in self._columns:
            rows = self.tables.read("papers", columns=["paper_id", column])
            places = pc.index_in(self.papers["paper_id"], rows["paper_id"].combine_chunks())
            self._columns[column] = rows[column], places.to_numpy()
        texts, places = self._columns[column]
        return [texts[at].as_py() for at in places[papers].tolist()]

    def naming(self, concept: int) -> Ids:
        """The papers that name a concept, oldest first."""
        return self.by_concept.indices[slice(*self.by_concept.indptr[concept : concept + 2])]

    def naming_both(self, a: int, b: int) -> Ids:
        return np.intersect1d(self.naming(a), self.naming(b), assume_unique=True)

    @cached_property
    def statements(self) -> pa.Table:
        """Trusted relations, oldest first: paper_id, known_from, head, tail, type and the pair's key."""
        rows = self.tables.read("paper_relations", self.cutoff, where=self._side & pc.field("trusted"))
        keys = pair_keys(rows["head"].to_numpy(), rows["tail"].to_numpy())
        return self._in_order(rows.drop_columns("trusted").append_column("key", pa.array(keys)), "type", "head")

    @property
    def _side(self) -> pc.Expression:
        return pc.field("known_from") > self.cutoff if self.in_window else pc.field("known_from") <= self.cutoff

    @staticmethod
    def _in_order(rows: pa.Table, *ties: str) -> pa.Table:
        return rows.sort_by([(column, "ascending") for column in ("known_from", "paper_id", *ties)])
