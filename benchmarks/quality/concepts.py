"""Speed and vocabulary: python benchmarks/quality/concepts.py {speed CORPUS, audit WORK LABELS}."""

import random
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import typer

from scor_core.concepts.extractor import read_abstracts
from scor_core.config.concepts import ConceptSettings
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.run import Run

app = typer.Typer()


def _abstracts(corpus: Path, papers: int, seed: int) -> list[str]:
    abstracts = pd.read_parquet(corpus, columns=["abstract"])["abstract"].tolist()
    return random.Random(seed).sample(abstracts, min(papers, len(abstracts)))


def _per_second(read: Callable[[list[str]], object], abstracts: list[str]) -> float:
    start = time.process_time()
    read(abstracts)
    return len(abstracts) / (time.process_time() - start)


@app.command()
def speed(corpus: Path, papers: int = 5000, spacy_papers: int = 400) -> None:
    """Abstracts per second of CPU time, ours from cold, beside spaCy's en_core_web_sm once loaded."""
    import spacy

    abstracts = _abstracts(corpus, papers, seed=0)
    ours = _per_second(lambda texts: read_abstracts(texts, ConceptSettings()), abstracts)
    pipeline = spacy.load("en_core_web_sm")
    theirs = _per_second(
        lambda texts: [list(doc.noun_chunks) for doc in pipeline.pipe(texts)], abstracts[:spacy_papers]
    )
    print(f"scor {ours:.0f}/s, spaCy {theirs:.0f}/s, ratio {ours / theirs:.1f}")


@app.command()
def audit(work: Path, labels: Path, seed: int = 0) -> None:
    """The share of non-concepts in a run's live vocabulary. Names that lack a label are listed."""
    run = Run.stored_in(WorkFolder.open(work))
    forms = run.tables.read("concepts", run.cutoffs.live).sort_by("concept_id")["name"].to_pylist()
    is_concept = dict(line.split("\t") for line in labels.read_text("utf-8").splitlines())
    for name, sample in {"300 commonest": forms[:300], "200 at random": random.Random(seed).sample(forms, 200)}.items():
        if unlabelled := [form for form in sample if form not in is_concept]:
            print(f"{name}, to label:", "|".join(unlabelled))
        else:
            print(f"{name}: {sum(is_concept[form] == '0' for form in sample) / len(sample):.1%} are not concepts")


if __name__ == "__main__":
    app()
