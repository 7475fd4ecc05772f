"""How far a work folder's latest request has come."""

from typing import Any

from scor_core.engines.progress import PROGRESS_FILE, Progress
from scor_core.errors import ScorError
from scor_core.fitness import corpus_warnings
from scor_core.harvest.state import Harvest, harvests
from scor_core.stages import stages_for
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import is_busy
from scor_core.workfolder.records import last_record, pending_stages
from scor_core.workfolder.run import Request, Run


def stage_states(location: str) -> list[dict[str, Any]]:
    """For each stage: done, running, stale (it would run again) or pending, with what its last run recorded."""
    work = WorkFolder.open(location)
    states = [_harvest_state(name, harvest) for name, harvest in harvests(work).items()]
    if states and not work.read("request.json", Request):
        return states
    run = Run.stored_in(work)
    stages = stages_for(run.settings)
    try:
        outdated = pending_stages(run, stages)
    except ScorError:  # the sources have gone, or allow no cutoffs; the records still say what was done
        outdated = []
    progress = work.read(PROGRESS_FILE, Progress) if is_busy(work) else None
    for stage in stages:
        record = last_record(work, stage.name)
        state = "pending" if record is None else "stale" if stage in outdated else "done"
        if progress and progress.stage == stage.name and state != "done":
            state = "running"
        facts = record.model_dump(exclude={"fingerprint", "cutoffs", "versions"}) if record else {}
        if stage.name == "ingest" and state == "done":
            facts["warnings"] = corpus_warnings(run)
        states.append({"stage": stage.name, "state": state, **facts})
    return states


def _harvest_state(name: str, harvest: Harvest) -> dict[str, Any]:
    dropped = {"sent again; the first copy stays": harvest.repeats, "counted, but not sent": harvest.unsent}
    return {
        "stage": name,
        "state": "unfinished" if harvest.listing else "done",
        "rows": {"records": harvest.records},
        "dropped": {reason: count for reason, count in dropped.items() if count},
        "notes": {"last listed": str(harvest.listed)} if harvest.listed else {},
    }
