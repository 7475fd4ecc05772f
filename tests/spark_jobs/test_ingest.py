import json
import random
from collections import Counter
from datetime import date
from types import SimpleNamespace

import pytest

from scor_core.config import Settings
from scor_core.errors import ScorError
from scor_core.workfolder.folder import WorkFolder
from spark_jobs import ingest
from tests.frames import assert_rows

COLUMNS = "position int, paper_id string, known_from date, keys array<string>, rejected string"
REJECTED = "source string, position int, reason string"


def records(spark, rows):
    frame = spark.createDataFrame(rows, COLUMNS)
    return frame.selectExpr("*", "'f' as source", "known_from as date", "'' as content")


def save(path, *papers):
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    return path


@pytest.fixture
def sample(spark):
    rows = [
        (1, "bridge", date(2022, 1, 1), ["id:a", "title:b"], None),
        (2, "a", date(2020, 1, 1), ["id:a"], None),
        (3, "b", date(2021, 1, 1), ["id:b", "title:b"], None),
        (4, "c", date(2021, 1, 1), ["id:c", "title:b"], None),
        (5, None, None, None, "no date"),
    ]
    return records(spark, rows)


def test_a_later_record_that_matches_two_papers_removes_neither(sample):
    assert_rows(ingest.duplicates(sample), [("f", 1, "duplicate id or DOI"), ("f", 4, "duplicate title")], REJECTED)


def test_unusable(sample):
    assert_rows(ingest.unusable(sample), [("f", 5, "no date")], REJECTED)


def test_kept(spark, sample):
    repeats = spark.createDataFrame([("f", 1, "duplicate"), ("g", 2, "duplicate")], REJECTED)
    assert_rows(ingest.kept(sample, repeats).select("paper_id"), [("a",), ("b",), ("c",)], "paper_id string")


def test_duplicates_match_a_pass_through_time(spark):
    draw = random.Random(0)
    rows = [
        (n, f"{n:03}", date(2020, 1, draw.randint(1, 9)), [f"id:{key}" for key in draw.sample(range(150), 2)], None)
        for n in range(100)
    ]
    seen, repeated = set(), []
    for position, _, _, keys, _ in sorted(rows, key=lambda row: (row[2], row[1])):
        if seen.intersection(keys):
            repeated.append((position,))
        seen.update(keys)
    assert_rows(ingest.duplicates(records(spark, rows).repartition(3)).select("position"), repeated, "position int")


def test_workers_that_share_a_file_read_each_record_once(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "BYTES_A_SHARE", 10)
    path = save(tmp_path / "a.jsonl", *({"id": n, "abstract": "Moss.", "date": 2020} for n in range(5)))
    found = ingest.source_records(spark, [path], Settings(), WorkFolder(path.parent)).select("position", "paper_id")
    assert_rows(found, [(n + 1, str(n)) for n in range(5)], "position bigint, paper_id string")


def job_for(spark, folder):
    tables, drops = {}, Counter()
    return SimpleNamespace(
        spark=spark,
        run=SimpleNamespace(work=WorkFolder(folder)),
        settings=Settings(),
        sources=[str(folder)],
        report=lambda step: None,
        write=tables.__setitem__,
        dropped=drops.__setitem__,
        tables=tables,
        drops=drops,
    )


def test_a_preprint_and_its_article_count_once_and_every_record_is_accounted_for(spark, tmp_path):
    (tmp_path / "articles.csv").write_text("title,abstract,year\nMoss Cools Flat Roofs.,Later words.,2020\nFerns,,2020")
    preprint = {"id": "p", "title": "Moss cools flat roofs", "abstract": "First words.", "date": "2020-03-02"}
    other = {"id": "q", "abstract": "Lichen.", "date": "2020-03-02", "full_text": {"not": "text"}}
    save(tmp_path / "preprints.jsonl", preprint | {"full_text": "Body."}, other)
    job = job_for(spark, tmp_path)

    ingest.run(job)

    texts = "paper_id string, text string"
    papers, full_texts = job.tables["papers"], job.tables["full_texts"]
    assert_rows(papers.selectExpr("paper_id", "abstract as text"), [("p", "First words."), ("q", "Lichen.")], texts)
    assert_rows(full_texts.selectExpr("paper_id", "full_text as text"), [("p", "Body.")], texts)
    rejected = [(1, "duplicate title"), (2, "no abstract")]
    assert_rows(job.tables["rejected"].drop("source"), rejected, "position bigint, reason string")
    assert job.drops == {"duplicate title": 1, "no abstract": 1, "full text is not text": 1}


def test_nothing_is_written_when_most_records_are_rejected(spark, tmp_path):
    (tmp_path / "papers.csv").write_text("abstract,year\nMoss.,2020\nFerns.,\nLichen.,")
    job = job_for(spark, tmp_path)
    with pytest.raises(ScorError, match="2 of 3 records"):
        ingest.run(job)
    assert not job.tables


def test_numbers_in_several_files(spark):
    rows = [("a", "1", "Moss"), ("b", "1", "Ferns"), ("a", "2", "Lichen"), ("b", "2", "lichen."), ("a", "3", "Algae")]
    frame = spark.createDataFrame(rows, "source string, paper_id string, title string").selectExpr("*", "'' abstract")
    assert_rows(ingest.numbers_in_several_files(frame), [("1", True), ("2", False)], "paper_id string, differ boolean")


def test_files_that_each_number_their_rows_lose_no_paper(spark, tmp_path):
    for name in ("Moss", "Ferns"):
        (tmp_path / f"{name}.csv").write_text(f"id,abstract,year\n1,{name} grow.,2020\n2,{name} spread.,2020")
    job = job_for(spark, tmp_path)
    with pytest.raises(ScorError, match="row numbers"):
        ingest.run(job)
    job.settings = Settings(sources={"own_ids": False})
    ingest.run(job)
    assert job.tables["papers"].count() == 4
