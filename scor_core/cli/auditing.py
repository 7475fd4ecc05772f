"""The command that checks a run for leaks."""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scor_core.cli.options import AsJson, Work
from scor_core.cli.output import print_json, print_table, say
from scor_core.errors import ScorError

if TYPE_CHECKING:
    from scor_core.audit.findings import Finding
    from scor_core.query.results import Results
    from scor_core.workfolder.run import Run


def audit(
    work: Work,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Also run Spark on the papers known by a cutoff, and compare.")
    ] = False,
    cutoff: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="DATE", help="The one to rebuild. Unset: the test cutoff."),
    ] = None,
    keep: Annotated[Path | None, Option(metavar="DIR", help="Rebuild in this folder, and leave it there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check that nothing in a snapshot postdates it, and that labels, weights and the hierarchy hold."""
    from scor_core.audit import checks
    from scor_core.audit.rebuild import check_rebuildable
    from scor_core.cli.progress import StageBars
    from scor_core.engines.progress import Progress
    from scor_core.query.results import Results
    from scor_core.workfolder.manifest import settled_run

    if (cutoff or keep) and not rebuild:
        raise ScorError("--cutoff and --keep say how to rebuild. Add --rebuild, or leave them out.")
    results, findings = Results.open(work), []
    run, until = settled_run(results.work), cutoff.date() if cutoff else results.cutoffs.test
    if rebuild:
        check_rebuildable(run, until)
    with StageBars() as bars:
        for finding in checks.audit(results.tables, results.cutoffs, run.settings):
            bars(Progress(stage=f"audit {finding.cutoff or 'corpus'}", step=finding.check))
            findings.append(finding)
    if rebuild:
        findings += _rebuilt_findings(results, run, until, keep)
    (_print_rows if as_json else _print_grid)(findings)
    if failed := sum(finding.verdict.failures > 0 for finding in findings):
        raise ScorError(f"{failed} of {len(findings)} checks failed, so this run's figures cannot be trusted.")
    say(f"All {len(findings)} checks passed.", aside=as_json)


def _rebuilt_findings(results: "Results", run: "Run", until: date, keep: Path | None) -> Iterator["Finding"]:
    from tempfile import TemporaryDirectory

    from scor_core.audit.rebuild import compare, rebuild
    from scor_core.cli.progress import StageBars

    with TemporaryDirectory(prefix="scor-audit-") as temporary, StageBars() as bars:
        yield from compare(results.tables, rebuild(run, until, keep or Path(temporary), bars), results.cutoffs, until)


def _print_rows(findings: list["Finding"]) -> None:
    print_json(
        {"check": check, "cutoff": cutoff, "passed": not verdict.failures, **verdict._asdict()}
        for check, cutoff, verdict in findings
    )


def _print_grid(findings: list["Finding"]) -> None:
    """The rows that each check went through, at each cutoff."""
    cells = {
        (check, cutoff): f"{verdict.failures:,} FAILED" if verdict.failures else f"{verdict.checked:,} ok"
        for check, cutoff, verdict in findings
    }
    checks, cutoffs = (dict.fromkeys(part) for part in zip(*cells, strict=True))
    rows = ([check, *(cells.get((check, cutoff), "") for cutoff in cutoffs)] for check in checks)
    print_table(["check", *(str(cutoff or "corpus") for cutoff in cutoffs)], rows)
    for check, cutoff, verdict in findings:
        if verdict.failures:
            say(f"{check}, {cutoff or 'corpus'}: {verdict.example}", style="red")
