"""A snapshot from papers that are in memory."""

import numpy as np
from scipy.sparse import csr_array

from scor_core.features.pairs import Edges, Floats, Ids, Keys, halved, pair_keys
from scor_core.features.snapshot import Events, Mentions, Snapshot, Statements
from scor_core.graph import EVENT_TOKENS
from scor_core.vectors.static import unit_rows


def snapshot_of(names: list[str], identity: Floats, mentions: Mentions, statements: Statements) -> Snapshot:
    """What the snapshots stage makes of these papers, in memory."""
    by_concept, relations = mentions.concepts.T.tocsr(), statements[statements.trusted]
    concept, paper = by_concept.nonzero()
    others = np.diff(mentions.concepts.indptr)[paper] - 1
    return Snapshot(
        names=names,
        activity=by_concept @ halved(mentions.age),
        context=unit_rows(by_concept @ mentions.vectors),
        identity=identity,
        edges=_edges(mentions),
        mentions=mentions,
        statements=statements,
        paper_events=_latest(len(names), concept, mentions.age[paper], np.zeros_like(paper), others),
        relation_events=_latest(len(names), relations.concept, relations.age, relations.channel, relations.trusted),
    )


def cooccurrences(named: csr_array) -> tuple[Keys, Ids]:
    """The key and the paper of each pair that a paper names, paper by paper."""
    paper = np.repeat(np.arange(named.shape[0], dtype=np.int32), np.diff(named.indptr))
    earlier = np.arange(named.nnz) - named.indptr[paper]
    second = np.repeat(np.arange(named.nnz), earlier)
    first = named.indptr[paper[second]] + np.arange(len(second)) - np.repeat(np.cumsum(earlier) - earlier, earlier)
    return pair_keys(named.indices[first], named.indices[second]), paper[second]


def _edges(mentions: Mentions) -> Edges:
    keys, paper = cooccurrences(mentions.concepts)
    order = np.argsort(keys, kind="stable")
    keys, age = keys[order], mentions.age[paper[order]]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    weight = np.diff(starts, append=len(keys))
    decayed = np.add.reduceat(halved(age), starts)
    return Edges(keys[starts], weight.astype(np.float32), decayed, age[starts], age[starts + weight - 1])


def _latest(concepts: int, concept: Ids, age: Floats, channel: Ids, support: np.ndarray) -> Events:
    order = np.lexsort((support, channel, age, concept))
    rank = np.arange(len(order)) - np.searchsorted(concept[order], concept[order])
    kept = order[rank < EVENT_TOKENS]
    return Events.ranked(concepts, concept[kept], rank[rank < EVENT_TOKENS], age[kept], channel[kept], support[kept])
