"""The LLM stages on one Ray instance, with a scripted server, and a stand-in for vLLM on two pretended GPUs."""

import json
import os
from datetime import date, timedelta
from functools import partial
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from ray_train import job as ray_job
from ray_train import llm
from scor_core.concepts.reading import Mention
from scor_core.config.llm import LlmSettings
from scor_core.config.loading import load_settings
from scor_core.engines.job import Job
from scor_core.engines.serving import _execute
from scor_core.errors import ScorError
from scor_core.llm.prompts import as_question, concept_prompt
from scor_core.stages import stages_until
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import is_current, last_record
from scor_core.workfolder.run import Request, Run
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs.batches import arrow_schema
from spark_jobs.job import SparkJob
from tests.scor_core.llm.scripted import chat_server, triple

FIRST_CUTOFF, SECOND_CUTOFF = date(2020, 1, 6), date(2020, 1, 8)
FORMS = ("sparse attention", "graph pooling", "batch normalization", "optical flow", "weight decay", "depth estimation")
PAIRS = list(permutations(FORMS, 2))
KEY = "made-up-key-0123456789"


@pytest.fixture(scope="module", autouse=True)
def two_gpus():
    paths = os.pathsep.join(map(str, [Path(__file__).parent / "stand_ins", Path(__file__).parents[2]]))
    init = ray_job.ray.init

    def start(**options):
        return init(**options | {"num_cpus": 2, "num_gpus": 2})

    with patch.dict(os.environ, PYTHONPATH=paths), patch.object(ray_job.ray, "init", start):
        os.environ.pop("CUDA_VISIBLE_DEVICES", None)
        with ray_job.ray_engine(Run(None, Request(sources=[], settings=load_settings()))):
            yield


def contrary_teacher(request):
    """Reads "We replace A with B" as "A uses B", which no student would, and names only A as a concept."""
    asked = json.loads(request["messages"][1]["content"])
    if "abstract" in asked:
        return json.dumps(
            {"concepts": [min((form for form in FORMS if form in asked["abstract"]), key=asked["abstract"].index)]}
        )
    forward = asked["sentence"].index(asked["e_i"]) < asked["sentence"].index(asked["e_j"])
    return triple("uses", "e_i->e_j" if forward else "e_j->e_i", asked["sentence"])


def folder(path, url, papers, *overrides):
    """A work folder as extract leaves it, with three papers a day."""
    work, rows = WorkFolder.create(path), []
    for at, pair in enumerate(PAIRS[:papers]):
        text, day = "We replace {} with {}.".format(*pair), date(2020, 1, 1) + timedelta(at // 3)
        mentions = [Mention(form, text.index(form), text.index(form) + len(form)) for form in pair]
        rows.append(
            {"paper_id": f"p{at:02}", "abstract": text, "known_from": day, "mentions": mentions, "definitions": []}
        )
    for name in ("papers", "readings", "full_texts"):
        write_deltalake(
            work.table(name), pa.Table.from_pylist(rows * (name != "full_texts"), arrow_schema(SCHEMAS[name]))
        )
    chosen = ["llm.model=small", f"llm.url={url}", f"cutoffs={FIRST_CUTOFF},{SECOND_CUTOFF}", *overrides]
    return Run(work, Request(sources=[], settings=load_settings(None, chosen)))


def execute(run, name, make=Job):
    stage = stages_until(name, run.settings)[-1]
    job = make(run, stage)
    _execute(job)
    assert is_current(run, stage)
    return job


def rows(run, name):
    return run.tables.read(name).sort_by("paper_id").to_pylist()


def test_the_student_learns_from_the_teacher_and_from_early_papers_only(spark, tmp_path, monkeypatch):
    monkeypatch.setenv("SCOR_LLM_KEY", KEY)
    with chat_server(contrary_teacher) as server:
        whole, early = (folder(tmp_path / str(n), server.url, n, "llm.cases_per_paper=0") for n in (30, 18))
        students = [
            (execute(run, "llm_relations").files / "student.safetensors").read_bytes() for run in (whole, early)
        ]
    assert students[0] == students[1]
    asked = {json.loads(request["messages"][1]["content"])["sentence"] for request in server.requests}
    assert asked == {row["abstract"] for row in rows(whole, "papers") if row["known_from"] <= FIRST_CUTOFF}
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

    execute(whole, "relations", partial(SparkJob, spark=spark))
    assert "replaces" not in {row["type"] for row in rows(whole, "relation_evidence")}


def test_doubts_go_back_within_the_budget_and_overrule_the_student(spark, tmp_path):
    budget = ("llm.sample_papers=0", "llm.cases_per_paper=0.5")
    with chat_server(contrary_teacher) as server:
        whole, earlier = (folder(tmp_path / str(n), server.url, n, *budget) for n in (30, 24))
        notices = execute(whole, "llm_relations").notices
        assert len(server.requests) == 2 * 15 and "up to 30 calls" in notices[0]
        execute(earlier, "llm_relations")
    verdicts = rows(whole, "llm_verdicts")
    assert rows(earlier, "llm_verdicts") == verdicts[:12] and len(verdicts) == 15
    execute(whole, "llm_relations")  # the server has gone, so this is from the cache
    assert rows(whole, "llm_verdicts") == verdicts
    assert last_record(whole.work, "llm_relations").dropped == {
        "doubtful case beyond the budget, left to the student": 15
    }

    execute(whole, "relations", partial(SparkJob, spark=spark))
    judged = {row["paper_id"] for row in verdicts}
    for row in (evidence := rows(whole, "relation_evidence")):
        assert (row["provenance"] == "teacher") == (row["type"] == "uses") == (row["paper_id"] in judged)
    taught = {(row["head"], row["tail"]) for row in evidence if row["type"] == "uses" and row["trusted"]}
    assert taught == {PAIRS[int(id[1:])] for id in judged}


def test_the_teachers_concepts_fill_the_usual_tables(spark, tmp_path):
    with chat_server(contrary_teacher) as server:
        run = folder(tmp_path, server.url, 8, "llm.concepts=true", "concepts.filter_threshold=0")
        execute(run, "llm_concepts")
    execute(run, "extract", partial(SparkJob, spark=spark))
    assert [row["form"] for row in rows(run, "mentions")] == [first for first, _ in PAIRS[:8]]


def test_replicas_each_hold_one_gpu_and_survive_a_prompt_that_is_too_long(monkeypatch):
    monkeypatch.setattr(llm, "QUESTIONS_A_BATCH", 5)
    settings, texts = LlmSettings(model="small", context_tokens=50), [*map(str, range(20)), "long" * 50, "last"]
    questions = {as_question(abstract=text): text for text in texts}
    replies = {
        questions[one.question]: one for one in llm.offline_replies(settings, concept_prompt(settings), [*questions])
    }
    assert "maximum model length" in replies.pop("long" * 50).refusal and len(replies) == 21
    for text, reply in replies.items():
        assert json.loads(reply.text)["concepts"] in ([text, "0"], [text, "1"]) and (reply.sent, reply.received) == (
            7,
            3,
        )


def test_a_model_that_does_not_load_ends_the_stage():
    settings = LlmSettings(model="missing")
    with pytest.raises(Exception, match="ScorError: vLLM cannot load missing"):
        list(llm.offline_replies(settings, concept_prompt(settings), ["{}"]))


def test_without_a_gpu_the_offline_engine_points_to_a_server(monkeypatch):
    monkeypatch.setattr(llm.ray, "cluster_resources", lambda: {"CPU": 2})
    with pytest.raises(ScorError, match=r"llm\.url"):
        next(llm.offline_replies(LlmSettings(), concept_prompt(LlmSettings()), ["{}"]))
