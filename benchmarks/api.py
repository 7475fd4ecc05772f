"""The main calls of the Python API, on a field that has answered them before."""

from collections.abc import Callable, Iterator

import scor
from benchmarks.figures import Figure, warm_seconds, within

BUDGET_SECONDS, PAIRS = 1, 100


def figures(work: str) -> Iterator[Figure]:
    field = scor.open(work)
    past, best = field.as_of("test"), field.forecast(top=PAIRS)
    pairs = list(zip(best.concept_a, best.concept_b, strict=True))
    a, b = pairs[0]
    abstract = field.table("papers").abstract[0]
    calls: dict[str, Callable[[], object]] = {
        "forecast()": field.forecast,
        "forecast(concept)": lambda: field.forecast(b),
        "forecast(like=text)": lambda: field.forecast(like=abstract),
        "as_of(test).forecast()": past.forecast,
        f"score({PAIRS} pairs)": lambda: field.score(pairs),
        "explain(a, b)": lambda: field.explain(a, b),
        "trends(concepts)": lambda: field.trends([a, b]),
        "rising()": field.rising,
        "concepts(text)": lambda: field.concepts("network"),
        "backtest()": field.backtest,
    }
    for name, call in calls.items():
        yield within(BUDGET_SECONDS, f"Field.{name}", warm_seconds(call, repeats=2))
