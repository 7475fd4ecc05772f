"""The bench stage: labelled rows of T0, T1 and T2 for every finished window (Definition 1)."""

from collections.abc import Mapping
from datetime import date
from functools import reduce

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from scor_core.features.loading import concept_activity
from scor_core.graph import CLASS_OF_TYPE
from scor_core.sampling.blocks import PairSpace
from scor_core.sampling.draws import Fact, draw_block
from scor_core.workfolder.records import last_record
from scor_core.workfolder.reuse import revised_cutoffs
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs.batches import arrow_schema, with_cutoff
from spark_jobs.job import SparkJob, main
from spark_jobs.pairs import commoner_partners, cooccurrences, in_window, unordered
from spark_jobs.updates import by_cutoff

PAIR = ["cutoff", "u", "v"]


def first_relations(paper_relations: DataFrame) -> DataFrame:
    """One row per pair whose first trusted relation is in the window, with that day's T2 label and direction.

    Either is null where that day's relations disagree on it, and `combines` has no direction.
    """
    classes = F.create_map(*(F.lit(item) for entry in CLASS_OF_TYPE.items() for item in entry))
    u_is_head = F.when(F.col("type") != "combines", F.col("u") == F.col("head"))
    days = (
        unordered(paper_relations.where("trusted"))
        .groupBy(*PAIR, "known_from")
        .agg(_unanimous(classes[F.col("type")]).alias("label"), _unanimous(u_is_head).alias("u_is_head"))
    )
    firsts = days.groupBy(PAIR).agg(F.min(F.struct("known_from", "label", "u_is_head")).alias("first"))
    return in_window(firsts.select(*PAIR, "first.*")).drop("known_from")


def ambiguous_pairs(paper_relations: DataFrame) -> DataFrame:
    """The pairs that leave T1: they have evidence in the window, and nothing trusted then or before."""
    relations = unordered(paper_relations)
    return in_window(relations).join(relations.where("trusted"), PAIR, "left_anti").select(PAIR).distinct()


def pair_facts(edges: DataFrame, paper_concepts: DataFrame, paper_relations: DataFrame) -> DataFrame:
    """Rows (cutoff, u, v, fact) for everything that has happened to a pair by its window's end. Rows may repeat."""
    relation_fact = (
        F.when(F.col("known_from") <= F.col("cutoff"), F.when(F.col("trusted"), Fact.RELATED.value))
        .when(F.col("trusted"), Fact.RELATES.value)
        .otherwise(Fact.AMBIGUOUS.value)
    )
    sources = (
        (edges, F.lit(Fact.COOCCURRED.value)),
        (cooccurrences(commoner_partners(in_window(paper_concepts))), F.lit(Fact.COOCCURS.value)),
        (unordered(paper_relations).where(relation_fact.isNotNull()), relation_fact),
    )
    return reduce(DataFrame.unionByName, (rows.select(*PAIR, fact.alias("fact")) for rows, fact in sources))


def sampled_rows(
    facts: DataFrame, spaces: Mapping[date, PairSpace], negatives: Mapping[date, int], seed: int
) -> DataFrame:
    """T0's and T1's rows at the cutoffs of `spaces`. Each block is drawn by one task, seeded by its own id."""
    spark, schema = facts.sparkSession, arrow_schema(SCHEMAS["bench"])
    plans = {cutoff: (space, space.rates(negatives[cutoff])) for cutoff, space in spaces.items()}
    shared = spark.sparkContext.broadcast(plans)

    def draw(key: tuple, listed: pa.Table) -> pa.Table:
        cutoff, first, second = (part.as_py() for part in key)
        space, rates = shared.value[cutoff]
        u, v, fact = (column.to_numpy() for column in listed.drop_null().select(["u", "v", "fact"]).columns)
        rng = np.random.default_rng([seed, cutoff.toordinal(), first, second])
        return with_cutoff(
            draw_block(space.block(first, second), rates[first, second], u, v, fact, rng), cutoff, schema
        )

    every_block = [(cutoff, *bands) for cutoff, (_, rates) in plans.items() for bands in rates]
    blocks = spark.createDataFrame(every_block, "cutoff date, first int, second int")
    listed = _with_bands(facts, _concept_bands(spark, spaces)).unionByName(blocks, allowMissingColumns=True)
    return listed.groupBy("cutoff", "first", "second").applyInArrow(draw, SCHEMAS["bench"])


def type_rows(first_relations: DataFrame) -> DataFrame:
    """T2's rows: a census of the first relations that have one type."""
    constants = {"task": F.lit("T2"), "inclusion_probability": F.lit(1.0), "cooccurs": F.lit(True)}
    return first_relations.dropna(subset="label").withColumns(constants)


def _unanimous(value: Column) -> Column:
    return F.when(F.min(value) == F.max(value), F.min(value))


def _concept_bands(spark: SparkSession, spaces: Mapping[date, PairSpace]) -> DataFrame:
    bands = [(cutoff, band, ids.tolist()) for cutoff, space in spaces.items() for band, ids in enumerate(space.members)]
    frame = spark.createDataFrame(bands, "cutoff date, band int, ids array<int>")
    return frame.select("cutoff", "band", F.explode("ids").alias("id"))


def _with_bands(facts: DataFrame, bands: DataFrame) -> DataFrame:
    for end in ("u", "v"):
        renamed = bands.withColumnsRenamed({"id": end, "band": f"band_{end}"})
        facts = facts.join(F.broadcast(renamed), ["cutoff", end], "inner")
    both = ("band_u", "band_v")
    return facts.select(*PAIR, "fact", F.least(*both).alias("first"), F.greatest(*both).alias("second"))


@by_cutoff(lambda cutoffs: cutoffs.past, with_window=True)
def run(job: SparkJob) -> None:
    if revised := revised_cutoffs(last_record(job.run.work, job.stage.name), job.cutoff_digests):
        end = job.cutoffs.window_end(revised[0])
        job.notes["past"] = f"papers known by {end} were added, changed or removed"
        job.announce(f"The backtest changes from the cutoff {revised[0]} on: {job.notes['past']}.")
    due, sizes = job.due, job.settings.bench
    edges, concepts, relations = map(job.read, ("cooccurrence_edges", "paper_concepts", "paper_relations"))
    spaces = {cutoff: PairSpace.banded(concept_activity(job.run.tables, cutoff)) for cutoff in due}
    negatives = {day: sizes.test_negatives if day == job.cutoffs.test else sizes.training_negatives for day in due}
    sampled = sampled_rows(pair_facts(edges, concepts, relations), spaces, negatives, job.settings.seed)
    job.write("bench", sampled.unionByName(type_rows(first_relations(relations)), allowMissingColumns=True))
    job.write("ambiguous_pairs", ambiguous_pairs(relations))
    job.dropped("pair with only ambiguous evidence, out of T1", job.run.tables.rows("ambiguous_pairs"))
    conflicts = first_relations(job.read_all("paper_relations")).where("label is null")
    job.dropped("pair with conflicting first-day types, out of T2", conflicts.count())


if __name__ == "__main__":
    main("bench")
