"""Running `scor` as a user does, and reading what it wrote as an outsider would."""

import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from deltalake import DeltaTable
from pandas.testing import assert_frame_equal

from scor_core.cli.app import main
from scor_core.sample_corpus import sample_papers
from scor_core.stages import STAGES

SCOR = str(Path(sys.executable).with_name("scor"))
CUTOFFS = tuple(date(year, 12, 31) for year in range(2020, 2025))
TEST, LIVE = CUTOFFS[-2:]
SMALL = (
    "bench.test_negatives=6000",
    "bench.training_negatives=6000",
    "pool.size=12000",
    "training.steps=60",
    "forecaster.steps=100",
    "forecaster.batch_size=256",
    "forecaster.members=2",
    "forecaster.extra_cutoffs=1",
    "score.shortlist=15000",
)


def paper(id, day, abstract, **more):
    return {"id": id, "title": f"A study of its own, number {id}", "abstract": abstract, "date": day, **more}


def corpus():
    """The sample's papers, and some whose future would change the past if anything let it."""
    return [
        *sample_papers(1500),
        paper("rare-1", "2019-03-01", "We study optical flow. We also discuss depth estimation."),
        paper("rare-2", "2024-03-01", "We study optical flow. We also discuss sparse attention."),
        paper("spelling-1", "2019-04-01", "We study colour constancy. We also discuss depth estimation."),
        paper("spelling-2", "2019-05-01", "We study colour constancy. We also discuss image retrieval."),
        *(paper(f"spelling-{n}", "2024-04-01", "We study color constancy for image retrieval.") for n in (3, 4, 5)),
        *(paper(f"short-{n}", "2019-06-01", "We train a generative adversarial network (GAN).") for n in (1, 2, 3)),
        paper("short-4", "2019-07-01", "We combine GAN with image retrieval."),
        *(paper(f"short-{n}", "2024-06-01", "We train a graph attention network (GAN).") for n in (5, 6, 7)),
        paper("revised", "2019-08-01", "We combine image retrieval with depth estimation.", text_date="2024-08-01"),
        paper("rare-1", "2024-09-01", "We combine optical flow with depth estimation."),
    ]


def save(path, papers):
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    return path


def settings(*more):
    return [word for setting in (*SMALL, *more) for word in ("--set", setting)]


def scor(*arguments, prefix=(), fails=False, **environment):
    command = [*prefix, SCOR, *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert bool(result.returncode) == fails, result.stderr
    return result


def printed(*arguments):
    return [json.loads(line) for line in scor(*arguments, "--json").stdout.splitlines()]


def called(capsys, *arguments, as_json=True):
    """Runs a command in this process, to save its imports. Returns its rows, or the message that it failed with."""
    capsys.readouterr()
    with patch("sys.argv", ["scor", *map(str, arguments), *["--json"] * as_json]), pytest.raises(SystemExit) as ending:
        main()
    return ending.value.code or [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def table(work, name, cutoffs=None):
    """A table as a DataFrame, in a fixed order."""
    rows = DeltaTable(work / "tables" / name).to_pandas()
    if cutoffs is not None:
        rows = rows[rows.cutoff.isin(cutoffs)]
    keys = [
        column
        for column in rows
        if column not in ("context", "identity", "vector", "resamples", "concept_ids", "mentions", "definitions")
    ]
    return rows.sort_values(keys, ignore_index=True)


def assert_same(one, other, name, cutoffs=None):
    ours, theirs = table(one, name, cutoffs), table(other, name, cutoffs)
    assert len(ours), name
    for column in {"context", "identity", "vector"} & set(ours):
        np.testing.assert_allclose(np.stack(ours.pop(column)), np.stack(theirs.pop(column)), atol=1e-5)
    assert_frame_equal(ours, theirs, check_exact=True, obj=name)


def assert_same_results(one, other):
    """Every table of two finished runs: the graph's and the benchmark's exactly, and those of the models closely."""
    for name in (name for stage in STAGES if stage.engine == "spark_jobs" for name in stage.tables):
        if name not in ("full_texts", "rejected", "ambiguous_pairs"):  # empty, or naming the source's path
            assert_same(one, other, name)
    for name, keys in (("forecasts", ["cutoff", "u", "v"]), ("metrics", ["task", "model", "seed", "metric"])):
        ours, theirs = (table(work, name).set_index(keys).sort_index() for work in (one, other))
        ours, theirs = (rows.drop("pool_seconds", level=-1, errors="ignore") for rows in (ours, theirs))
        assert_frame_equal(ours, theirs, rtol=1e-3, atol=1e-4, obj=name)
