"""Transforms on pairs of concepts that several jobs use."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def commoner_partners(paper_concepts: DataFrame) -> DataFrame:
    """One row per paper and concept v, with the paper's concepts `us` that have smaller ids."""
    concepts = paper_concepts.select("*", F.posexplode("concept_ids").alias("at", "v")).where("at > 0")
    return concepts.select("cutoff", "known_from", "v", F.slice("concept_ids", 1, "at").alias("us"))


def cooccurrences(commoner_partners: DataFrame) -> DataFrame:
    """One row per paper and pair (u < v) of its concepts."""
    return commoner_partners.withColumn("u", F.explode("us")).drop("us")


def unordered(relations: DataFrame) -> DataFrame:
    """The relations, each with its pair (u < v)."""
    return relations.withColumns({"u": F.least("head", "tail"), "v": F.greatest("head", "tail")})


def known(rows: DataFrame) -> DataFrame:
    """The rows that were known by their cutoff."""
    return rows.where(F.col("known_from") <= F.col("cutoff"))


def in_window(rows: DataFrame) -> DataFrame:
    """Of rows that reach to their window's end, those after the cutoff."""
    return rows.where(F.col("known_from") > F.col("cutoff"))
