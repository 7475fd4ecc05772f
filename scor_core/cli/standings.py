"""The earlier live forecasts' standing, below the backtest."""

from itertools import groupby

from scor_core.cli.output import print_json, print_table, say
from scor_core.query.results import Results
from scor_core.query.standings import Standing, issued_standings
from scor_core.query.wording import percent


def print_standings(results: Results, as_json: bool) -> None:
    """Prints nothing until papers have arrived after an issue's cutoff."""
    standings = list(issued_standings(results.tables))
    if as_json:
        print_json(map(_as_metric, standings))
        return
    for (issue, cutoff, end, passed), rows in groupby(standings, key=lambda standing: standing[:4]):
        say()
        say(f"Issue {issue}, forecast at {cutoff}: {percent(passed)} of its window, to {end}, has passed", style="bold")
        headings = ["list", "top", "related", "share", "95% interval", "expected by now", "co-occurred", "left out"]
        print_table(headings, map(_cells, rows))
    if standings:
        say("Pairs are left out if their only evidence is doubtful, or if they prove to be old relations.", style="dim")


def _as_metric(standing: Standing) -> dict[str, object]:
    """With the keys that the backtest's rows have."""
    about = {"view": "issued", "task": "T1", "model": f"issued-{standing.ranking}-list"}
    metric = {"metric": f"precision_at_{standing.top}", "value": standing.related / standing.top}
    return about | metric | standing._asdict()


def _cells(one: Standing) -> list[str]:
    spread = "" if one.low is None or one.high is None else f"{percent(one.low)} to {percent(one.high)}"
    found = [f"{one.related:,}", percent(one.related / one.top), spread]
    return [one.ranking, f"{one.top:,}", *found, f"{one.expected:,.1f}", f"{one.cooccurred:,}", f"{one.left_out:,}"]
