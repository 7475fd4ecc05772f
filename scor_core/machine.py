"""What this process may use of its machine. In a container or a batch job, that is not all of it."""

import os
from collections.abc import Iterator
from pathlib import Path

import psutil

_MEMORY_LIMITS = {"": "memory.max", "memory": "memory.limit_in_bytes"}
"""By a control group's controller, for the two versions of control groups."""


def usable_cores() -> int:
    """After affinity and any container's quota."""
    from joblib import cpu_count

    return cpu_count()


def usable_memory(allowed: int | None = None) -> int:
    """In bytes: the least of the machine's, its control groups' and the setting's."""
    return min([psutil.virtual_memory().total, *memory_limits(Path("/")), *filter(None, [allowed])])


def memory_limits(root: Path) -> Iterator[int]:
    """Of this process's control group, and of each above it."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, group = line.split(":", 2)
        for level in (Path(group), *Path(group).parents) if controller in _MEMORY_LIMITS else ():
            file = root / "sys/fs/cgroup" / controller / level.relative_to("/") / _MEMORY_LIMITS[controller]
            if file.exists() and (limit := file.read_text().strip()).isdigit():
                yield int(limit)


def cache_folder() -> Path:
    """For what can be brought again: the jars, and copies of a store's files."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scor"
