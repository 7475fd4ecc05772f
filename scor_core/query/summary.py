"""One task's figures as the paper's Tables 1 and 2, for a terminal and for the report."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from scor_core.catalog import FORECASTER
from scor_core.query.backtest import RATIO_METRICS, TASK_TITLES, Backtest, Figure, in_catalog_order
from scor_core.query.wording import percent

Figures = Mapping[str, Mapping[str, Figure]]
Spell = Callable[[float], str]
Cells = tuple[list[str], list[list[str]]]
"""A table's headings and rows."""

TASK_ORDER = ("T1", "T0", "T2")

_FOUR, _THREE = "{:.4f}".format, "{:.3g}".format
_RANKING: dict[str, tuple[str, Spell]] = {
    "auroc": ("AUROC", _FOUR),
    "auprc": ("AUPRC", _THREE),
    "brier": ("Brier", _THREE),
    "ap_lift": ("lift", "{:,.1f}".format),
    "candidate_recall": ("recall in\ntop 0.3%", percent),
    "macro_auroc": ("macro AUROC", _FOUR),
    "macro_ap": ("macro AP", _FOUR),
    "macro_f1": ("macro F1", _FOUR),
    "rare_f1": ("rare F1", _FOUR),
}
_TOP: dict[str, tuple[str, Spell]] = {
    f"{metric}_at_{k}": (f"{letter}@{short}", percent)
    for k, short in ((100, "100"), (1000, "1K"), (10_000, "10K"))
    for metric, letter in (("precision", "P"), ("recall", "R"))
}


class Summary(NamedTuple):
    heading: str
    tables: list[Cells]
    notes: list[str]


def task_summary(task: str, figures: Figures, backtest: Backtest | None = None, against: str = FORECASTER) -> Summary:
    """With a backtest, each model's headline figure also gets its interval, and its comparison with `against`."""
    population = figures.get("population", {})
    counts = [f"{population[name].value:,.0f}" for name in ("positives", "pairs") if name in population]
    heading = f"{task}, {TASK_TITLES[task]}" + (f": {' of '.join(counts)} pairs" if counts else "")
    models = {name: figures[name] for name in in_catalog_order(figures) if name != "pool"}
    headline = "macro_ap" if task == "T2" else "auprc"
    headings, cells = _table({name: one for name, one in models.items() if headline in one}, _RANKING)
    if not cells:
        return Summary(heading, [], ["The window has too few events to rank models."])
    if backtest:
        label, spell = _RANKING[headline]
        headings += [f"{label},\n95% interval", f"{'over' if headline in RATIO_METRICS else 'less'}\n{against}'s"]
        for row in cells:
            paired = backtest.compared(task, row[0], against, headline) if row[0] != against else None
            spell_pair = "{:.2f}".format if headline in RATIO_METRICS else "{:+.3f}".format
            compared = f"{spell_pair(paired.value)} ({_range(paired, spell_pair)})" if paired else ""
            row += [_range(models[row[0]][headline], spell), compared]
    tables = [table for table in ((headings, cells), _table(models, _TOP)) if table[1]]
    return Summary(heading, tables, list(_notes(figures)))


def _table(models: Figures, columns: Mapping[str, tuple[str, Spell]]) -> Cells:
    shown = {name: column for name, column in columns.items() if any(name in one for one in models.values())}
    cells = [
        [model, *(_spelt(one[name], spell) if name in one else "" for name, (_, spell) in shown.items())]
        for model, one in models.items()
        if shown.keys() & one.keys()
    ]
    return ["model", *(heading for heading, _ in shown.values())], cells


def _spelt(figure: Figure, spell: Spell) -> str:
    return spell(figure.value) + ("" if figure.deviation is None else f" ±{spell(float(f'{figure.deviation:.2g}'))}")


def _range(figure: Figure, spell: Spell) -> str:
    return "" if figure.low is None or figure.high is None else f"{spell(figure.low)} to {spell(figure.high)}"


def value_of(figures: Figures, model: str, metric: str) -> float | None:
    return figures[model][metric].value if metric in figures.get(model, {}) else None


def _notes(figures: Figures) -> Iterator[str]:
    value = partial(value_of, figures)
    if any(figure.deviation is not None for one in figures.values() for figure in one.values()):
        yield "± is the standard deviation over seeds. Intervals resample concepts, and comparisons are paired."
    if "likely-list" in figures and (held := value("pool", "candidate_recall")) is not None:
        yield (
            f"Each model ranks the pool's {value('pool', 'pairs'):,.0f} pairs, which hold {percent(held)} of the "
            "events. The two lists are those of the forecasts."
        )
    if ratio := value("surprise-list", "observed_over_popularity"):
        yield f"The surprise list came true {ratio:.1f} times as often as popularity alone predicted."
    if ratio := value(FORECASTER, "predicted_over_observed"):
        top = value("likely-list", "predicted_over_observed")
        at_the_top = f", and {top:.2f} in its top 10,000" if top else ""
        yield f"{FORECASTER} predicted {ratio:.2f} events for each that happened{at_the_top}."
    if (right := value(FORECASTER, "direction_accuracy")) and (usual := value(FORECASTER, "direction_majority")):
        yield f"{FORECASTER} had {percent(right)} of directions right; the commoner direction has {percent(usual)}."
    for model in figures:
        if share := value(model, "hierarchy_violations"):
            yield f"{model} gave {percent(share)} of pairs a relation likelier than their co-occurrence."
        if value(model, "validation_reached_gate") == 0:
            yield f"No checkpoint of {model} reached the AUROC gate, so the one with the best AUPRC was kept."
