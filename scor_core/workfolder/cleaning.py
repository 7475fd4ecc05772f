"""Deleting what a work folder's earlier runs, and its killed ones, have left behind."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scor_core import stores
from scor_core.stages import STAGES
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import locked
from scor_core.workfolder.manifest import Manifest
from scor_core.workfolder.records import StageRecord, last_record, table_version
from scor_core.workfolder.tables import LOG, Tables


def clean(work: WorkFolder, *, dry_run: bool = False) -> Counter[str]:
    """The bytes that were freed in each table or folder. What is published stays, as does what a run would keep."""
    freed: Counter[str] = Counter()
    with locked(work):
        for path, size in [*_spare_files(work)]:
            top, below, *_ = path.relative_to(work.root).parts
            freed[f"{top}/{below}" if top == "tables" else top] += size
            if not dry_run:
                stores.remove(path)
    return freed


def _spare_files(work: WorkFolder) -> Iterator[tuple[Path, int]]:
    manifest = work.read("manifest.json", Manifest)
    records = {stage.name: record for stage in STAGES if (record := last_record(work, stage.name))}
    for name in (name for stage in STAGES for name in stage.tables):
        versions = [state.versions.get(name, -1) for state in (manifest, *records.values()) if state]
        # Delta's own vacuum commits new versions, which would make every stage look unfinished.
        standing = {version for version in (*versions, table_version(work, name)) if version >= 0}
        used = {path for version in standing for path in Tables(work, {name: version}).paths(name)}
        kept = used | {path.with_name(f".{path.name}.crc") for path in used}
        for path, facts in stores.files(table := work.table(name)).items():
            if path not in kept and table / LOG not in path.parents:
                yield path, facts.size
    for folder in (work.scratch, work.parcels, *_earlier_folders(work, manifest, records)):
        yield from ((path, facts.size) for path, facts in stores.files(folder).items())


def _earlier_folders(work: WorkFolder, manifest: Manifest | None, records: dict[str, StageRecord]) -> set[Path]:
    """The stages' folders from before the published run. A later one may hold an unfinished run's checkpoints."""
    fingerprints = {name: record.fingerprint for name, record in records.items()}
    if not manifest or fingerprints != manifest.fingerprints:
        return set()
    published = stores.facts_of(work.root / "manifest.json").mtime_ns
    others = set(stores.entries(work.root / "files")) - {work.files(*entry) for entry in fingerprints.items()}
    return {one for one in others if all(facts.mtime_ns < published for facts in stores.files(one).values())}
