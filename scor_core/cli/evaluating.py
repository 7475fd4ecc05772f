"""The command that shows the backtest, and adds models to it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scor_core.catalog import DEFAULT_VIEW, FORECASTER, model_names
from scor_core.cli.options import AsJson
from scor_core.cli.output import print_json, say
from scor_core.errors import ScorError

if TYPE_CHECKING:
    from scor_core.query.results import Results


def evaluate(
    work: Annotated[str | None, Option("--work", metavar="DIR", help="The work folder.")] = None,
    models: Annotated[
        str | None, Option(metavar="NAME,...", help="Train and add these: names, all, or package.module:Class.")
    ] = None,
    seeds: Annotated[str | None, Option(metavar="N,...", help="The seeds to train them with.")] = None,
    view: Annotated[
        str, Option(metavar="NAME", help="stratified or uniform; or a diagnostic: matched, validation or strict.")
    ] = DEFAULT_VIEW,
    against: Annotated[str | None, Option(metavar="NAME", help="Compare every model with this one.")] = None,
    labels: Annotated[str | None, Option(metavar="NAME", help="Evaluate T2 against a reviewed label set.")] = None,
    bench: Annotated[Path | None, Option(metavar="FOLDER", help="An exported benchmark, in place of --work.")] = None,
    scores: Annotated[Path | None, Option(metavar="FILE", help="Your scores for its test pairs.")] = None,
    top: Annotated[Path | None, Option(metavar="FILE", help="Your best pairs of its pool, for P@K.")] = None,
    probabilities: Annotated[bool, Option("--probabilities", help="Your t0 and t1 are probabilities.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the backtest: how each model ranked the test window, which none of them had seen."""
    from scor_core.cli.backtest_tables import print_backtest
    from scor_core.cli.standings import print_standings
    from scor_core.query.results import Results
    from scor_core.review.provenance import label_source

    if bench and scores and not (work or models or seeds or labels or view != DEFAULT_VIEW):
        _show_scores(bench, scores, top, probabilities, against, as_json)
        return
    if work is None or bench or scores or top or probabilities:
        raise ScorError(
            "Give either --work DIR, with any of --models, --seeds, --view and --labels; "
            "or --bench FOLDER --scores FILE, with any of --top and --probabilities."
        )
    results = Results.open(work)
    if labels is not None:
        _show_label_set(results.whole(), labels, as_json)
        return
    if models or seeds or not len(results.backtest(view).rows):
        _add_trials(results.whole(), {"models": models, "seeds": seeds, "views": view})
        results = Results.open(work)
    backtest = results.backtest(view)
    if against and against not in backtest.rows["model"].to_pylist():
        raise ScorError(f"{model_names([against])[0]} is not in this backtest. Add it with --models {against}.")
    end = results.cutoffs.window_end(backtest.cutoff)
    heading = f"Backtest on {results.corpus}: after {backtest.cutoff}, by {end}"
    print_backtest(backtest, heading, label_source(results.tables, backtest.cutoff, end), view, against, as_json)
    if view == DEFAULT_VIEW and not against:
        print_standings(results, as_json)


def _show_scores(
    bench: Path, scores: Path, top: Path | None, probabilities: bool, against: str | None, as_json: bool
) -> None:
    from scor_core.cli.backtest_tables import print_backtest
    from scor_core.exchange.bundle import Bundle
    from scor_core.exchange.judging import judge

    bundle = Bundle.open(bench)
    backtest, index = judge(bundle, scores, top, probabilities), bundle.index
    if against and against not in backtest.models:
        raise ScorError(f"{against} is not in this benchmark, which has: {', '.join(backtest.models)}.")
    heading = f"Benchmark {index.fingerprint} on {index.corpus}: after {backtest.cutoff}, by {bundle.test.window_end}"
    print_backtest(backtest, heading, index.label_source, DEFAULT_VIEW, against, as_json)


def _add_trials(results: "Results", asked: dict[str, str | None]) -> None:
    from scor_core.cli.progress import StageBars
    from scor_core.config.loading import load_settings
    from scor_core.engines.launcher import evaluate_again
    from scor_core.workfolder.run import Run

    stored = Run.stored_in(results.work).settings
    if not asked["models"] and not asked["seeds"]:  # a new view, for the models that are there
        known = results.backtest(DEFAULT_VIEW).models
        asked = asked | {"models": ",".join(known)}
    settings = load_settings(None, [f"evaluate.{key}={value}" for key, value in asked.items() if value], stored)
    views = tuple(dict.fromkeys(stored.evaluate.views + settings.evaluate.views))
    with StageBars() as watch:
        evaluate_again(results.work, settings.evaluate.model_copy(update={"views": views}), watch)


def _show_label_set(results: "Results", name: str, as_json: bool) -> None:
    from scor_core.cli.backtest_tables import print_task
    from scor_core.query.backtest import Figure
    from scor_core.review.label_sets import LabelSet
    from scor_core.review.pairs import type_pairs
    from scor_core.scoring.scorer import Scorer

    test = results.cutoffs.test
    labels, pairs = LabelSet.load(results.work, name, test), type_pairs(results.tables, test)
    scorer, source = Scorer(results.scorer_folder(test)), f"the label set {name} ({labels.summary(pairs)})"
    if not scorer.has_types:
        raise ScorError("This run had too few relations to forecast their types, so there is nothing to evaluate.")
    for subset, count, values in labels.figures(pairs, scorer):
        by_model = {"population": {"pairs": float(count)}, FORECASTER: values}
        if as_json:
            about = {"cutoff": test, "task": "T2", "labels": source, "subset": subset}
            figures = ((model, *figure) for model, found in by_model.items() for figure in found.items())
            print_json(about | {"model": model, "metric": metric, "value": value} for model, metric, value in figures)
        else:
            print_task("T2", {model: {k: Figure(v) for k, v in found.items()} for model, found in by_model.items()})
            say(f"Pairs: {subset}. Labels: {source}.", style="dim")
