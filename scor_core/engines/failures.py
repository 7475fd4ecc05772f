"""Keeping a job's output, and telling from it what the user can do about a failure."""

from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO

DISK_FULL = "The disk is full. Free some space (scor clean frees a work folder's), and run the same command again."
KILLED = (
    "One of its processes was killed, which is what happens when memory runs out. The same command resumes; "
    "with --set memory=SIZE it plans for less."
)
_NOT_INSTALLED = "A machine of the cluster lacks scor. Install the same version on each; see docs/cluster.md."

# The first that a job printed, in this order, is taken for the cause.
_REMEDIES = {
    "No space left on device": DISK_FULL,
    "Disk quota exceeded": DISK_FULL,
    "java.lang.OutOfMemoryError": "Spark ran out of memory. Raise spark.memory or spark.partitions with --set.",
    "INVALID_DRIVER_MEMORY": "Spark has too little memory to start. Raise spark.memory with --set.",
    "CUDA out of memory": "A GPU ran out of memory. Free it, or lower identities.max_concepts with --set.",
    "MemoryError": "The machine ran out of memory. Raise identities.min_papers with --set, for a smaller graph.",
    "No module named 'scor_core'": _NOT_INSTALLED,
    "No module named 'spark_jobs'": _NOT_INSTALLED,
    "No module named ray_train": _NOT_INSTALLED,
    "All masters are unresponsive": "The Spark master does not answer. Check spark.master.",
    "software.amazon.awssdk.core.exception": (
        "Spark cannot use the store. Check the network and the credentials of each machine, and run the same "
        "command again."
    ),
    "Answer from Java side is empty": KILLED,
    "ActorDiedError": KILLED,
    "WorkerCrashedError": KILLED,
}


class Output:
    """Copies a job's output into a log. It reads the signs as they pass, since a full disk takes no log."""

    def __init__(self, stream: IO[bytes], log: Path) -> None:
        self._signs: set[str] = set()
        log.parent.mkdir(parents=True, exist_ok=True)
        self._copier = Thread(target=self._copy, args=(stream, log.open("wb", buffering=0)), daemon=True)
        self._copier.start()

    def remedy(self, exit_status: int) -> str:
        """Once the job has ended."""
        self._copier.join(timeout=5)
        known = (remedy for sign, remedy in _REMEDIES.items() if sign in self._signs)
        return next(known, KILLED if exit_status < 0 else "The same command resumes.")

    def _copy(self, stream: IO[bytes], log: IO[bytes]) -> None:
        with stream, log:
            for line in stream:
                self._signs.update(sign for sign in _REMEDIES if sign.encode() in line)
                with suppress(OSError):
                    log.write(line)
