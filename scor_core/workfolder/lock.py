"""One writer at a time. A file lock settles it on one machine, and leases in the folder settle it between machines.

A contender first puts down its lease and then looks for others, so two can never both go on. Leases are renewed, and
dated by the clock of the disk or the store. A dead run's therefore runs out, whatever the machines' clocks say.
"""

import fcntl
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple
from uuid import uuid4

from scor_core import stores
from scor_core.errors import ScorError
from scor_core.ticking import every
from scor_core.workfolder.folder import WorkFolder

RENEW_SECONDS, EXPIRY_SECONDS = 2.0, 60.0
LEASES = ".leases"


class Hold(NamedTuple):
    """What a command passes on to the jobs that work for it."""

    descriptor: int
    lease: str


@contextmanager
def locked(work: WorkFolder) -> Iterator[Hold]:
    """Holds the folder against other writers."""
    work.root.mkdir(parents=True, exist_ok=True)
    with (work.root / ".lock").open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _busy(work) from None
        holder = _name_of(lock)
        lease = _Lease(work.root / LEASES / f"{holder}-{uuid4().hex}")
        for other in stores.entries(work.root / LEASES):
            if other.name.startswith(holder):  # it was taken under this file lock, so its run is dead
                stores.remove(other)
        with lease.renewed():
            if not lease.outlasts_the_others():
                raise _busy(work)
            yield Hold(lock.fileno(), lease.path.name)


@contextmanager
def working_for(work: WorkFolder, sponsor: str) -> Iterator[None]:
    """For a job on another machine. It ends when its command's lease does, and until then keeps new runs waiting."""
    lease = _Lease(work.root / LEASES / f"job-{uuid4().hex}", work.root / LEASES / sponsor)
    with lease.renewed():
        lease.check()
        yield


def is_busy(work: WorkFolder) -> bool:
    """Whether a run holds the folder."""
    holder = None
    with suppress(FileNotFoundError, PermissionError), (work.root / ".lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        holder = lock.read()
    leases = stores.entries(work.root / LEASES).items()
    others = (facts for path, facts in leases if path.name.partition("-")[0] != holder)
    return any(time.time() - facts.mtime_ns / 1e9 < EXPIRY_SECONDS for facts in others)


@dataclass(frozen=True)
class _Lease:
    path: Path
    sponsor: Path | None = None

    def outlasts_the_others(self) -> bool:
        """Waits until the other leases have ended or run out, or until one proves to be alive."""
        renewals: dict[Path, set[float]] = defaultdict(set)
        while True:
            times = self._times()
            now = times.pop(self.path)
            if all(now - at > EXPIRY_SECONDS for at in times.values()):
                for path in times:
                    stores.remove(path)
                return True
            for path, at in times.items():
                renewals[path].add(at)
            # A job whose command has just died may renew once or twice before it notices.
            if any(len(seen) > 3 for seen in renewals.values()):
                return False
            time.sleep(RENEW_SECONDS / 2)

    def check(self) -> None:
        """Ends the process, at once, if the folder is no longer its own to write."""
        times = self._times()
        if self.path not in times:
            reason = "Its lease on the work folder ran out or was deleted"
        elif self.sponsor and times[self.path] - times.get(self.sponsor, 0) > EXPIRY_SECONDS:
            reason = "The command that started it has ended"
            stores.remove(self.path)
        else:
            return
        print(f"The run stops. {reason}. The same command resumes.", file=sys.stderr, flush=True)
        os._exit(1)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        def renew() -> None:
            self.check()
            self._touch()

        self._touch()
        try:
            # The run's own writes report a store that stays away.
            with every(RENEW_SECONDS, renew, ignoring=(ScorError, OSError)):
                yield
        finally:
            with suppress(ScorError):
                stores.remove(self.path)

    def _times(self) -> dict[Path, float]:
        return {path: facts.mtime_ns / 1e9 for path, facts in stores.entries(self.path.parent).items()}

    def _touch(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        if stores.is_copy(self.path):
            stores.put(self.path, self.path)


def _name_of(lock: IO[str]) -> str:
    """The lock file's own name for itself, which tells it from that of another machine."""
    if not lock.tell():
        lock.write(uuid4().hex)
    lock.seek(0)
    return lock.read()


def _busy(work: WorkFolder) -> ScorError:
    return ScorError(f"Another run is using {work.location}. Wait for it, or choose another --work.")
