"""The command that writes the report."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scor_core.cli.options import AsJson, Overwrite, Work
from scor_core.cli.output import print_json, say
from scor_core.cli.user_files import drafting


def report(
    work: Work,
    to: Annotated[Path | None, Option(metavar="FILE", help="Write here, and not to DIR/report.html.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write one HTML file that works offline: forecasts with evidence, concepts, the backtest and the corpus."""
    from scor_core import stores
    from scor_core.query.results import Results
    from scor_core.report.page import render, report_facts

    results = Results.open(work).whole()
    path = to or results.work.root / "report.html"
    with drafting(path, overwrite or to is None) as draft:
        say("Gathering the evidence...", aside=True)
        draft.write_text(render(report_facts(results)), encoding="utf-8")
    stores.save(path)
    if as_json:
        print_json([{"path": path, "bytes": path.stat().st_size}])
    else:
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
