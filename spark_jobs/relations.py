"""The relations stage: typed, directed relations between a paper's own forms, each with its evidence."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from scor_core.concepts.reading import Definition, Mention, Reading
from scor_core.config.relations import RelationSettings
from scor_core.llm.overruling import overruled, with_taught_student
from scor_core.relations.evidence import Paper, Relation
from scor_core.relations.extractor import find_relations
from scor_core.stores import fetch
from scor_core.workfolder.parcels import Packed
from scor_core.workfolder.records import file_digest
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs.batches import arrow_schema
from spark_jobs.job import SparkJob, main
from spark_jobs.updates import write_by_paper


def read_papers(papers: DataFrame, readings: DataFrame, full_texts: DataFrame) -> DataFrame:
    """One row per paper, with its abstract, what was found in it, and its full text or null."""
    return readings.join(papers.select("paper_id", "abstract"), "paper_id", "inner").join(
        full_texts, "paper_id", "left"
    )


def with_verdicts(read_papers: DataFrame, verdicts: DataFrame) -> DataFrame:
    """The papers, each with the LLM teacher's `verdicts` on its doubtful cases, or null."""
    in_order = F.sort_array(F.collect_list(F.struct(*Relation._fields)))
    by_paper = verdicts.groupBy("paper_id").agg(in_order.alias("verdicts"))
    return read_papers.join(by_paper, "paper_id", "left")


def relation_evidence(read_papers: DataFrame, packed: Packed[RelationSettings]) -> DataFrame:
    """One row per relation that a paper states."""
    schema = arrow_schema(SCHEMAS["relation_evidence"])

    def relate(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        settings = packed.open()
        for batch in batches:
            rows = batch.to_pylist()
            found = find_relations([_paper(**row) for row in rows], settings)
            evidence = [
                {"paper_id": row["paper_id"], "known_from": row["known_from"], **relation._asdict()}
                for row, relations in zip(rows, found, strict=True)
                for relation in overruled(relations, [Relation(**one) for one in row.get("verdicts") or ()])
            ]
            yield pa.RecordBatch.from_pylist(evidence, schema=schema)

    return read_papers.mapInArrow(relate, SCHEMAS["relation_evidence"])


def _paper(abstract: str, mentions: list[dict], definitions: list[dict], full_text: str | None, **_: object) -> Paper:
    reading = Reading([Mention(**one) for one in mentions], [Definition(**one) for one in definitions])
    return Paper(abstract, reading, full_text)


def run(job: SparkJob) -> None:
    papers = read_papers(job.read("papers"), job.read("readings"), job.read("full_texts"))
    settings = job.settings.relations
    if job.settings.llm.model:
        papers = with_verdicts(papers, job.read("llm_verdicts"))
        settings = with_taught_student(settings, fetch(job.files_of("llm_relations")))
        if settings.student:  # a student that was taught anew reads every paper again
            papers = papers.withColumn("student", F.lit(file_digest(settings.student)))
    write_by_paper(job, "relation_evidence", papers, lambda due: relation_evidence(due, Packed(settings, job.run.work)))
    job.dropped("ambiguous relation", job.read("relation_evidence").where(~F.col("trusted")).count())


if __name__ == "__main__":
    main("relations")
