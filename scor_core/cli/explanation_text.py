"""An explanation, as a terminal shows it."""

from collections.abc import Iterable
from typing import Any

from scor_core.cli.forecast_tables import CAUTION, print_heading
from scor_core.cli.output import print_table, say
from scor_core.graph import TYPE_CLASSES
from scor_core.query.explanation import Explanation
from scor_core.query.outlook import WITHOUT_TYPES, Outlook
from scor_core.query.wording import percent, times

BARS = "▁▂▃▄▅▆▇█"


def print_explanation(outlook: Outlook, found: Explanation) -> None:
    row = found.forecast
    say(f"{row['concept_a']} + {row['concept_b']}", style="bold")
    print_heading(outlook, "a first relation" if outlook.has_types else "co-occurrence")
    say()
    if row["note"]:
        say(f"{row['note']} Only first relations are forecast.")
    else:
        _print_chances(outlook, found)
        if outlook.is_past:
            outcome = row.get("outcome_relation", "a paper named both")
            _section(f"It came true: {outcome}" if row["came_true"] else "It did not come true")
            _print_papers(found.outcome_papers.to_pylist())
    _print_trends(outlook, found)
    together = row["papers_together"]
    _section(f"Papers that name both: {len(found.papers)} of {together:,}" if together else "No paper names both")
    _print_papers(found.papers.to_pylist())
    _print_bridges(found)
    say()
    say(CAUTION, style="dim")


def _print_chances(outlook: Outlook, found: Explanation) -> None:
    row, record = found.forecast, found.track_record
    say(f"{percent(row['p_cooccur']):>7}  a paper names both")
    lift = times(row["p_relation"] / row["p_popularity"])
    say(f"{percent(row['p_relation']):>7}  a paper relates them, which is {lift} what popularity alone predicts")
    if outlook.has_types:
        types = ", ".join(f"{name.replace('_', ' ')} {row[f'p_{name}']:.0%}" for name in TYPE_CLASSES)
        say(f"Given a relation: {types}.")
        head, chance = max((row["p_a_is_head"], "a"), (1 - row["p_a_is_head"], "b"))[::-1]
        say(f"If one uses, replaces or contradicts the other, it is {row[f'concept_{head}']} that does: {chance:.0%}.")
    else:
        say(WITHOUT_TYPES)
    say(f"It ranks {row['rank']:,} by chance, before folding." if row["rank"] else "It is not among the stored best.")
    if row["folded"]:
        say(f"The default lists leave it out: {row['folded']}.")
    if record:
        cutoffs = outlook.results.cutoffs
        say(
            f"Of the forecasts between {percent(record.low)} and {percent(record.high)} at {cutoffs.test}, "
            f"{percent(record.rate)} came true ({record.came_true:,} of about {record.pairs:,})."
        )


def _print_trends(outlook: Outlook, found: Explanation) -> None:
    months, rows = outlook.results.cutoffs.horizon_months, found.trends.to_pylist()
    series = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    _section(f"Papers in the {months} months to")
    headings = ["", "share", *(f"{row['period_end']:%Y-%m}" for row in series[0][-4:])]
    cells = ([one[0]["concept"], _sparkline(one), *(f"{row['papers']:,}" for row in one[-4:])] for one in series)
    print_table(headings, cells, left=2)


def _sparkline(rows: list[dict[str, Any]]) -> str:
    highest = max(row["share"] for row in rows) or 1
    return "".join(BARS[round(row["share"] / highest * (len(BARS) - 1))] for row in rows)


def _print_bridges(found: Explanation) -> None:
    _section("Concepts that bridge them" if len(found.bridges) else "No concept bridges them")
    papers = found.bridge_papers.to_pylist()
    for row in found.bridges.to_pylist():
        sides = (f"{row[f'papers_with_{end}']:,} with {row[f'concept_{end}']}" for end in "ab")
        say(f"  {row['bridge']} (papers: {', '.join(sides)})", style="cyan")
        _print_papers((paper for paper in papers if paper["concept_b"] == row["bridge"]), indent="    ")


def _print_papers(papers: Iterable[dict[str, Any]], indent: str = "  ") -> None:
    for paper in papers:
        say(f"{indent}{paper['title']} ({paper['known_from']}) {paper['link'] or paper['paper_id']}")
        stated = "[{head} | {type} | {tail}] ".format_map(paper) if paper["type"] else ""
        say(f"{indent}  {stated}“{paper['quote']}”", style="dim")


def _section(title: str) -> None:
    say()
    say(title, style="bold")
