"""Measuring the memory of a job together with the JVM or the Ray processes that work for it."""

import contextlib
from typing import Self

import psutil

from scor_core.ticking import every


class PeakMemory:
    """Samples this process and its descendants while a `with` block runs. Shared pages count once, on Linux."""

    def __init__(self, every_seconds: float = 3.0) -> None:
        self.megabytes = 0
        self._sampling = every(every_seconds, self._sample, ignoring=())

    def __enter__(self) -> Self:
        self._sampling.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._sampling.__exit__(None, None, None)
        self._sample()

    def _sample(self) -> None:
        root = psutil.Process()
        if (parent := root.parent()) and parent.name() == "java":  # spark-submit starts the JVM first
            root = parent
        total = 0
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
        self.megabytes = max(self.megabytes, total >> 20)
