"""Runs the speed suites, each in a process of its own, and writes their figures to benchmarks/results.json.

python -m benchmarks [SUITE...] [--work DIR]
"""

import json
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.figures import measured

GENERATED, ON_A_RUN = ("models", "aggregation", "sampling"), ("search", "queries")
RESULTS = Path(__file__).with_name("results.json")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(GENERATED + ON_A_RUN))
    parser.add_argument("--work", metavar="DIR", help=f"a finished run, for {' and '.join(ON_A_RUN)}")
    asked = parser.parse_args()
    possible = GENERATED + ON_A_RUN * bool(asked.work)
    if unfit := set(asked.suites) - set(possible):
        parser.error(f"{', '.join(unfit)}: not a suite, or one that needs --work")
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else []
    for suite in asked.suites or possible:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows = process.submit(measured, suite, *[asked.work] * (suite in ON_A_RUN)).result()
        for row in rows:
            print("{name}: {ratio} (target {target}, met: {met}); {measured}; {peak_memory_mb:,} MB".format_map(row))
        results = [row for row in results if row["suite"] != suite] + rows
        RESULTS.write_text(json.dumps(sorted(results, key=lambda row: row["suite"]), indent=1) + "\n")


if __name__ == "__main__":
    main()
