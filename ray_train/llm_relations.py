"""The llm_relations stage: the teacher labels a sample, the student learns it, and its doubts go back (section 3.2)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from math import ceil

import ray

from ray_train.job import main
from ray_train.llm import teacher_of
from scor_core import stores
from scor_core.config.relations import RelationSettings
from scor_core.engines.job import Job
from scor_core.llm.cases import Case, daily_allowances, doubtful_cases, sample_cases, sample_papers, within_budget
from scor_core.llm.corpus import read_papers, write_rows
from scor_core.llm.overruling import STUDENT_FILE, with_taught_student
from scor_core.llm.teacher import Teacher
from scor_core.llm.verdicts import judge
from scor_core.relations.candidates import find_candidates
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.parcels import Packed

PAPERS_A_TASK = 5000


def _distil(job: Job, teacher: Teacher, known_from: Mapping[str, date]) -> None:
    """Refits the student to the teacher's sure verdicts on papers known by the first cutoff."""
    settings, first_cutoff = job.settings, job.cutoffs.all[0]
    job.report("drawing the sample")
    ids = sample_papers(known_from, first_cutoff, settings.llm.sample_papers, settings.seed)
    candidates = [
        case.candidate
        for paper_id, day, paper in read_papers(job.run.work, ids)
        for case in sample_cases(paper_id, day, [*find_candidates(paper, settings.relations)], settings.seed)
    ]
    verdicts = judge(teacher, candidates, settings.relations.trust_threshold)
    labelled = [
        (one, verdict.label) for one, verdict in zip(candidates, verdicts, strict=True) if verdict and verdict.sure
    ]
    job.dropped("sampled case without a sure verdict", len(candidates) - len(labelled))
    job.notes["student"] = f"learnt from {len(labelled):,} cases of {len(ids):,} papers known by {first_cutoff}"
    if labelled:
        from scor_core.distillation.relations.refit import refit_student

        job.report("refitting the student")
        with stores.replacing(job.files / STUDENT_FILE) as draft:
            refit_student(labelled, draft)


@ray.remote
def _doubts(
    work: WorkFolder, ids: Sequence[str], packed: Packed[RelationSettings], allowances: Mapping[date, int]
) -> tuple[list[Case], int]:
    """Those of some papers' doubtful cases that the budget may allow, and how many there are in all."""
    settings = packed.open()
    cases = [
        case
        for paper_id, day, paper in read_papers(work, ids)
        for case in doubtful_cases(paper_id, day, find_candidates(paper, settings))
    ]
    return list(within_budget(cases, allowances)), len(cases)


def _routed(job: Job, known_from: Mapping[str, date]) -> list[Case]:
    """The student reads the corpus, and these cases go back to the teacher."""
    allowances = daily_allowances(known_from.values(), job.settings.llm.cases_per_paper)
    ids = sorted((paper_id for paper_id, day in known_from.items() if allowances[day]), key=known_from.__getitem__)
    size = max(1, min(PAPERS_A_TASK, ceil(len(ids) / ray.cluster_resources()["CPU"])))
    stores.save(job.files)
    settings = Packed(with_taught_student(job.settings.relations, job.files), job.run.work)
    tasks = [_doubts.remote(job.run.work, ids[at : at + size], settings, allowances) for at in range(0, len(ids), size)]
    cases, doubtful = list[Case](), 0
    for done, task in enumerate(tasks):
        job.report("the student reads", done, len(tasks))
        allowed, count = ray.get(task)
        cases, doubtful = cases + allowed, doubtful + count
    cases = list(within_budget(cases, allowances))
    job.dropped("doubtful case beyond the budget, left to the student", doubtful - len(cases))
    return cases


def run(job: Job) -> None:
    papers = job.run.tables.read("papers", columns=["paper_id", "known_from"]).to_pydict()
    known_from = dict(zip(papers["paper_id"], papers["known_from"], strict=True))
    with teacher_of(job) as teacher:
        if job.settings.relations.student is None:
            _distil(job, teacher, known_from)
        cases = _routed(job, known_from)
        verdicts = judge(teacher, [case.candidate for case in cases], job.settings.relations.trust_threshold)
    rows = [
        {"paper_id": case.paper_id, "reason": case.reason, **verdict.as_relation(case.candidate)._asdict()}
        for case, verdict in zip(cases, verdicts, strict=True)
        if verdict
    ]
    write_rows(job.run.work, "llm_verdicts", rows)
    job.dropped("case without a verdict, left to the student", len(cases) - len(rows))
    reasons = Counter(case.reason for case in cases).most_common()
    job.notes["cases"] = ", ".join(f"{count:,} {reason}" for reason, count in reasons) or "none"


if __name__ == "__main__":
    main("llm_relations")
