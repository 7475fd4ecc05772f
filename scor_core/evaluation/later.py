"""Reading later papers through the forms of an earlier cutoff, as a window's labels are."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from scor_core.features.pairs import Ids, Keys, pair_keys


class Aliases(NamedTuple):
    forms: pa.Array
    ids: Ids

    def concepts(self, forms: pa.ChunkedArray) -> Ids:
        """Each form's concept, or -1."""
        return np.r_[self.ids, -1][pc.index_in(forms, self.forms).fill_null(-1).to_numpy()]

    def pairs(self, relations: pa.Table) -> Keys:
        """The key of each relation's pair, or -1 where an end is no concept."""
        head, tail = self.concepts(relations["head"]), self.concepts(relations["tail"])
        return np.where((head >= 0) & (tail >= 0), pair_keys(head, tail), -1)

    def papers(self, mentions: pa.Table) -> csr_array:
        """Where a paper names a concept. (concepts, papers)."""
        concept, papers = self.concepts(mentions["form"]), pc.unique(mentions["paper_id"])
        entries = concept[concept >= 0], pc.index_in(mentions["paper_id"], papers).to_numpy()[concept >= 0]
        return csr_array((np.ones(len(entries[0])), entries), (self.ids.max() + 1, len(papers) + 1))
