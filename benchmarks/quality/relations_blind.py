"""Measure trusted relations against labels that were given without sight of the prediction.

    python benchmarks/quality/relations_blind.py draw CORPUS SAMPLE.jsonl SHEET.txt --trusted 200 --after 2022-06-30
    python benchmarks/quality/relations_blind.py fill SAMPLE.jsonl ANSWERS.txt
    python benchmarks/quality/relations_blind.py score SAMPLE.jsonl

The sheet shows two concepts, in alphabetical order, and the quoted evidence. A fifth of its items are decoys: pairs
of one sentence in which no relation was found. An answer is a line with an item's number and one of LABELS, which
says what the first concept does to the second. The sample holds ids and offsets, the prediction and the answer.
"""

import json
import random
from pathlib import Path
from typing import Any

import pandas as pd
import typer
from scipy.stats import binomtest

from scor_core.concepts.extractor import read_abstracts
from scor_core.config.concepts import ConceptSettings
from scor_core.config.relations import RelationSettings
from scor_core.distillation.relations.corpus import KNOWN_BEFORE, is_held_out
from scor_core.relations.candidates import find_candidates
from scor_core.relations.evidence import LABELS, PASSIVES, Paper, orient
from scor_core.relations.extractor import find_relations
from scor_core.sources.full_text import body_text

app = typer.Typer(help=__doc__)


def describe(key: str, paper: Paper, head: str, tail: str, kind: str, quote: str) -> tuple[dict[str, Any], str]:
    """An item as the sample keeps it, and as the sheet shows it."""
    first, second = sorted((head, tail), key=str.lower)
    stated = (label for label in LABELS if orient(first, second, label) == (head, tail, kind))
    source = "abstract" if quote in paper.abstract else "full_text"
    start = getattr(paper, source).index(quote)
    spans = {mention.form: mention[1:] for mention in reversed(paper.reading.mentions)}
    shorts = {long: f" ({short})" for short, long in paper.reading.definitions}
    item = {"paper": key, "first": spans[first], "second": spans[second], source: [start, start + len(quote)]}
    shown = [first + shorts.get(first, ""), second + shorts.get(second, ""), " ".join(quote.split())]
    return item | {"predicted": next(stated, "none")}, " | ".join(shown)


@app.command()
def draw(
    corpus: Path, sample: Path, sheet: Path, trusted: int = 200, after: str = "1900", papers: int = 1000, seed: int = 1
) -> None:
    """Draw from papers that trained nothing. Where there is full text, draw among the relations that it adds."""
    table, settings, rng = pd.read_parquet(corpus), RelationSettings(), random.Random(seed)
    dates = pd.to_datetime(table.date)
    unseen = (dates >= KNOWN_BEFORE) | table.id.map(is_held_out) | ("full_text" in table)
    table = table[unseen & (dates > after)].sample(frac=1, random_state=seed)[:papers]
    bodies = table.full_text.map(body_text) if "full_text" in table else [None] * len(table)
    read = list(map(Paper, table.abstract, read_abstracts(list(table.abstract), ConceptSettings()), bodies))
    pool, decoys, in_abstracts = [], [], 0
    for key, paper, found in zip(table.id, read, find_relations(read, settings), strict=True):
        known = set()
        if paper.full_text:
            known = {r[:3] for r in find_relations([paper._replace(full_text=None)], settings)[0] if r.trusted}
        in_abstracts += len(known)
        pool += [describe(key, paper, *r[:4]) for r in found if r.trusted and r[:3] not in known]
        if len(decoys) < trusted // 4:
            related = [{r.head, r.tail} for r in found]
            others = [c for c in find_candidates(paper, settings) if {c.first.form, c.second.form} not in related]
            for other in rng.sample(others, min(1, len(others))):
                decoys.append(describe(key, paper, other.first.form, other.second.form, "none", other.sentence.text))
    print(
        f"{len(read)} papers: drawing from {len(pool)} trusted relations, beside {in_abstracts} known without full text"
    )
    items = rng.sample(pool, trusted) + decoys
    rng.shuffle(items)
    write_sample(sample, [item for item, _ in items])
    sheet.write_text("".join(f"{number} | {shown}\n" for number, (_, shown) in enumerate(items)), encoding="utf-8")


@app.command()
def fill(sample: Path, answers: Path) -> None:
    """Add the answers to a sample."""
    given = dict(line.split() for line in answers.read_text().splitlines() if line.strip())
    if unknown := set(given.values()) - set(LABELS):
        raise typer.BadParameter(f"{sorted(unknown)} are not among {LABELS}")
    items = map(json.loads, sample.read_text().splitlines())
    write_sample(sample, [item | {"label": given[str(number)]} for number, item in enumerate(items)])


@app.command()
def score(sample: Path) -> None:
    """Print the rates, each a share of all trusted relations: a right direction needs a right type."""
    items = pd.read_json(sample, lines=True)
    trusted, decoys = items[items.predicted != "none"], items[items.predicted == "none"]
    rates = {
        "validity": trusted.label != "none",
        "type": trusted.label.replace(PASSIVES) == trusted.predicted.replace(PASSIVES),
        "direction": trusted.label == trusted.predicted,
        "decoys labelled as related": decoys.label != "none",
    }
    for name, hits in rates.items():
        low, high = binomtest(hits.sum(), len(hits)).proportion_ci(method="wilson")
        print(f"{name}: {hits.sum()} of {len(hits)}, {hits.mean():.1%} (95% interval {low:.1%} to {high:.1%})")


def write_sample(sample: Path, items: list[dict[str, Any]]) -> None:
    sample.write_text("".join(json.dumps(item) + "\n" for item in items))


if __name__ == "__main__":
    app()
