"""Measures the merging of forms: python benchmarks/quality/identities.py {scier,merges,context} --help"""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from deltalake import DeltaTable
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from scor_core.config.identities import IdentitySettings, VectorSettings
from scor_core.distillation.identities.corpus import TEACHER
from scor_core.identities.biencoder import encode_forms
from scor_core.identities.blocking import MIN_COSINE
from scor_core.identities.verifier import same_concept
from scor_core.vectors.encoders import context_encoder

app = typer.Typer()


@app.command()
def scier(labelled: Path) -> None:
    """Precision and recall on the distinct pairs of SciER's `aliases` and `not_aliases`, at the shipped thresholds."""
    records = [json.loads(line) for line in labelled.read_text(encoding="utf-8").splitlines()]
    pairs = {
        (*pair, field == "aliases") for row in records for field in ("aliases", "not_aliases") for pair in row[field]
    }
    first, second, same = zip(*sorted(pairs), strict=True)
    cosines = (encode_forms(first) * encode_forms(second)).sum(axis=1)
    # Every pair, right or wrong, stands in one sentence, so all are judged as if a paper had defined them.
    probabilities = same_concept(first, second, [True] * len(same))
    print(f"{sum(same)} aliases, {len(same) - sum(same)} others")
    judges = [("bi-encoder", cosines, MIN_COSINE), ("verifier", probabilities, IdentitySettings().verifier_threshold)]
    for name, scores, threshold in judges:
        precision, recall = precision_score(same, scores > threshold), recall_score(same, scores > threshold)
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, AUROC {roc_auc_score(same, scores):.3f}")


@app.command()
def merges(work: Path, size: int = 200, seed: int = 0) -> None:
    """Random forms of the live cutoff that differ from their concept's name by more than case, hyphens or plurals."""
    aliases, concepts = (DeltaTable(work / "tables" / name).to_pandas() for name in ("aliases", "concepts"))
    rows = aliases[aliases["cutoff"] == aliases["cutoff"].max()].merge(concepts, on=["cutoff", "concept_id"])
    merged: pd.DataFrame = rows[rows["form"].map(_plain) != rows["name"].map(_plain)].sort_values("form")
    typer.echo(f"{len(merged)} such merges among {len(rows)} forms", err=True)
    sample = merged.sample(min(size, len(merged)), random_state=np.random.default_rng(seed))
    print(sample[["form", "name"]].to_csv(sep="\t", index=False), end="")


@app.command()
def context(corpus: Path, size: int = 200) -> None:
    """How often the teacher's nearest abstract is among the ten nearest by the shipped context encoder."""
    abstracts = pd.read_parquet(corpus)["abstract"].sample(size, random_state=0).tolist()
    vectors = (context_encoder(VectorSettings(context_model=model))(abstracts) for model in (TEACHER, None))
    teacher, shipped = (np.argsort(-rows @ rows.T, axis=1)[:, 1:11] for rows in vectors)
    print(f"{(teacher[:, :1] == shipped).any(axis=1).mean():.2f} (chance: {10 / (size - 1):.2f})")


def _plain(form: str) -> str:
    return re.sub(r"e?s\b|[\s\u2010-\u2015-]", "", form.lower())


if __name__ == "__main__":
    app()
