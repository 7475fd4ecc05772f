from datetime import date, timedelta

import pytest
from pyspark.sql import functions as F

from scor_core.graph import EVENT_TOKENS
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs import snapshots
from tests.frames import assert_rows

CUTOFF, END = date(2022, 1, 1), date(2023, 1, 1)
YEAR_AGO, TOO_LATE = date(2021, 1, 1), date(2023, 1, 2)
PAPERS = [(CUTOFF, "old", YEAR_AGO, [0, 1, 2]), (CUTOFF, "new", CUTOFF, [0, 1]), (CUTOFF, "next", END, [1, 2])]
RELATIONS = [
    (CUTOFF, "old", YEAR_AGO, 1, 0, "uses", True),
    (CUTOFF, "new", CUTOFF, 1, 0, "uses", True),
    (CUTOFF, "old", YEAR_AGO, 0, 2, "combines", False),
    (CUTOFF, "next", END, 1, 2, "replaces", True),
]


@pytest.fixture(scope="module")
def table(spark):
    return lambda name, rows: spark.createDataFrame(rows, SCHEMAS[name])


@pytest.fixture(scope="module")
def aliases_and_windows(spark, table):
    aliases = table("aliases", [(CUTOFF, "b", 1), (CUTOFF, "a", 0), (CUTOFF, "A", 0)])
    return aliases, spark.createDataFrame([(CUTOFF, END)], "cutoff date, window_end date")


def test_papers_are_read_through_the_cutoffs_aliases_up_to_the_windows_end(table, aliases_and_windows):
    forms = {("p", CUTOFF): ["b", "A", "a"], ("q", END): ["b", "coined later"], ("r", TOO_LATE): ["a"]}
    mentions = table("mentions", [(*paper, form) for paper, named in forms.items() for form in named])
    expected = [(CUTOFF, "p", CUTOFF, [0, 1]), (CUTOFF, "q", END, [1])]
    assert_rows(snapshots.paper_concepts(mentions, *aliases_and_windows), expected, SCHEMAS["paper_concepts"])


def test_a_papers_relations_are_merged_by_concept(table, aliases_and_windows):
    stated = [
        ("b", "a", "uses", False),
        ("b", "A", "uses", True),
        ("b", "a", "combines", False),
        ("a", "A", "uses", True),
        ("a", "rare", "uses", True),
    ]
    rows = [("p", CUTOFF, head, tail, type, "", 0.9, "", trusted) for head, tail, type, trusted in stated]
    evidence = table("relation_evidence", [*rows, ("r", TOO_LATE, "a", "b", "uses", "", 0.9, "", True)])
    expected = [(CUTOFF, "p", CUTOFF, 1, 0, "uses", True), (CUTOFF, "p", CUTOFF, 0, 1, "combines", False)]
    assert_rows(snapshots.paper_relations(evidence, *aliases_and_windows), expected, SCHEMAS["paper_relations"])


def test_cooccurrence_edges_count_papers_and_halve_them_every_year(table):
    assert_rows(
        snapshots.cooccurrence_edges(table("paper_concepts", PAPERS), 2),
        [(0, 1, 2, 1.5, YEAR_AGO, CUTOFF), (0, 2, 1, 0.5, YEAR_AGO, YEAR_AGO), (1, 2, 1, 0.5, YEAR_AGO, YEAR_AGO)],
        "u int, v int, weight long, decayed double, first_seen date, last_seen date",
    )


def test_relation_edges_hold_what_was_trusted_by_the_cutoff(table):
    assert_rows(
        snapshots.relation_edges(table("paper_relations", RELATIONS)),
        [(1, 0, "uses", 2, YEAR_AGO, CUTOFF)],
        "head int, tail int, type string, weight long, first_seen date, last_seen date",
    )


def test_activity_halves_papers_every_year(table):
    activity = snapshots.activity(table("paper_concepts", PAPERS))
    assert_rows(activity, [(0, 1.5), (1, 1.5), (2, 0.5)], "concept_id int, activity double")


def test_events_rank_papers_and_relations_apart(table):
    events = snapshots.recent_events(table("paper_concepts", PAPERS), table("paper_relations", RELATIONS))
    papers = [(0, CUTOFF, 0, 1), (1, YEAR_AGO, 0, 2)]
    expected = [(concept, *event) for concept in (0, 1) for event in papers] + [(2, 0, YEAR_AGO, 0, 2)]
    expected += [(1, 0, CUTOFF, 1, 1), (1, 1, YEAR_AGO, 1, 1), (0, 0, CUTOFF, 2, 1), (0, 1, YEAR_AGO, 2, 1)]
    assert_rows(events, expected, "concept_id int, rank int, known_from date, channel int, support int")


def test_only_the_latest_events_are_kept(table):
    papers = table("paper_concepts", [(CUTOFF, str(age), CUTOFF - timedelta(age), [0]) for age in range(30)])
    expected = [(age, CUTOFF - timedelta(age)) for age in range(EVENT_TOKENS)]
    assert_rows(snapshots.recent_events(papers, table("paper_relations", [])), expected, "rank int, known_from date")


def test_a_hubs_pairs_are_shared_among_the_tasks(table):
    papers = table("paper_concepts", [(CUTOFF, str(n), CUTOFF, [0, 200 + n, 5000 + n]) for n in range(2000)])
    sizes = snapshots.cooccurrence_edges(papers, 8).groupBy(F.spark_partition_id()).count().toPandas()["count"]
    assert sizes.sum() == 6000 and sizes.max() < 2.5 * 6000 / 8  # the hub alone has 4,000
