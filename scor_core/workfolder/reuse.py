"""Digests of single papers and single cutoffs, by which an update tells what it can keep of a stage's last results."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import pyarrow.parquet as pq

from scor_core import stores
from scor_core.stages import Stage, stages_for
from scor_core.workfolder.records import StageRecord, digest_of, last_record, recipe, table_version
from scor_core.workfolder.run import Run

LEDGER = "ledger.parquet"
"""Among the files of a stage that works paper by paper: paper_id, known_from, and the digest of what it read."""


def reusable_record(run: Run, stage: Stage) -> StageRecord | None:
    """The stage's last record, if the table versions that it names are still there."""
    record = last_record(run.work, stage.name)
    if record is None or set(record.versions) != set(stage.tables):
        return None
    return record if all(table_version(run.work, name) >= at for name, at in record.versions.items()) else None


def cutoff_digests(run: Run, stage: Stage, cutoffs: Sequence[date], *, with_window: bool) -> dict[date, str]:
    """For each cutoff, RECIPES-PAPERS: the digests of how the stage's rows there are made, and of what.

    By promise 1 a later paper cannot change them, unless the stage reads the window that follows the cutoff.
    """
    lineage = sorted(set(_lineage(run, stage)), key=lambda one: one.name)
    recipes = [recipe(run, one) for one in lineage]
    ledgers = [_ledger(run, one) for one in lineage if not one.per_cutoff]

    def digest(cutoff: date) -> str:
        end, is_test = cutoff, False
        if with_window:
            end = run.cutoffs.window_end(cutoff) if cutoff in run.cutoffs.past else date.max
            is_test = (cutoff,) == run.cutoffs.past[-1:]
        known = (np.sort(digests[days <= np.datetime64(end)]) for days, digests in ledgers)
        papers = [hashlib.sha256(digests.tobytes()).hexdigest() for digests in known]
        return f"{digest_of([recipes, str(cutoff), str(end), is_test])}-{digest_of(papers)}"

    return {cutoff: digest(cutoff) for cutoff in cutoffs}


def revised_cutoffs(record: StageRecord | None, now: dict[date, str]) -> list[date]:
    """The cutoffs whose rows are made as they were for the record, but of other papers."""
    before = record.cutoffs if record else {}
    differing = (cutoff for cutoff in now if before.get(cutoff, now[cutoff]) != now[cutoff])
    return [cutoff for cutoff in differing if before[cutoff].split("-")[0] == now[cutoff].split("-")[0]]


def data_digest(run: Run, stages: Sequence[str], cutoff: date) -> str:
    """A digest of what these finished Spark stages hold for a cutoff. While it stays the same, so do their rows."""
    records = {name: last_record(run.work, name) for name in stages}
    return digest_of({name: record and record.cutoffs.get(cutoff) for name, record in records.items()})


def _lineage(run: Run, stage: Stage) -> Iterator[Stage]:
    """The stage and its inputs, back to those that work paper by paper. Their ledgers stand for all that is earlier."""
    yield stage
    if stage.per_cutoff:
        for earlier in stages_for(run.settings):
            if earlier.name in stage.after and earlier.after:
                yield from _lineage(run, earlier)


def _ledger(run: Run, stage: Stage) -> tuple[np.ndarray, np.ndarray]:
    record = last_record(run.work, stage.name)
    assert record is not None
    ledger = stores.fetch(run.work.files(stage.name, record.fingerprint) / LEDGER)
    rows = pq.read_table(ledger, columns=["known_from", "digest"])
    return rows["known_from"].to_numpy(), rows["digest"].to_numpy()
