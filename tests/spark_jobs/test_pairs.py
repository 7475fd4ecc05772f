from datetime import date

from spark_jobs import pairs
from tests.frames import assert_rows

CUTOFF, NEXT_DAY = date(2020, 1, 1), date(2020, 1, 2)


def test_cooccurrences_lists_each_pair_of_each_paper(spark):
    rows = [(CUTOFF, CUTOFF, ids) for ids in ([1, 4, 7], [1, 4], [9])]
    papers = spark.createDataFrame(rows, "cutoff date, known_from date, concept_ids array<int>")
    assert_rows(pairs.cooccurrences(pairs.commoner_partners(papers)), [(1, 4), (1, 7), (4, 7), (1, 4)], "u int, v int")


def test_unordered_puts_the_smaller_id_first(spark):
    relations = spark.createDataFrame([(5, 2), (1, 3)], "head int, tail int")
    assert_rows(pairs.unordered(relations), [(2, 5), (1, 3)], "u int, v int")


def test_the_cutoff_day_is_known_and_the_next_is_in_the_window(spark):
    rows = spark.createDataFrame([(CUTOFF, CUTOFF), (CUTOFF, NEXT_DAY)], "cutoff date, known_from date")
    assert_rows(pairs.known(rows), [(CUTOFF,)], "known_from date")
    assert_rows(pairs.in_window(rows), [(NEXT_DAY,)], "known_from date")
