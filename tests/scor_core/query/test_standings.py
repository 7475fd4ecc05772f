"""Issues of live forecasts: how they are kept, and how later papers score them."""

import json
from datetime import date
from types import SimpleNamespace

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError

from scor_core.cli.standings import print_standings
from scor_core.cutoffs import Cutoffs
from scor_core.query.standings import issued_standings
from scor_core.workfolder import issues
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.issues import CONCEPTS, FORECASTS, record_issue
from scor_core.workfolder.records import table_version
from scor_core.workfolder.tables import Tables

NEW_YEAR, SPRING = date(2022, 12, 31), date(2023, 3, 14)
FORMS = [["ash", "ashes"], ["birch"], ["cedar"], ["elm"], ["fir"]]
CHANCES = {(0, 1): 0.5, (0, 2): 0.4, (1, 2): 0.3, (0, 3): 0.2, (1, 3): 0.1}


@pytest.fixture
def tables(tmp_path):
    return Tables(WorkFolder.create(tmp_path))


def issue(tables, live=NEW_YEAR, forms=FORMS, chances=CHANCES, horizon=12):
    """Replaces the vocabulary, as a run does, and issues forecasts over it."""
    ids = pa.array(range(len(forms)), pa.int32())
    tables.write(
        "concepts", pa.table({"cutoff": [live] * len(ids), "concept_id": ids, "name": [one[0] for one in forms]})
    )
    aliases = [{"cutoff": live, "concept_id": id, "form": form} for id in range(len(forms)) for form in forms[id]]
    tables.write("aliases", pa.Table.from_pylist(aliases))
    u, v = (pa.array(ends, pa.int32()) for ends in zip(*chances, strict=True))
    rows = {"p_relation": list(chances.values()), "surprise": [-p for p in chances.values()]}
    rows = pa.table({"u": u, "v": v, **rows, "p_uses": pa.nulls(len(u), pa.float64())})
    return record_issue(tables, Cutoffs((live,), horizon), rows)


def arrive(tables, *papers):
    """Each paper is a day, two forms, and whether a relation between them is trusted, or None without one."""
    dated = [{"paper_id": str(at), "known_from": day} for at, (day, *_) in enumerate(papers)]
    both = list(zip(dated, papers, strict=True))
    written = {
        "papers": dated,
        "mentions": [paper | {"form": form} for paper, (_, *forms, _) in both for form in forms],
        "relation_evidence": [
            paper | {"head": head, "tail": tail, "trusted": trusted}
            for paper, (_, head, tail, trusted) in both
            if trusted is not None
        ],
    }
    for name, rows in written.items():
        write_deltalake(tables.work.table(name), pa.Table.from_pylist(rows), mode="overwrite")
    return Tables(tables.work, {name: table_version(tables.work, name) for name in (FORECASTS, CONCEPTS)})


def test_only_other_forecasts_make_another_issue(tables):
    nearly = {pair: chance + 1e-7 for pair, chance in reversed(CHANCES.items())}
    assert [issue(tables), issue(tables), issue(tables, chances=nearly)] == [1, 1, 1]
    assert table_version(tables.work, FORECASTS) == table_version(tables.work, CONCEPTS) == 0
    others = [
        {"chances": CHANCES | {(0, 1): 0.6}},
        {"forms": [["ash"], *FORMS[1:]]},
        {"horizon": 6},
        {"live": SPRING},
        {},
    ]
    assert [issue(tables, **change) for change in others] == [2, 3, 4, 5, 1]
    assert tables.rows(FORECASTS) == 5 * len(CHANCES)
    with pytest.raises(DeltaError, match=r"(?i)append"):
        DeltaTable(tables.work.table(FORECASTS)).delete()


def test_a_kill_between_the_two_commits_loses_and_doubles_nothing(tables, monkeypatch):
    append = issues._append

    def dying(tables, name, *rest):
        if name == FORECASTS:
            raise KeyboardInterrupt
        append(tables, name, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(issues, "_append", dying)
        issue(tables, forms=FORMS[::-1])
    assert issue(tables) == issue(tables)
    assert tables.rows(FORECASTS) == len(CHANCES)
    assert [one.related for one in issued_standings(arrive(tables, (SPRING, "ash", "birch", True)))] == [1, 1]


def test_an_issue_is_scored_by_its_own_forms_in_its_own_window(tables):
    issue(tables)
    issue(tables, live=SPRING, forms=FORMS[::-1])
    papers = [
        (date(2023, 1, 5), "birch", "ashes", True),
        (date(2023, 1, 6), "ash", "birch", False),
        (date(2023, 2, 1), "ash", "cedar", False),
        (NEW_YEAR, "birch", "cedar", True),
        (date(2023, 2, 2), "birch", "cedar", True),
        (SPRING, "ash", "elm", None),
        (SPRING, "oak", "elm", True),
    ]
    likely, surprise = issued_standings(arrive(tables, *papers))
    assert (likely.issue, likely.window_end, likely.window_passed) == (1, date(2023, 12, 31), 0.2)
    assert (likely.top, likely.related, likely.cooccurred, likely.left_out) == (3, 1, 2, 2)
    assert likely.expected == pytest.approx(0.2 * (0.5 + 0.2 + 0.1))
    assert likely.low < 1 / 3 < likely.high and surprise.ranking == "surprise"

    first, _, second, _ = issued_standings(arrive(tables, *papers, (date(2024, 1, 1), "birch", "elm", True)))
    assert (first.window_passed, first.related, first.cooccurred) == (1, 1, 2)
    assert (second.issue, second.related, second.window_passed) == (2, 1, pytest.approx(293 / 366))


def test_the_record_is_printed_once_papers_have_come(tables, capsys):
    issue(tables)
    for day, as_json in ((NEW_YEAR, False), (SPRING, True), (SPRING, False)):
        print_standings(SimpleNamespace(tables=arrive(tables, (day, "ash", "birch", True))), as_json)
    row, _, *shown = capsys.readouterr().out.splitlines()
    assert json.loads(row).items() >= {"view": "issued", "metric": "precision_at_5", "value": 0.2}.items()
    assert "Issue 1, forecast at 2022-12-31: 20.0% of its window, to 2023-12-31, has passed" in shown
