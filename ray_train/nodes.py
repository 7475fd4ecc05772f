"""What Ray's nodes have, and how many workers that allows."""

from collections.abc import Sequence
from typing import NamedTuple

import ray

MOST_THREADS = 8
"""More do not speed up such small models."""


class Node(NamedTuple):
    id: str
    cores: int
    gpus: int
    memory: int


class Crew(NamedTuple):
    workers: int
    threads: int
    gpus_each: int


def nodes() -> list[Node]:
    """Those that take work. A head with no cores takes none."""
    alive = ((node["NodeID"], node["Resources"]) for node in ray.nodes() if node["Alive"])
    found = (Node(id, *(int(has.get(kind, 0)) for kind in ("CPU", "GPU", "memory"))) for id, has in alive)
    return [node for node in found if node.cores]


def crew(on: Sequence[Node], most: int, bytes_each: int = 1) -> Crew:
    """A worker for each GPU, or else for each core, as far as each node's memory goes. They share out the cores."""
    has_gpus = any(node.gpus for node in on)
    fit = [node for node in on if node.gpus or not has_gpus]

    def places(threads: int) -> int:
        return sum(min(node.cores // threads, node.gpus or node.cores, node.memory // bytes_each) for node in fit)

    if not (workers := min(most, places(1))):  # one takes its chance
        return Crew(1, min(MOST_THREADS, *(node.cores for node in fit)), int(has_gpus))
    return Crew(workers, max(n for n in range(1, MOST_THREADS + 1) if places(n) >= workers), int(has_gpus))
