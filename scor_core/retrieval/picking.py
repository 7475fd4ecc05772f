"""The compiled loops that pick each concept's partners for the pool."""

import numpy as np
from numba import njit

from scor_core.features.pairs import Floats, Ids
from scor_core.features.paths import Paths, sum_paths_from
from scor_core.features.top import best_ids

_TRIES = 20
"""Uniform draws for each place in the quota, before semantic neighbours take what is left."""


@njit(cache=True, nogil=True)
def pick_partners(
    paths: Paths, likeness: Floats, owners: Ids, quotas: Ids, barred_starts: Ids, barred: Ids, active: Ids, seeds: Ids
) -> Ids:
    """Each owner's partners, in order, one owner after another. `likeness` has a row per owner, and is used up."""
    partners, proximity = np.empty(quotas[:, 0].sum(), np.int32), np.empty(likeness.shape[1], np.float32)
    start = 0
    for row, v in enumerate(owners):
        total, by_proximity, by_chance = quotas[row]
        near, alike, picked = proximity[:v], likeness[row, :v], partners[start : start + total]
        sum_paths_from(paths, v, near)
        for u in barred[barred_starts[row] : barred_starts[row + 1]]:
            near[u], alike[u] = 0, -np.inf

        nearest = best_ids(near, by_proximity, 0.0)
        count = len(nearest)
        picked[:count] = nearest
        alike[nearest] = -np.inf
        count += _draw(
            active[: np.searchsorted(active, len(alike))], alike, seeds[row], picked[count : count + by_chance]
        )
        picked[count:] = best_ids(alike, total - count, -np.inf)
        picked.sort()
        start += total
    return partners


@njit(cache=True, nogil=True)
def _draw(choices: Ids, alike: Floats, seed: int, picked: Ids) -> int:
    """Fills `picked` from its front with uniform choices that are not yet taken, and returns how many it found."""
    count, state = 0, np.uint64(seed)
    for _ in range(_TRIES * len(picked) if len(choices) else 0):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's MMIX generator
        u = choices[(state >> np.uint64(32)) % np.uint64(len(choices))]
        if alike[u] > -np.inf:
            picked[count], alike[u] = u, -np.inf
            count += 1
            if count == len(picked):
                break
    return count
