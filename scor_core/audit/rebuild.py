"""Promise 1, tried: the Spark stages are run again on the records that were known by a cutoff, and compared."""

import json
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

import pyarrow.compute as pc

from scor_core.audit.checks import RECOUNTED
from scor_core.audit.findings import Finding, differences
from scor_core.config.sources import Columns, SourceSettings
from scor_core.cutoffs import Cutoffs
from scor_core.engines.launcher import run_request
from scor_core.engines.progress import Progress
from scor_core.errors import ScorError
from scor_core.sources.files import source_files
from scor_core.sources.records import read_records
from scor_core.stages import stages_until
from scor_core.stores import replacing
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import pending_stages
from scor_core.workfolder.run import Request, Run
from scor_core.workfolder.tables import Tables

LAST_STAGE = "candidates"
TRUNCATED_CORPUS = "truncated.jsonl"
_BY_PAPER = ("papers", "mentions", "relation_evidence")
_INTO_THE_WINDOW = ("paper_concepts", "paper_relations")


def check_rebuildable(run: Run, cutoff: date) -> None:
    """Raises unless a rebuild would differ from the run in nothing but the later papers."""
    if cutoff not in run.cutoffs.past:
        raise ScorError(
            f"{cutoff} is not a past cutoff of this run. Give one of {', '.join(map(str, run.cutoffs.past))}."
        )
    if run.settings.llm.model:
        raise ScorError("A rebuild would put this run's questions to its LLM teacher again. Audit without --rebuild.")
    if stale := pending_stages(run, stages_until(LAST_STAGE, run.settings)):
        raise ScorError(
            f"The sources or the code of the {stale[0].name} stage have changed since the run, so a rebuild would "
            "differ for that reason. Bring the folder up to date with scor run, or audit without --rebuild."
        )


def rebuild(run: Run, cutoff: date, location: Path, watch: Callable[[Progress], None]) -> Tables:
    """A run with the same cutoffs and settings. Duplicates go into it too, so their matching is tried as well."""
    work = WorkFolder.create(location)
    corpus, earlier = work.root / TRUNCATED_CORPUS, work.read("request.json", Request)
    if earlier and earlier.sources != [str(corpus)]:
        raise ScorError(f"{location} holds another run, which the rebuild would replace. Give --keep a new folder.")
    watch(Progress(stage="truncate"))
    with replacing(corpus) as draft, draft.open("w", encoding="utf-8") as file:
        for record in (one for path in source_files(run.request.sources) for one in read_records(path, run.settings)):
            if not record.rejected and record.known_from and record.known_from <= cutoff:
                fields = {
                    name: getattr(record, name) for name in ("id", "title", "abstract", "date", "doi", "full_text")
                }
                print(json.dumps(fields | {"text_date": record.known_from}, default=str), file=file)
    plain = {"cutoffs": run.cutoffs.all, "columns": Columns(), "sources": SourceSettings()}
    here = {"spark": run.settings.spark.model_copy(update={"master": None})}  # no cluster sees this folder
    settings = run.settings.model_copy(update=plain | here)
    run_request(work, Request(sources=[str(corpus)], settings=settings, until=LAST_STAGE), watch)
    return Tables(work)


def compare(stored: Tables, rebuilt: Tables, cutoffs: Cutoffs, until: date) -> Iterator[Finding]:
    """Whether all that was known by a cutoff is the same without the later papers, there and at the earlier ones."""
    known = pc.field("known_from") <= until
    for name in _BY_PAPER:
        yield Finding(f"rebuilt {name}", None, differences(*(one.read(name, where=known) for one in (stored, rebuilt))))
    for cutoff in (cutoff for cutoff in cutoffs.past if cutoff <= until):
        labelled = ("bench", "ambiguous_pairs") * (cutoffs.window_end(cutoff) <= until)
        for name in ("aliases", *RECOUNTED, *labelled, *["candidates"] * (cutoff == cutoffs.test)):
            where = known if name in _INTO_THE_WINDOW else None
            both = (one.read(name, cutoff, where=where) for one in (stored, rebuilt))
            yield Finding(f"rebuilt {name}", cutoff, differences(*both))
