"""A benchmark's result: a ratio of two things that were measured in one run."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from scor_core.engines.memory import PeakMemory


class Figure(NamedTuple):
    name: str
    ratio: float
    target: float
    met: bool
    measured: str
    """The two sides of the ratio."""


def at_least(target: float, name: str, ratio: float, measured: str) -> Figure:
    return Figure(name, float(f"{ratio:.3g}"), target, bool(ratio >= target), measured)


def at_most(target: float, name: str, ratio: float, measured: str) -> Figure:
    return Figure(name, float(f"{ratio:.3g}"), target, bool(ratio <= target), measured)


def within(budget: float, name: str, taken: float) -> Figure:
    """For work that has no peer: its seconds over a budget for two cores."""
    return at_most(1, f"{name}, over {budget:g} s", taken / budget, f"{taken:,.3f} s")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def warm_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of some calls, after one that warms up."""
    work()
    return min(seconds(work) for _ in range(repeats))


def measured(suite: str, *inputs: object) -> list[dict]:
    """A suite's figures, with its peak memory."""
    with PeakMemory(every_seconds=2) as memory:
        figures = list(import_module(f"benchmarks.{suite}").figures(*inputs))
    return [figure._asdict() | {"suite": suite, "peak_memory_mb": memory.megabytes} for figure in figures]
