"""The teacher of a stage: behind a server, or as vLLM replicas under Ray Data, one on each GPU."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import cast

import pyarrow as pa
import pyarrow.compute as pc
import ray
import ray.data

from scor_core import stores
from scor_core.config.llm import LlmSettings
from scor_core.engines.job import Job
from scor_core.errors import ScorError
from scor_core.llm.backend import Backend, Reply
from scor_core.llm.cache import open_cache
from scor_core.llm.estimate import whole_run
from scor_core.llm.offline import OfflineEngine
from scor_core.llm.prompts import Prompt
from scor_core.llm.server import Server
from scor_core.llm.teacher import Teacher

CACHE_FILE = "llm-answers.sqlite"
QUESTIONS_A_BATCH = 512
"""Enough to keep a GPU busy, and the most that a replica loses when a run is killed."""


class Replica:
    """An actor that holds the model on its GPU."""

    def __init__(self, settings: LlmSettings, prompt: Prompt) -> None:
        self.engine = OfflineEngine(settings, prompt)

    def __call__(self, batch: pa.Table) -> pa.Table:
        return pa.Table.from_pylist([reply._asdict() for reply in self.engine.replies(batch["question"].to_pylist())])


def offline_replies(settings: LlmSettings, prompt: Prompt, questions: Sequence[str]) -> Generator[Reply, None, None]:
    """The backend for a run without `llm.url`."""
    gpus, batches = int(ray.cluster_resources().get("GPU", 0)), ceil(len(questions) / QUESTIONS_A_BATCH)
    if not gpus:
        raise ScorError("vLLM's offline engine needs a GPU, and Ray sees none. Name a server with --set llm.url=URL.")
    ray.data.DataContext.get_current().enable_progress_bars = False
    blocks = pa.table({"question": questions}).to_batches(QUESTIONS_A_BATCH)
    replies = ray.data.from_arrow([pa.table(block) for block in blocks]).map_batches(
        Replica,
        fn_constructor_args=(settings, prompt),
        batch_size=QUESTIONS_A_BATCH,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=min(gpus, batches)),
        num_cpus=0,
        num_gpus=1,
    )
    for batch in replies.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from (Reply(**row) for row in cast(pa.Table, batch).to_pylist())


@contextmanager
def teacher_of(job: Job) -> Iterator[Teacher]:
    """The teacher, with the work folder's cache. What it spends goes into the stage's notes."""
    settings = job.settings.llm
    if job.stage.name == "llm_concepts" or not settings.concepts:  # the first stage to call the model
        lengths = pc.utf8_length(job.run.tables.read("papers", columns=["abstract"])["abstract"]).to_pylist()
        job.announce(f"{settings.model} takes up to {whole_run(settings, lengths)} in this run, less what is cached")
    backend: Backend = Server(settings) if settings.url else partial(offline_replies, settings)
    path = stores.fetch(job.run.work.root / CACHE_FILE)
    try:
        with open_cache(path) as cache:
            teacher = Teacher(settings, backend, cache, job)
            yield teacher
    finally:
        stores.save(path)
    spent = "calls {calls:,}, tokens in {sent:,}, tokens out {received:,}, answers from the cache {cached:,}"
    job.notes[f"asked {settings.model}"] = spent.format_map(teacher.spent)
