from datetime import date

import pytest

from scor_core.config.relations import RelationSettings
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.parcels import Packed
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs import relations
from tests.frames import assert_rows

DAY = date(2020, 1, 1)
STATED, SILENT = "We combine sparse attention with graph pooling.", "We discuss sparse attention, then graph pooling."


def reading(id, text):
    spans = [(form, text.index(form), text.index(form) + len(form)) for form in ("sparse attention", "graph pooling")]
    return id, DAY, spans, []


@pytest.fixture(scope="module")
def read_papers(spark):
    texts = {"stated": STATED, "silent": SILENT, "in full text": SILENT}
    return relations.read_papers(
        spark.createDataFrame(list(texts.items()), "paper_id string, abstract string"),
        spark.createDataFrame([reading(*paper) for paper in texts.items()], SCHEMAS["readings"]),
        spark.createDataFrame([("in full text", STATED)], SCHEMAS["full_texts"]),
    )


def test_a_paper_without_full_text_stays(read_papers):
    assert_rows(read_papers, [("stated", None), ("silent", None), ("in full text", STATED)], SCHEMAS["full_texts"])


def test_evidence_comes_from_the_abstract_or_the_full_text(read_papers, tmp_path):
    relation = ("graph pooling", "sparse attention", "combines", STATED)
    assert_rows(
        relations.relation_evidence(read_papers, Packed(RelationSettings(), WorkFolder(tmp_path))).where("trusted"),
        [("stated", *relation), ("in full text", *relation)],
        "paper_id string, head string, tail string, type string, evidence_span string",
    )
