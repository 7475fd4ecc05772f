"""Draws 10M negatives from pair spaces of 2.5B, 25B and 250B pairs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow.compute as pc

from benchmarks.figures import Figure, at_most, warm_seconds
from scor_core.sampling.blocks import PairSpace
from scor_core.sampling.draws import draw_block

NEGATIVES = 10_000_000
NOTHING = np.empty(0, dtype=np.int64)


def draw(concepts: int) -> None:
    space, weight = PairSpace.banded(10_000 / np.arange(1, concepts + 1)), 0.0
    for bands, rate in space.rates(NEGATIVES).items():
        drawn = draw_block(space.block(*bands), rate, NOTHING, NOTHING, NOTHING, np.random.default_rng(bands))
        weight += (1 / drawn.filter(pc.equal(drawn["task"], "T1"))["inclusion_probability"].to_numpy()).sum()
    assert round(weight) == concepts * (concepts - 1) // 2, "the weights do not add up to the population"


def figures() -> Iterator[Figure]:
    times = [warm_seconds(partial(draw, concepts)) for concepts in (70_712, 223_608, 707_108)]
    measured = f"{', '.join(f'{one:.2f}' for one in times)} s from 2.5B, 25B and 250B pairs"
    yield at_most(1.25, "sampling 10M negatives, slowest over fastest", max(times) / min(times), measured)
