"""The snapshots stage: the graph as it stood at each cutoff (Definition 2)."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from scor_core.graph import CHANNELS, EVENT_TOKENS, HALF_LIFE_DAYS
from spark_jobs.job import SparkJob, main
from spark_jobs.pairs import commoner_partners, cooccurrences, known
from spark_jobs.updates import by_cutoff

_UNIT = 2**32
"""Decayed counts are summed as integers, since a sum of floats depends on the order of its terms."""


def paper_concepts(mentions: DataFrame, aliases: DataFrame, windows: DataFrame) -> DataFrame:
    """Each paper up to a window's end, with its concepts in order, read through the aliases of the window's cutoff."""
    return (
        _until_window_end(mentions.join(aliases.hint("shuffle_hash"), "form", "inner"), windows)
        .groupBy("cutoff", "paper_id", "known_from")
        .agg(F.sort_array(F.collect_set("concept_id")).alias("concept_ids"))
    )


def paper_relations(evidence: DataFrame, aliases: DataFrame, windows: DataFrame) -> DataFrame:
    """Each paper's distinct relations between two concepts, up to a window's end. `combines` has head < tail."""
    heads = aliases.select("cutoff", F.col("form").alias("head"), F.col("concept_id").alias("a"))
    tails = aliases.select("cutoff", F.col("form").alias("tail"), F.col("concept_id").alias("b"))
    by_id = evidence.join(heads, "head", "inner").join(tails, ["cutoff", "tail"], "inner").where("a != b")
    swap = (F.col("type") == "combines") & (F.col("a") > F.col("b"))
    return (
        _until_window_end(by_id, windows)
        .withColumn("head", F.when(swap, F.col("b")).otherwise(F.col("a")))
        .withColumn("tail", F.when(swap, F.col("a")).otherwise(F.col("b")))
        .groupBy("cutoff", "paper_id", "known_from", "head", "tail", "type")
        .agg(F.bool_or("trusted").alias("trusted"))
    )


def cooccurrence_edges(paper_concepts: DataFrame, partitions: int) -> DataFrame:
    """One row per pair that a paper had named by the cutoff, with its papers counted plainly and with decay."""
    # Lists are shuffled, and become pairs afterwards. A pair goes with its rarer concept, so a hub's pairs spread out.
    # Left to choose, Spark would merge partitions by the lists' size, and their pairs would outgrow a core's cache.
    partners = commoner_partners(known(paper_concepts)).repartition(partitions, "cutoff", "v")
    return (
        cooccurrences(_with_decay(partners))
        .groupBy("cutoff", "v", "u")
        .agg(F.count("*").alias("weight"), _decayed_count().alias("decayed"), *_first_and_last_seen())
    )


def relation_edges(paper_relations: DataFrame) -> DataFrame:
    """One row per trusted, typed, directed relation known by the cutoff."""
    return (
        known(paper_relations.where("trusted"))
        .groupBy("cutoff", "head", "tail", "type")
        .agg(F.count("*").alias("weight"), *_first_and_last_seen())
    )


def activity(paper_concepts: DataFrame) -> DataFrame:
    """One row per concept, with its papers counted with decay."""
    return (
        _with_decay(known(paper_concepts))
        .withColumn("concept_id", F.explode("concept_ids"))
        .groupBy("cutoff", "concept_id")
        .agg(_decayed_count().alias("activity"), *_first_and_last_seen())
    )


def recent_events(paper_concepts: DataFrame, paper_relations: DataFrame) -> DataFrame:
    """Each concept's latest papers (channel 0) and its latest trusted relations, each ranked from 0, newest first.

    `support` is the number of pairs that the event gave the concept.
    """
    papers = known(paper_concepts).select(
        "cutoff",
        "known_from",
        F.explode("concept_ids").alias("concept_id"),
        F.lit(0).alias("channel"),
        (F.size("concept_ids") - 1).alias("support"),
    )
    ends = F.array(*(F.struct(F.col(end).alias("concept_id"), _channel(at)) for at, end in enumerate(("head", "tail"))))
    relations = known(paper_relations.where("trusted")).select(
        "cutoff", "known_from", F.inline(ends), F.lit(1).alias("support")
    )
    newest_first = Window.partitionBy("cutoff", "concept_id", F.col("channel") == 0).orderBy(
        F.desc("known_from"), "channel", "support"
    )
    ranked = papers.unionByName(relations).withColumn("rank", F.row_number().over(newest_first))
    return ranked.where(F.col("rank") <= EVENT_TOKENS).withColumn("rank", F.col("rank") - 1)


def _until_window_end(rows: DataFrame, windows: DataFrame) -> DataFrame:
    return rows.join(windows, "cutoff", "inner").where(F.col("known_from") <= F.col("window_end"))


def _with_decay(rows: DataFrame) -> DataFrame:
    return rows.withColumn("decay", F.ceil(F.pow(0.5, F.datediff("cutoff", "known_from") / HALF_LIFE_DAYS) * _UNIT))


def _decayed_count() -> Column:
    return F.sum("decay") / _UNIT


def _first_and_last_seen() -> tuple[Column, Column]:
    return F.min("known_from").alias("first_seen"), F.max("known_from").alias("last_seen")


def _channel(end: int) -> Column:
    by_type = F.create_map(*(F.lit(item) for name, channels in CHANNELS.items() for item in (name, channels[end])))
    return by_type[F.col("type")].alias("channel")


@by_cutoff(with_window=True)
def run(job: SparkJob) -> None:
    aliases, windows = job.read("aliases"), job.window_frame()
    job.write("paper_concepts", paper_concepts(job.read("mentions"), aliases, windows))
    job.write("paper_relations", paper_relations(job.read("relation_evidence"), aliases, windows))
    concepts, relations = job.read("paper_concepts").repartition(job.partitions), job.read("paper_relations")
    job.write("cooccurrence_edges", cooccurrence_edges(concepts, job.partitions))
    job.write("relation_edges", relation_edges(relations))
    job.write("activity", activity(concepts))
    job.write("events", recent_events(concepts, relations))
    for what, source, kept, lack in (
        ("paper", "papers", "paper_concepts", "with no concept"),
        ("relation", "relation_evidence", "paper_relations", "that repeats another or lacks two concepts"),
    ):
        in_time = job.read(source).where(F.col("known_from") <= job.cutoffs.live).count()
        job.dropped(f"{what} known after the live cutoff", job.run.tables.rows(source) - in_time)
        job.dropped(f"{what} {lack} at the live cutoff", in_time - job.run.tables.rows(kept, job.cutoffs.live))


if __name__ == "__main__":
    main("snapshots")
