"""Carrying a cutoff's folder over from a stage's last run, while what decided its files is unchanged."""

import shutil
from datetime import date
from pathlib import Path
from typing import TypeVar

from scor_core import stores
from scor_core.engines.job import Job
from scor_core.workfolder.fitted import BASIS_FILE, Basis
from scor_core.workfolder.records import last_record

Kind = TypeVar("Kind", bound=Basis)


def basis_of(job: Job, folder: Path, kind: type[Kind]) -> Kind | None:
    """A folder's basis, or None where the folder is unfinished."""
    return job.run.work.read(folder / BASIS_FILE, kind)


def finish(job: Job, cutoff: date, basis: Basis) -> None:
    """Marks one of the job's folders as complete."""
    stores.save(job.files / str(cutoff))
    job.run.work.write(job.files / str(cutoff) / BASIS_FILE, basis)


def keep(job: Job, cutoff: date, digest: str, kind: type[Kind]) -> Kind | None:
    """Gives the job a finished folder with this digest, from a killed attempt or the last run, if there is one."""
    own, record = job.files / str(cutoff), last_record(job.run.work, job.stage.name)
    for folder in (own, *([job.files_of(job.stage.name) / str(cutoff)] if record else [])):
        if (basis := basis_of(job, folder, kind)) and basis.digest == digest:
            take(job, folder, cutoff, basis)
            return basis
    if basis_of(job, own, kind):  # finished from other weights, which the fingerprint of a reused model cannot show
        stores.remove(own)
    return None


def take(job: Job, folder: Path, cutoff: date, basis: Basis) -> None:
    """Makes a copy of a folder the job's own for a cutoff. A kill leaves no part of it there."""
    own, draft = job.files / str(cutoff), job.run.work.scratch / "kept"
    if folder != own:
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(stores.fetch(folder), draft, ignore=shutil.ignore_patterns(BASIS_FILE))
        stores.remove(own / BASIS_FILE)
        stores.remove(own)
        draft.rename(own)
        finish(job, cutoff, basis)
