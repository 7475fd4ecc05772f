"""Each kind of question from a cold start, and the sweep for partners against scoring every pair."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.figures import Figure, at_least, warm_seconds, within
from benchmarks.programs import output_of
from scor_core.features.pairs import pair_keys
from scor_core.query.forecasts import Selection, top_pairs, top_partners
from scor_core.query.outlook import Outlook
from scor_core.query.results import Results
from scor_core.scoring.threads import in_threads

CONCEPTS, TOP, BUDGET_SECONDS = 8, 20, 2


def recall(outlook: Outlook, subject: int) -> float:
    """The share of a concept's truly best partners that its list holds."""
    others = np.delete(np.arange(len(outlook.names)), subject)
    keys = np.setdiff1d(pair_keys(np.full_like(others, subject), others), outlook.scorer.related)
    best = keys[np.argsort(-in_threads(outlook.scorer.p_relation, keys))[:TOP]]
    listed = top_partners(outlook, [outlook.names[subject]], Selection(TOP, fold=False))
    return np.isin(best, pair_keys(listed["u"].to_numpy(), listed["v"].to_numpy())).mean()


def figures(work: str) -> Iterator[Figure]:
    outlook = Outlook.of(Results.open(work))
    (first,) = top_pairs(outlook, Selection(1)).to_pylist()
    a, b = first["concept_a"], first["concept_b"]
    abstract = next(outlook.results.tables.batches("papers", ["abstract"]))["abstract"][0].as_py()
    options = [[], ["--rising"], ["--as-of", "test"], ["--themes"], ["--concept", b], ["--like", abstract]]
    for command in (*(["forecast", *more] for more in options), ["explain", a, b]):
        taken = warm_seconds(partial(output_of, "scor", *command, "--work", work), repeats=2)
        name = " ".join(word for word in command if word == command[0] or word.startswith("--"))
        yield within(BUDGET_SECONDS, f"scor {name}", taken)
    shares = [recall(outlook, subject) for subject in np.geomspace(1, len(outlook.names) - 1, CONCEPTS).astype(int)]
    yield at_least(
        0.99, f"the best {TOP} partners, share found", np.mean(shares), f"{CONCEPTS} concepts, common to rare"
    )
