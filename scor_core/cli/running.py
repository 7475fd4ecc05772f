"""The commands that run the pipeline."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scor_core.cli.evaluating import evaluate
from scor_core.cli.forecasting import forecast
from scor_core.cli.housekeeping import status
from scor_core.cli.options import AsJson, Overrides, Profile, Sources, Work
from scor_core.cli.output import say
from scor_core.errors import ScorError
from scor_core.stages import STAGES, stage_named

if TYPE_CHECKING:
    from scor_core.config import Settings

Until = Annotated[str, Option(metavar="STAGE", help=f"The last stage to run: {', '.join(s.name for s in STAGES)}.")]


def run(
    sources: Sources,
    work: Annotated[
        str | None, Option(metavar="DIR", help="The work folder: a path, or s3://BUCKET/PATH. A profile may name it.")
    ] = None,
    profile: Profile = None,
    overrides: Overrides = None,
    until: Until = STAGES[-1].name,
    reuse_model: Annotated[
        bool, Option("--reuse-model", help="Forecast from new papers with the live model as it is, without a refit.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run the pipeline, from papers to forecasts. Finished stages are skipped."""
    from scor_core.config.loading import load_settings

    settings = load_settings(profile, [*(overrides or []), *["reuse_model=true"] * reuse_model])
    if not (work := work or settings.work):
        raise ScorError("Name the work folder with --work DIR.")
    _run(sources, work, settings, until)
    status(work, as_json)
    if until == STAGES[-1].name:
        say(f"Next: scor forecast --work {work}, and scor evaluate --work {work}", aside=True)


def demo(work: Work = "scor-demo", overrides: Overrides = None, as_json: AsJson = False) -> None:
    """Run the pipeline on a generated sample corpus, and print its forecasts and backtest."""
    from scor_core.config.loading import load_settings
    from scor_core.sample_corpus import write_sample_corpus
    from scor_core.stores import location_of, replacing, save
    from scor_core.workfolder.folder import WorkFolder
    from scor_core.workfolder.run import Request

    folder = WorkFolder.create(work)
    corpus, earlier = folder.root / "generated-sample.jsonl", folder.read("request.json", Request)
    if earlier and [Path(source).name for source in earlier.sources] != [corpus.name]:
        raise ScorError(f"{work} holds a run on other papers, which the demo would replace. Choose another --work.")
    with replacing(corpus) as draft:
        write_sample_corpus(draft)
    save(corpus)
    say("This corpus is generated. Its papers are not real, so its forecasts only show how scor works.", aside=as_json)
    _run([location_of(corpus)], work, load_settings(None, overrides or []), STAGES[-1].name, warn=False)
    forecast(work, top=10, as_json=as_json)
    say(aside=as_json)
    evaluate(work, as_json=as_json)


def _run(sources: list[str], work: str, settings: "Settings", until: str, *, warn: bool = True) -> None:
    """Checks everything that can be checked before the work folder is touched, and then runs."""
    from scor_core.cli.progress import EarlyWarnings, StageBars
    from scor_core.engines.launcher import run_request
    from scor_core.harvest.download import harvest, service_for
    from scor_core.sources.files import source_files
    from scor_core.sources.records import check_sources
    from scor_core.stores import location_of, path_of
    from scor_core.workfolder.fitted import reusable_live_model
    from scor_core.workfolder.folder import WorkFolder
    from scor_core.workfolder.run import Request, Run

    last = stage_named(until)
    if settings.reuse_model:
        reusable_live_model(Run(WorkFolder.open(work), Request(sources=[], settings=settings)))
    services = {source: service for source in sources if (service := service_for(source, settings.harvest))}
    if files := [source for source in sources if source not in services]:
        check_sources(source_files(files), settings)
    folder, paths = WorkFolder.create(work), set(map(path_of, files))
    with StageBars() as bars:
        paths |= {harvest(service, folder, settings.harvest, bars) for service in services.values()}
        request = Request(sources=sorted(map(location_of, paths)), settings=settings, until=last.name)
        ran = run_request(folder, request, EarlyWarnings(Run(folder, request), bars) if warn else bars)
    if not ran:
        say("Every stage is up to date, so all were skipped.", aside=True)
