"""Earlier cutoffs, cut from a later snapshot's own papers. They give more windows to train on, and cost no new text."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.config.identities import IdentitySettings
from scor_core.features.building import cooccurrences, snapshot_of
from scor_core.features.loading import rows_of
from scor_core.features.pairs import Keys, pair_ends, pair_keys
from scor_core.features.periods import Window
from scor_core.features.rows import Rows
from scor_core.features.snapshot import Mentions, Snapshot, Statements
from scor_core.features.structure import DOUBT
from scor_core.graph import CHANNEL_COUNT, CHANNELS, CLASS_OF_TYPE
from scor_core.identities.screen import RARE_BELOW, recognisable
from scor_core.sampling.blocks import PairSpace
from scor_core.sampling.draws import Fact, draw_block


def rewound(
    later: Snapshot, days: int, horizon: int, vocabulary: IdentitySettings, negatives: int, seed: int
) -> dict[str, Window]:
    """The windows of T1 and T2 for the cutoff `days` (a horizon or more) before a snapshot's, if it has concepts.

    Its T2 holds every relation that is stated in the window, first or not and trusted or not, so as to have enough.
    """
    mentions, stated = later.mentions, later.statements
    papers = mentions.concepts[mentions.age >= days].sum(axis=0)
    # Concepts that were screened out then, and kept later for having grown, would make rare ones look promising.
    is_term = (papers >= RARE_BELOW) | (later.derived(_term_chances) >= vocabulary.screen_threshold)
    papers *= (papers >= vocabulary.min_papers) & is_term
    kept = np.argsort(-papers, kind="stable")[: np.count_nonzero(papers)]
    if len(kept) < 2:
        return {}
    new_id = np.full(len(later), -1, np.int32)
    new_id[kept] = np.arange(len(kept))
    mentions = Mentions(mentions.concepts[:, kept].sorted_indices(), mentions.age - days, mentions.vectors)
    stated = replace(stated, concept=new_id[stated.concept], partner=new_id[stated.partner], age=stated.age - days)
    stated = stated[(stated.concept >= 0) & (stated.partner >= 0) & (stated.age >= -horizon)]

    names = [later.names[concept] for concept in kept]
    snapshot = snapshot_of(names, later.identity[kept], mentions[mentions.age >= 0], stated[stated.age >= 0])
    coming = stated[stated.age < 0]
    facts = {
        Fact.COOCCURRED: snapshot.edges.keys,
        Fact.RELATED: snapshot.related,
        Fact.COOCCURS: cooccurrences(mentions.concepts[(mentions.age < 0) & (mentions.age >= -horizon)])[0],
        Fact.RELATES: pair_keys(coming.concept, coming.partner)[coming.trusted],
        Fact.AMBIGUOUS: pair_keys(coming.concept, coming.partner)[~coming.trusted],
    }
    bench = _drawn(PairSpace.banded(snapshot.activity), facts, negatives, np.random.default_rng([seed, days]))
    rows = {"T1": rows_of(bench.filter(pc.field("task") == "T1")), "T2": _typed(coming)}
    return {task: Window(snapshot, one) for task, one in rows.items()}


def _term_chances(snapshot: Snapshot) -> np.ndarray:
    return recognisable(snapshot.names)


def _typed(stated: Statements) -> Rows:
    stated = stated[stated.concept < stated.partner]
    label, direction = np.zeros((2, CHANNEL_COUNT), np.int8)
    for name, (of_head, of_tail) in CHANNELS.items():
        label[[of_head, of_tail]] = CLASS_OF_TYPE[name]
        direction[[of_head, of_tail]] = (1, -1) if of_head != of_tail else 0
    always, weight = np.ones_like(stated.trusted), np.where(stated.trusted, 1, DOUBT)
    return Rows(
        stated.concept, stated.partner, label[stated.channel], weight, always, always, direction[stated.channel]
    )


def _drawn(space: PairSpace, facts: dict[Fact, Keys], negatives: int, rng: np.random.Generator) -> pa.Table:
    u, v = pair_ends(np.concatenate(list(facts.values())))
    fact = np.repeat(list(facts), [len(keys) for keys in facts.values()])
    blocks = pair_keys(space.band[u], space.band[v])
    order = np.argsort(blocks)
    blocks, rows = blocks[order], []
    for (first, second), rate in space.rates(negatives).items():
        key = second << 32 | first
        listed = order[blocks.searchsorted(key) : blocks.searchsorted(key + 1)]
        rows.append(draw_block(space.block(first, second), rate, u[listed], v[listed], fact[listed], rng))
    return pa.concat_tables(rows)
