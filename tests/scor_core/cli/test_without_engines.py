import json
import sys

import pytest

from scor_core.cli.app import main
from scor_core.engines.progress import Progress
from scor_core.errors import ScorError

PAPERS = (
    "id,title,abstract,date\n"
    "0704.0010,One,We combine sparse attention (SA) with graph pooling for semantic segmentation.,2020-02\n"
    "b,Two,[No abstract available],2021\n"
)


@pytest.fixture
def scor(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "papers.csv").write_text(PAPERS)

    def call(line):
        monkeypatch.setattr(sys, "argv", ["scor", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or [json.loads(row) for row in capsys.readouterr().out.splitlines()]

    return call


def test_inspect_dates_a_record_or_says_why_not(scor):
    read, rejected = scor("inspect papers.csv --json")
    assert (read["id"], read["known_from"], rejected["rejected"]) == ("0704.0010", "2020-02-29", "no abstract")


def test_extract_gives_concepts_aliases_and_relations(scor):
    found, _ = scor("extract papers.csv --json")
    assert {"sparse attention", "graph pooling"} <= set(found["concepts"])
    assert found["aliases"] == [["SA", "sparse attention"]]
    assert ("graph pooling", "combines", "sparse attention") in [
        (r["head"], r["type"], r["tail"]) for r in found["relations"]
    ]


@pytest.mark.parametrize(("line", "warns"), [("demo --work w", False), ("run papers.csv --work w", True)])
def test_the_demo_does_not_warn_of_its_own_corpus(scor, monkeypatch, capsys, line, warns):
    def run_request(work, request, watch):
        watch(Progress(stage="extract"))
        raise ScorError("stopped")

    monkeypatch.setattr("scor_core.engines.launcher.run_request", run_request)
    monkeypatch.setattr("scor_core.cli.progress.corpus_warnings", lambda run: ["The corpus is small."])
    assert scor(line) == "stopped"
    assert ("Warning" in capsys.readouterr().err) == warns


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("run missing.csv --work w", "no file or folder"),
        ("run papers.csv --work w --until nowhere", "no stage 'nowhere'"),
        ("run papers.csv --work w --set sead=1", "Did you mean seed"),
        ("run papers.csv --work w --config papers.csv", "cannot be read as TOML"),
        ("run papers.csv --work w --set columns.date=Published", "Published"),
        ("run papers.csv --work papers.csv", "cannot be made"),
        ("forecast --work w", "not a work folder"),
    ],
)
def test_bad_input_is_explained_before_anything_is_written(scor, tmp_path, line, complaint):
    assert complaint in scor(line)
    assert [path.name for path in tmp_path.iterdir()] == ["papers.csv"]
