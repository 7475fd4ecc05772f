"""Lists of forecasts, as a terminal shows them."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from rich.console import Console

from scor_core.cli.output import print_table, say
from scor_core.graph import TYPE_CLASSES
from scor_core.query.forecasts import Selection
from scor_core.query.outlook import Outlook
from scor_core.query.wording import percent, times

Row = dict[str, Any]

CHARACTERS_A_COLUMN = 11

CAUTION = "New means new in this corpus, and likely means neither novel nor good."


def print_heading(outlook: Outlook, what: str) -> None:
    say(f"{outlook.results.corpus}: {what} after {outlook.cutoff}, by {outlook.window_end}", style="bold")


def print_forecasts(outlook: Outlook, rows: list[Row], selection: Selection | None) -> None:
    """A ranked list; or, with no selection, the user's own pairs."""
    is_t0 = selection is not None and selection.task == "T0"
    of_relations = outlook.has_types and not is_t0
    print_heading(outlook, "first relations" if of_relations else "first " * is_t0 + "co-occurrences")
    if rows:
        columns = _fitted(dict(_columns(outlook, selection or Selection())))
        numbered = [{"rank": number} | row for number, row in enumerate(rows, 1)]
        print_table(list(columns), _cells(numbered, columns), left=4 if "" in columns else 3)
        for row in numbered:
            if row.get("note"):
                say(f"{row['rank']}: {row['note']}")
        if outlook.is_past:
            _print_outcomes(numbered, "p_relation" if of_relations else "p_cooccur")
        for line in _legend(columns):
            say(line, style="dim")
    if selection and len(rows) < selection.top:
        say(f"Only {len(rows):,} pairs qualify." + " --no-fold shows more." * selection.fold)
    elif selection and selection.fold:
        say("Vague concepts, near-synonyms, parents and repeats are folded; --no-fold shows them.", style="dim")
    say(CAUTION, style="dim")


def print_rising(outlook: Outlook, rows: list[Row]) -> None:
    months = outlook.results.cutoffs.horizon_months
    say(f"{outlook.results.corpus}: concepts that rose in the {months} months to {outlook.cutoff}", style="bold")
    cells = (
        [str(row["rank"]), row["concept"], f"{row['papers_before']:,}", f"{row['papers_now']:,}", times(row["growth"])]
        for row in rows
    )
    print_table(["#", "concept", "papers before", "papers now", "growth"], cells, left=2)
    say("Growth is in the share of all papers. It is counted, not forecast.", style="dim")


def _columns(outlook: Outlook, selection: Selection) -> Iterator[tuple[str, Callable[[Row], str]]]:
    has_types = outlook.has_types and selection.task == "T1"
    yield "#", lambda row: str(row["rank"])
    yield "concept", lambda row: row["concept_a"]
    if has_types:
        yield "", _forecast(_arrow)
    yield "partner", lambda row: row["concept_b"]
    if selection.type:
        yield selection.type.split("_")[0], lambda row: percent(row["p_relation"] * row[f"p_{selection.type}"])
    if has_types:
        yield "relate", _forecast(lambda row: percent(row["p_relation"]))
    if selection.rank == "surprise":
        yield "lift", lambda row: times(row["p_relation"] / row["p_popularity"])
    yield "co-occur", _forecast(lambda row: percent(row["p_cooccur"]))
    if has_types:
        yield "types", _forecast(lambda row: "/".join(f"{100 * row[f'p_{name}']:.0f}" for name in TYPE_CLASSES))
    if selection.task == "T1":
        yield "met", lambda row: "" if row["papers_together"] is None else f"{row['papers_together']:,}"
    if outlook.is_past:
        yield "came true", _forecast(lambda row: row["outcome_paper"] or "no")


def _fitted(columns: dict[str, Callable[[Row], str]]) -> dict[str, Callable[[Row], str]]:
    """In a narrow terminal, columns give way so that names are not broken inside words."""
    console = Console()
    for spare in ("co-occur", "met"):
        if console.is_terminal and "relate" in columns and console.width < CHARACTERS_A_COLUMN * len(columns):
            del columns[spare]
    return columns


def _forecast(cell: Callable[[Row], str]) -> Callable[[Row], str]:
    """The cell, or a blank for a pair that has no forecast."""
    return lambda row: "" if row["p_relation"] is None else cell(row)


def _arrow(row: Row) -> str:
    return "→" if row["p_a_is_head"] >= 0.6 else "←" if row["p_a_is_head"] <= 0.4 else "·"


def _cells(rows: list[Row], columns: dict[str, Callable[[Row], str]]) -> Iterator[list[str]]:
    for theme, members in groupby(rows, key=lambda row: row.get("theme")):
        if theme:
            yield from ([], ["", f"[{theme}]"])
        yield from ([cell(row) for cell in columns.values()] for row in members)


def _print_outcomes(rows: list[Row], chance: str) -> None:
    rows = [row for row in rows if row[chance] is not None]
    if not rows:
        return
    came_true, expected = sum(row["came_true"] for row in rows), sum(row[chance] for row in rows)
    say(f"{came_true:,} of these {len(rows):,} came true, where their chances add up to {expected:,.1f}.", style="bold")


def _legend(columns: dict[str, Any]) -> Iterator[str]:
    meanings = {
        "types": "types: uses/combines/replaces or contradicts, given a relation. They add up to 100%.",
        "": "→: at 60% or more, it is the left concept that uses, replaces or contradicts the right.",
        "lift": "lift: the chance over what the two concepts' popularity alone predicts.",
        "met": "met: the papers that already name both. --unmet leaves such pairs out.",
    }
    return (meaning for heading, meaning in meanings.items() if heading in columns)
