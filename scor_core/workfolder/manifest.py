"""The published state of a work folder. Delta commits one table at a time, so queries read through this."""

from datetime import date

from pydantic import BaseModel

from scor_core import stores
from scor_core.cutoffs import Cutoffs
from scor_core.errors import ScorError
from scor_core.stages import STAGES, stages_for
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import last_record, tables_stand
from scor_core.workfolder.run import Run


class Manifest(BaseModel):
    """manifest.json: the table versions and files of the last complete run."""

    sources: list[str]
    papers: int
    dates: tuple[date, ...]
    horizon_months: int
    versions: dict[str, int]
    fingerprints: dict[str, str]
    packed_concepts: int | None = None
    """Set in a pack, which holds only so many concepts, and only the live cutoff."""

    @property
    def cutoffs(self) -> Cutoffs:
        return Cutoffs(self.dates, self.horizon_months)


def publish(run: Run) -> None:
    """Points queries at the stages' latest results, and deletes the files that neither this nor the last run used."""
    records = {stage.name: record for stage in STAGES if (record := last_record(run.work, stage.name))}
    previous = run.work.read("manifest.json", Manifest)
    manifest = Manifest(
        sources=run.request.sources,
        papers=records["ingest"].rows["papers"],
        dates=run.cutoffs.all,
        horizon_months=run.cutoffs.horizon_months,
        versions={name: version for record in records.values() for name, version in record.versions.items()},
        fingerprints={name: record.fingerprint for name, record in records.items()},
    )
    if manifest == previous:
        return
    run.work.write("manifest.json", manifest)
    # A query that began a moment ago may still be reading the previous run's files.
    kept = {run.work.files(*entry) for state in (manifest, previous) if state for entry in state.fingerprints.items()}
    for folder in set(stores.entries(run.work.root / "files")) - kept:
        stores.remove(folder)


def published(work: WorkFolder) -> Manifest:
    """The last complete run."""
    manifest = work.read("manifest.json", Manifest)
    if manifest is None:
        raise ScorError(f"No run has finished in {work.location}. See how far it got with: scor status")
    return manifest


def settled_run(work: WorkFolder) -> Run:
    """The stored request, provided that no later run has begun to replace the published results."""
    run, fingerprints = Run.stored_in(work), published(work).fingerprints
    for stage in stages_for(run.settings)[:-1]:
        record = last_record(work, stage.name)
        if not record or record.fingerprint != fingerprints.get(stage.name) or not tables_stand(work, record):
            raise ScorError(f"A later run in {work.location} is unfinished. Finish it with scor run, and try again.")
    return run
