"""The identities stage: from forms to the concepts of each cutoff, and the forms that stand for them."""

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from scor_core.config.identities import IdentitySettings
from scor_core.identities.corrections import read_forbidden_merges, read_thesaurus
from scor_core.identities.screen import RARE_BELOW, recognisable
from spark_jobs.identities_acronyms import (
    acronym_families,
    expansions,
    keyed_definitions,
    resolved_acronyms,
    spelled_out_phrases,
)
from spark_jobs.identities_corrections import with_thesaurus, without_forbidden_merges
from spark_jobs.identities_forms import KEY, form_usage, keyed_forms
from spark_jobs.identities_links import (
    blocks,
    components,
    guarded_groups,
    links_without_acronyms,
    merged_keys,
    variant_links,
)
from spark_jobs.job import SparkJob, main
from spark_jobs.session import pinned
from spark_jobs.updates import by_cutoff


def headed_forms(
    mentions: DataFrame, definitions: DataFrame, cutoffs: DataFrame, settings: IdentitySettings
) -> DataFrame:
    """`form_usage`, with the `head` that the forms of one concept share. A blocked acronym has none."""
    # Each pinned frame is read several times, and keeps the plans short enough to optimise quickly.
    forms, defined = pinned(keyed_forms(mentions)), pinned(keyed_definitions(definitions))
    usage = form_usage(forms, cutoffs)
    acronyms = pinned(resolved_acronyms(acronym_families(defined, cutoffs), usage, settings.acronym_agreement))
    meanings = pinned(expansions(acronyms, spelled_out_phrases(forms, acronyms)))
    variants = variant_links(blocks(forms, defined), cutoffs, settings.verifier_threshold)
    links = pinned(links_without_acronyms(variants, meanings))
    merged = pinned(merged_keys(guarded_groups(components(links), links, usage), meanings))
    headed = usage.join(F.broadcast(merged.withColumn("merged", F.lit(True))), KEY, "left")
    return headed.withColumn("head", F.when(F.col("merged"), F.col("head")).otherwise(F.col("key"))).drop("merged")


def corrected_forms(forms: DataFrame, settings: IdentitySettings) -> DataFrame:
    """The forms after the user's corrections, with any `chosen_name`. A forbidden merge overrules the thesaurus."""
    forms = forms.withColumn("chosen_name", F.lit(None).cast("string"))
    if settings.thesaurus:
        forms = with_thesaurus(forms, read_thesaurus(settings.thesaurus))
    if settings.forbidden_merges:
        forms = without_forbidden_merges(forms, read_forbidden_merges(settings.forbidden_merges))
    return forms


def gathered_concepts(forms: DataFrame, min_papers: int) -> DataFrame:
    """One row per cutoff and concept with enough papers, with its `forms` and whether the user has `chosen` it."""
    concept, uses = ["cutoff", "head"], F.size("paper_ids")
    # Most forms are used once. Leaving them out first is much cheaper than gathering their papers.
    counted = forms.dropna(subset="head").withColumn("uses", F.sum(uses).over(Window.partitionBy(concept)))
    gathered = (
        counted.where(F.col("uses") >= min_papers)
        .groupBy(concept)
        .agg(
            F.coalesce(F.min("chosen_name"), F.min(F.struct(-uses, "form"))["form"]).alias("name"),
            F.size(F.array_distinct(F.flatten(F.collect_list("paper_ids")))).alias("papers"),
            F.sort_array(F.collect_list("form")).alias("forms"),
            F.min("chosen_name").isNotNull().alias("chosen"),
        )
    )
    return gathered.where(F.col("papers") >= min_papers)


def screened_concepts(concepts: DataFrame, threshold: float) -> DataFrame:
    """The concepts, less the rare ones whose names do not read as terms."""

    def chance(names: pa.Array) -> pa.Array:
        return pa.array(recognisable(names.to_pylist()))

    is_rare = (F.col("papers") < RARE_BELOW) & ~F.col("chosen")
    names = concepts.where(is_rare).select("name").distinct()
    chance_of_name = F.arrow_udf(chance, "double")("name")  # type: ignore[call-overload]
    vague = names.where(chance_of_name < threshold).withColumn("vague", F.lit(True))
    return concepts.join(vague, "name", "left").where(~is_rare | F.col("vague").isNull()).drop("vague")


def numbered_concepts(concepts: DataFrame) -> DataFrame:
    """The concepts with their ids, which run by papers, most first, then by name."""
    rank = F.row_number().over(Window.partitionBy("cutoff").orderBy(F.desc("papers"), "name", "head"))
    return concepts.select("cutoff", (rank - 1).alias("concept_id"), "name", "papers", "forms")


def dropped_forms(forms: DataFrame, aliases: DataFrame) -> DataFrame:
    """The `count` of forms without an alias row, for each `reason`."""
    reason = (
        F.when(F.col("chosen_name") == "", "form dropped by the thesaurus")
        .when(F.col("head").isNull(), "acronym with several meanings")
        .otherwise("form in too few papers")
    )
    return forms.join(aliases, ["cutoff", "form"], "left_anti").groupBy(reason.alias("reason")).count()


@by_cutoff()
def run(job: SparkJob) -> None:
    settings = job.settings.identities
    headed = headed_forms(job.read("mentions"), job.read("definitions"), job.cutoff_frame(), settings)
    forms = corrected_forms(headed, settings)
    gathered = pinned(gathered_concepts(forms, settings.min_papers))
    numbered = pinned(numbered_concepts(screened_concepts(gathered, settings.screen_threshold)))
    concepts = numbered.where(F.col("concept_id") < settings.max_concepts) if settings.max_concepts else numbered
    aliases = concepts.select("cutoff", F.explode("forms").alias("form"), "concept_id")
    job.write("concepts", concepts)
    job.write("aliases", aliases)
    live = F.col("cutoff") == job.cutoffs.live
    unscreened = gathered.where(live).select("cutoff", F.explode("forms").alias("form"))
    for reason, count in dropped_forms(forms.where(live), unscreened).collect():
        job.dropped(reason, count)
    screened = numbered.where(live).select(F.explode("forms")).count()
    job.dropped("rare form that does not read as a term", unscreened.count() - screened)
    job.dropped("form of a concept beyond max_concepts", screened - job.run.tables.rows("aliases", job.cutoffs.live))


if __name__ == "__main__":
    main("identities")
