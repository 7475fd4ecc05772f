"""Generated graphs with a real field's skew."""

import numpy as np
from scipy.sparse import csr_array

from scor_core.features.building import snapshot_of
from scor_core.features.snapshot import Mentions, Snapshot, Statements
from scor_core.vectors.static import unit_rows

NAMED, DAYS = 12, 1825
RNG = np.random.default_rng(0)


def generated_papers(count: int) -> tuple[csr_array, np.ndarray]:
    """Which concepts each paper names, and its age. There are as many concepts as papers, under Zipf's law."""
    named = (count ** RNG.random((count, NAMED)) - 1).astype(np.int32)
    named[:, -1] = RNG.permutation(count)
    papers = csr_array((np.ones(named.size, np.float32), (np.repeat(np.arange(count), NAMED), named.ravel())))
    papers.data[:] = 1
    return papers, np.sort(RNG.integers(DAYS, size=count)).astype(np.float32)


def generated_snapshot(count: int) -> Snapshot:
    """Each paper relates two of its concepts."""
    papers, age = generated_papers(count)
    ends = papers.indices[papers.indptr[:-1] + np.array([[1], [3]])]
    stated = Statements.of(*ends, RNG.integers(4, size=count), age, np.ones(count, bool))
    abstracts, identity = (unit_rows(one) for one in RNG.normal(size=(2, count, 64)))
    return snapshot_of([f"concept {n}" for n in range(count)], identity, Mentions(papers, age, abstracts), stated)
