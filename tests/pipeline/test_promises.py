"""Promises 1, 3, 5, 6 and 8, on whole runs."""

import csv
import ipaddress
import json
import re
import shutil
import signal

import numpy as np
import pytest

from scor_core.config.loading import load_settings
from scor_core.features.loading import load_snapshot
from scor_core.scoring.export import export_scorer
from scor_core.scoring.scorer import Scorer
from scor_core.stages import STAGES
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.reuse import data_digest
from scor_core.workfolder.run import Run
from scor_core.workfolder.tables import Tables
from tests.pipeline.faults import Running
from tests.pipeline.runs import (
    CUTOFFS,
    LIVE,
    SMALL,
    TEST,
    assert_same,
    corpus,
    printed,
    save,
    scor,
    settings,
    table,
)

SNAPSHOT = ("aliases", "concepts", "concept_vectors", "cooccurrence_edges", "relation_edges", "activity", "events")
SPARK_STAGES = [stage.name for stage in STAGES if stage.engine == "spark_jobs"]
PINNED = (*settings(f"cutoffs={','.join(map(str, CUTOFFS))}"), "--until", "candidates")


def assert_same_scores(whole, work, cutoff):
    """Scores the whole run's forecasts again, with its weights and the other folder's snapshot."""
    snapshot, rows = load_snapshot(Tables(WorkFolder.open(work)), cutoff), table(whole.work, "forecasts", [cutoff])
    weights, folder = next(whole.work.glob(f"files/train-*/{cutoff}")), work.with_name("scorer")
    export_scorer(folder, weights, snapshot, load_settings(None, SMALL))
    again = Scorer(folder).forecasts(rows.u.to_numpy(), rows.v.to_numpy()).to_pandas()
    np.testing.assert_allclose(again, rows[again.columns], atol=1e-5)


@pytest.fixture(scope="module")
def rebuilt(whole, tmp_path_factory):
    """The audit's run on the papers that were known by the test cutoff, and its findings."""
    work = tmp_path_factory.mktemp("truncated") / "work"
    return work, printed("audit", "--work", whole.work, "--rebuild", "--keep", work)


@pytest.fixture
def truncated(rebuilt):
    return rebuilt[0]


def test_the_future_cannot_reach_the_past(whole, rebuilt):
    work, findings = rebuilt
    past = [paper for paper in corpus() if max(paper["date"], paper.get("text_date", "")) <= str(TEST)]
    assert sorted(table(work, "papers").paper_id) == sorted(paper["id"] for paper in past)
    same = {(row["check"], row["cutoff"]) for row in findings if row["passed"] and row["checked"]}
    compared = {**dict.fromkeys(SNAPSHOT, CUTOFFS[:-1]), "candidates": [TEST], "bench": CUTOFFS[:-2]}
    assert same >= {(f"rebuilt {name}", str(cutoff)) for name, cutoffs in compared.items() for cutoff in cutoffs}
    assert_same_scores(whole, work, TEST)


def test_an_update_computes_only_what_changed_and_gives_the_tables_of_a_fresh_run(whole, truncated, tmp_path):
    work = shutil.copytree(truncated, tmp_path / "work")
    result = scor("run", whole.source, "--work", work, *PINNED, "--json")
    updated, fresh = (
        {row["stage"]: row for row in rows if row["stage"] in SPARK_STAGES}
        for rows in (map(json.loads, result.stdout.splitlines()), printed("status", "--work", whole.work))
    )
    for name in SPARK_STAGES:
        assert (updated[name]["rows"], updated[name]["dropped"]) == (fresh[name]["rows"], fresh[name]["dropped"])
        for written in (written for written, rows in fresh[name]["rows"].items() if rows):
            assert_same(whole.work, work, written)

    old, new = (len(table(folder, "papers")) for folder in (truncated, work))
    assert {name: row["notes"].get("update") for name, row in updated.items() if name != "ingest"} == {
        **dict.fromkeys(("extract", "relations", "embed"), f"read {new - old:,} new or changed papers, kept {old:,}"),
        **dict.fromkeys(("identities", "vectors", "candidates"), f"computed {LIVE}, kept the other cutoffs"),
        "snapshots": f"computed {TEST}, {LIVE}, kept the other cutoffs",
        "bench": f"computed {TEST}, kept the other cutoffs",
    }
    assert f"The backtest changes from the cutoff {TEST} on" in result.stderr
    before, after, afresh = (
        [data_digest(Run.stored_in(WorkFolder.open(folder)), ("vectors", "bench"), cutoff) for cutoff in CUTOFFS]
        for folder in (truncated, work, whole.work)
    )
    assert after == afresh
    assert [cutoff for cutoff, *digests in zip(CUTOFFS, before, after, strict=True) if len(set(digests)) > 1] == [
        TEST,
        LIVE,
    ]


def test_the_planted_future_does_change_the_live_cutoff(whole):
    """Without this, the test above could pass because nothing was there to leak."""
    forms, names = (
        {c: set(table(whole.work, name, [c])[column]) for c in (TEST, LIVE)}
        for name, column in (("aliases", "form"), ("concepts", "name"))
    )
    assert "optical flow" in forms[LIVE] - forms[TEST]
    assert "GAN" in forms[TEST] - forms[LIVE]
    assert "colour constancy" in names[TEST] - names[LIVE]


def test_a_relation_is_never_likelier_than_a_cooccurrence(whole):
    rows = table(whole.work, "forecasts")
    assert set(rows.cutoff) == {TEST, LIVE}
    assert ((rows.p_relation > 0) & (rows.p_relation <= rows.p_cooccur) & (rows.p_cooccur <= 1)).all()
    np.testing.assert_allclose(rows.p_uses + rows.p_combines + rows.p_replaces_or_contradicts, 1)


def test_the_same_papers_give_the_same_tables_however_the_run_goes(whole, tmp_path, monkeypatch):
    """Another file order and format, partition count and time zone, and a kill on the way."""
    papers, folder, work = list(np.random.default_rng(0).permutation(corpus())), tmp_path / "papers", tmp_path / "work"
    folder.mkdir()
    save(folder / "z.jsonl", papers[:600])
    with (folder / "a.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["date", "text_date", "abstract", "title", "id"])
        writer.writeheader()
        writer.writerows(papers[600:])
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    command = ("run", folder, "--work", work, *settings("spark.partitions=5"), "--until", "candidates")

    with Running(*command) as run:
        run.wait_until((work / "stages" / "extract.json").exists)
        assert "Another run" in scor(*command, fails=True).stderr
        assert run.survivors_of(signal.SIGKILL) == []
    extracted = (work / "stages" / "extract.json").read_text()
    scor(*command)
    assert (work / "stages" / "extract.json").read_text() == extracted
    assert [row["state"] for row in printed("status", "--work", work)][-4:] == ["done", "pending", "pending", "pending"]
    for name in ("papers", "mentions", "relation_evidence", *SNAPSHOT, "bench", "candidates"):
        assert_same(whole.work, work, name)
    assert_same_scores(whole, work, LIVE)


def test_a_local_run_neither_calls_out_nor_lets_anyone_in(whole):
    if not whole.sockets:
        pytest.skip("recording sockets needs strace, and a network namespace")
    calls = re.findall(r'(connect|bind|sendto)\(.*?inet_(?:addr\(|pton\(AF_INET6, )"(.+?)"', whole.sockets.read_text())
    assert {"connect", "bind"} <= {call for call, _ in calls}
    addresses = {(call, ipaddress.ip_address(address.removeprefix("::ffff:"))) for call, address in calls}
    assert {(call, address) for call, address in addresses if not address.is_loopback} == set()
