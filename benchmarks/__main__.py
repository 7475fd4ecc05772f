"""Runs the speed suites, each in a process of its own, and writes their figures to benchmarks/results.json."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import measured
from scor_core.query.results import Results

ALONE = ("models", "aggregation", "sampling")
WITH_RUNS = ("starting", "spark_growth", "growth")
ON_A_RUN = ("search", "queries", "api", "report", "jobs")
RESULTS = Path(__file__).with_name("results.json")


def arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(ALONE + WITH_RUNS + ON_A_RUN))
    parser.add_argument("--papers", metavar="SOURCE", help="real papers, for growth")
    parser.add_argument("--runs", metavar="DIR", type=Path, help="a new folder, in which to keep the suites' own runs")
    about = f"a finished run, for {', '.join(ON_A_RUN)}. It may be repeated. Unset: the two that growth makes"
    parser.add_argument("--work", metavar="DIR", action="append", help=about)
    asked = parser.parse_args()
    grows = asked.papers and (not asked.suites or "growth" in asked.suites)
    # search needs the paper's pool, which growth's runs do not have.
    inputs = dict.fromkeys(ON_A_RUN, asked.work or grows) | {"growth": asked.papers, "search": asked.work}
    possible = [suite for suite in ALONE + WITH_RUNS + ON_A_RUN if inputs.get(suite, True)]
    if unfit := set(asked.suites) - set(possible):
        parser.error(f"{', '.join(unfit)}: not a suite, or one that needs --papers or --work")
    asked.suites = [suite for suite in possible if suite in (asked.suites or possible)]
    return asked


def calls(asked: Namespace, runs: Path) -> Iterator[tuple[str, int | None, tuple]]:
    """Each suite, with the papers of the run that it is given, and its arguments."""
    for suite in asked.suites:
        if suite in ON_A_RUN:
            for work in asked.work or [str(runs / "growth" / size) for size in ("tenth", "all")]:
                yield suite, Results.open(work).manifest.papers, (work,)
        elif suite in WITH_RUNS:
            (runs / suite).mkdir(parents=True)
            yield suite, None, (runs / suite, *[asked.papers] * (suite == "growth"))
        else:
            yield suite, None, ()


def main() -> None:
    asked = arguments()
    with TemporaryDirectory() as temporary:
        for suite, papers, inputs in calls(asked, asked.runs or Path(temporary)):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                rows = [row | {"papers": papers} for row in process.submit(measured, suite, *inputs).result()]
            print(f"{suite}{f', on {papers:,} papers' if papers else ''}: {rows[0]['peak_memory_mb']:,} MB")
            for row in rows:
                print("  {name}: {ratio} (target {target}, met: {met}); {measured}".format_map(row), flush=True)
            results = json.loads(RESULTS.read_text()) if RESULTS.exists() else []
            results = [row for row in results if (row["suite"], row["papers"]) != (suite, papers)] + rows
            RESULTS.write_text(json.dumps(sorted(results, key=lambda row: row["suite"]), indent=1) + "\n")


if __name__ == "__main__":
    main()
