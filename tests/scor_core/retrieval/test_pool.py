from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scor_core.config.benchmark import PoolSettings
from scor_core.features.pairs import pair_keys
from scor_core.features.top import best_ids
from scor_core.retrieval.pool import ACTIVE, Pool
from tests.snapshots import all_pairs, dense, random_snapshot

SNAPSHOT = random_snapshot(80, papers=900)


def pool(seed=0, **settings):
    return Pool.at(SNAPSHOT, date(2022, 1, 1), PoolSettings(**settings), seed).candidates(np.arange(len(SNAPSHOT)))


@given(st.lists(st.integers(0, 9), max_size=400), st.integers(0, 30))
def test_best_ids_agree_with_a_full_sort(scores, k):
    ranked = sorted((at for at, score in enumerate(scores) if score > 0), key=lambda at: -scores[at])
    assert best_ids(np.array(scores, dtype=np.float32), k, 0.0).tolist() == sorted(ranked[:k])


@pytest.mark.parametrize("reach", [25, 1000])
@pytest.mark.parametrize("size", [1, 500, 2500, 10**6])
def test_the_pool_has_its_size_in_distinct_eligible_pairs(size, reach):
    (u, v), (every_u, every_v) = pool(size=size, reach=reach), all_pairs(len(SNAPSHOT))
    eligible = set(pair_keys(every_u, every_v)[every_u < reach]) - set(SNAPSHOT.related)
    assert (u < v).all()
    assert set(pair_keys(u, v)) <= eligible
    assert len(set(pair_keys(u, v))) == len(u) == min(size, len(eligible))


@pytest.mark.parametrize("semantic_share", [0, 1])
def test_each_concept_gets_its_closest_partners(semantic_share):
    edges = dense(SNAPSHOT, SNAPSHOT.edges.decayed)
    closeness = SNAPSHOT.context @ SNAPSHOT.context.T if semantic_share else edges / np.sqrt(SNAPSHOT.degree) @ edges
    closeness[SNAPSHOT.relations.concept, SNAPSHOT.relations.partner] = -np.inf
    u, v = pool(size=400, semantic_share=semantic_share, uniform_share=0)
    for owner in np.unique(v):
        picked = u[v == owner]
        assert closeness[owner, picked].min() >= np.delete(closeness[owner, :owner], picked).max(initial=-np.inf) - 3e-3


def test_uniform_partners_are_active_and_follow_the_seed():
    settings = {"size": 60, "semantic_share": 0, "uniform_share": 1}
    u, v = pool(**settings)
    assert (SNAPSHOT.activity[u[v > 30]] >= ACTIVE).all()
    assert u.tolist() == pool(**settings)[0].tolist() != pool(seed=1, **settings)[0].tolist()
