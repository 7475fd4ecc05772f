"""What each stage last committed, and whether that still stands."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import date
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

import scor_core
from scor_core import stores
from scor_core.errors import ScorError
from scor_core.stages import STAGES, Stage
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.run import Run
from scor_core.workfolder.tables import LOG

FINISHED = "finished"
"""An empty file, the last to be written among a stage's own."""


class StageRecord(BaseModel):
    """stages/NAME.json: written when a stage has committed all of its results."""

    fingerprint: str
    """Of the stage's settings, code and inputs."""
    cutoffs: dict[date, str] = {}
    """For a Spark stage that works cutoff by cutoff, a digest of what decides its rows at each."""
    versions: dict[str, int]
    rows: dict[str, int]
    dropped: dict[str, int]
    """What was left out, by reason."""
    notes: dict[str, str]
    seconds: float
    peak_memory_mb: int


def last_record(work: WorkFolder, stage: str) -> StageRecord | None:
    """The record of a stage's last finished run."""
    return work.read(f"stages/{stage}.json", StageRecord)


def table_version(work: WorkFolder, name: str) -> int:
    """A Delta table's latest version, or -1 where there is no table."""
    commits = (path.stem for path in stores.entries(work.table(name) / LOG) if path.suffix == ".json")
    return max((int(commit) for commit in commits if commit.isdigit()), default=-1)


def tables_stand(work: WorkFolder, record: StageRecord) -> bool:
    """Whether a stage's tables are still at the versions that it recorded."""
    return all(table_version(work, name) == version for name, version in record.versions.items())


def pending_stages(run: Run, wanted: Iterable[Stage]) -> list[Stage]:
    """Those of the wanted stages that have to run: their record does not stand, or they follow one that has to."""
    pending: dict[str, Stage] = {}
    for stage in wanted:
        if any(name in pending for name in stage.after) or not is_current(run, stage):
            pending[stage.name] = stage
    return list(pending.values())


def is_current(run: Run, stage: Stage) -> bool:
    """Whether a stage's results are all there, and come from today's settings, code and inputs."""
    record = last_record(run.work, stage.name)
    return (
        record is not None
        and tables_stand(run.work, record)
        and stores.exists(run.work.files(stage.name, record.fingerprint) / FINISHED)
        and record.fingerprint == fingerprint(run, stage)
    )


def fingerprint(run: Run, stage: Stage) -> str:
    """A digest of everything that decides a stage's result. An input counts by its own fingerprint."""
    inputs = [last_record(run.work, name) for name in stage.after]
    cutoffs = repr(run.cutoffs) if stage.per_cutoff else None
    return digest_of([recipe(run, stage), [record and record.fingerprint for record in inputs], cutoffs])


def recipe(run: Run, stage: Stage) -> str:
    """A digest of a stage's own settings and code, and of the user's files that it reads."""
    facts = [
        {name: to_jsonable_python(attrgetter(name)(run.settings)) for name in stage.settings},
        [file_digest(path) for path in _code_files(stage)],
        _user_digest(run, stage),
    ]
    return digest_of(facts)


def store_request(run: Run) -> None:
    """Writes request.json, with what a job on another machine needs to know of the user's files."""
    digests = {stage.name: digest for stage in STAGES if (digest := _user_digest(run, stage))}
    run.work.write("request.json", run.request.model_copy(update={"user_files": digests}))


def code_digest(parts: Iterable[str] | None = None) -> str:
    """A digest of these parts of scor_core, or of all the code and weights that decide any stage's result."""
    files = _core_files(parts) if parts else {path for stage in STAGES for path in _code_files(stage)}
    return digest_of([file_digest(path) for path in sorted(files)])


def digest_of(facts: object) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _code_files(stage: Stage) -> Iterator[Path]:
    engine = find_spec(stage.engine)
    assert engine is not None and engine.origin is not None
    for module in sorted(Path(engine.origin).parent.glob("*.py")):
        owner = next((other for other in STAGES if module.stem.startswith(other.name)), stage)
        if owner == stage:  # its own modules, and those that all of the engine's jobs share
            yield module
    yield from _core_files((*stage.code, "workfolder/schemas.py"))


def _core_files(parts: Iterable[str]) -> Iterator[Path]:
    files = (path for part in parts for path in files_in(Path(scor_core.__file__).parent / part))
    return (path for path in files if "__pycache__" not in path.parts)


def _user_digest(run: Run, stage: Stage) -> str | None:
    if not run.has_user_files:
        return run.request.user_files.get(stage.name)
    files = [(path.name, file_digest(path)) for path in _user_files(run, stage)]
    return digest_of(files) if files else None


def _user_files(run: Run, stage: Stage) -> Iterator[Path]:
    """The sources, for the first stage, and whatever files the stage's settings name."""
    if not stage.after:
        from scor_core.sources.files import source_files

        yield from (file for source in source_files(run.request.sources) for file in files_in(source))
    for name in stage.settings:
        section = attrgetter(name)(run.settings)
        for field, value in section if isinstance(section, BaseModel) else ():
            if isinstance(value, Path):
                yield from files_in(value)
            elif field.endswith("_model") and value and Path(value).is_dir():  # a folder, and not a hub's name
                yield from files_in(Path(value))


def files_in(path: Path) -> list[Path]:
    """A file, or a folder's files in order."""
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def file_digest(path: Path) -> str:
    """A digest of a file's bytes."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ScorError(f"{path} cannot be read: {error.strerror}.") from None
