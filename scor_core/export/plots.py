"""The backtest as SVG figures, after the paper's Figures 4 to 6."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from textwrap import fill
from typing import Any, Self

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import EngFormatter, NullFormatter, PercentFormatter

from scor_core.catalog import ABLATIONS, FORECASTER
from scor_core.export.curves import COLOURS, Curves, Line, recall_by_size, roc
from scor_core.graph import TASKS
from scor_core.query.backtest import DIAGNOSTIC_VIEWS, TASK_TITLES, Backtest, Figure
from scor_core.query.results import Results
from scor_core.review.provenance import label_source

Panel = Callable[[Axes], None]

LOW_FPR = 0.01
WANTED_RECALL = 0.8

STATIC_AND_TEMPORAL = {
    "hiscor-no-temporal": "HiSCoR, static",
    "hiscor": "HiSCoR, temporal",
    "hiscor-state": "HiSCoR-EF, static",
    "hiscor-ef": "HiSCoR-EF, temporal",
}
FIELDS = {"hiscor-ef": "HiSCoR-EF", "hiscor-state": "no temporal"} | {
    name: name.removeprefix("hiscor-ef-").replace("-", " ") for name in ABLATIONS if name.startswith("hiscor-ef-")
}
CONTROLS = {"hiscor-state": "HiSCoR-State"} | {
    name: name.removeprefix("hiscor-state-").replace("-", " ") for name in ABLATIONS if name.startswith("hiscor-state-")
}
ABLATED = tuple(STATIC_AND_TEMPORAL | FIELDS | CONTROLS)
"""The models that fill every panel."""

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "scor",
}


@dataclass(frozen=True)
class Plots:
    """Draws whatever panels the models that were tried allow."""

    curves: Curves
    test: Backtest
    validation: Backtest
    caption: str
    """The corpus, the window, and where the labels came from."""

    @classmethod
    def of(cls, results: Results) -> Self:
        test, end = results.cutoffs.test, results.cutoffs.window_end(results.cutoffs.test)
        labels = label_source(results.tables, test, end)
        caption = f"{results.corpus}. Test window: after {test}, by {end}. T1 and T2 labels: {labels}."
        return cls(Curves(results.tables.read("curves")), results.backtest(), results.backtest("validation"), caption)

    def svgs(self) -> dict[str, bytes]:
        """By file name. A figure that would have no panel is left out."""
        spread = "Bars are means over seeds, and whiskers their standard deviation."
        diagnostic = f"The validation view is a diagnostic, not a result: {DIAGNOSTIC_VIEWS['validation']}."
        paired = "Differences are paired, with 95% intervals from resampling concepts."
        figures = {
            "roc.svg": (self._rocs(), "Rows are weighted to all eligible pairs. T2 is the mean of its classes."),
            "recall.svg": (self._recalls(), "Estimated from weighted rows; the pool's own point is counted exactly."),
            "ablations.svg": (self._ablations(), f"{spread} {diagnostic}"),
            "diagnostics.svg": (self._diagnostics(), f"{spread} {paired} {diagnostic}"),
        }
        drawn = {name: (list(panels), note) for name, (panels, note) in figures.items()}
        return {name: _svg(panels, f"{self.caption} {note}") for name, (panels, note) in drawn.items() if panels}

    def _rocs(self) -> Iterator[Panel]:
        for task in TASKS:
            if lines := self.curves.lines(task, roc):
                yield partial(self._roc, task, lines)

    def _recalls(self) -> Iterator[Panel]:
        for task in ("T0", "T1"):
            if lines := self.curves.lines(task, recall_by_size):
                yield partial(self._recall, task, lines)

    def _ablations(self) -> Iterator[Panel]:
        for task in TASKS:
            title = f"{task}: static against temporal"
            yield from _compared(title, self.test, task, _auroc(task), STATIC_AND_TEMPORAL)
        yield from _compared("T1: static against temporal", self.test, "T1", "ap_lift", STATIC_AND_TEMPORAL)
        yield from _compared("T1: fields (validation, a diagnostic)", self.validation, "T1", "auroc", FIELDS)
        yield from _compared("T1: HiSCoR-State's controls", self.test, "T1", "auroc", CONTROLS)

    def _diagnostics(self) -> Iterator[Panel]:
        yield from _compared("T1: fields (validation, a diagnostic)", self.validation, "T1", "ap_lift", FIELDS)
        reference, *controls = CONTROLS
        paired = {CONTROLS[name]: self.test.compared("T1", name, reference, "auroc") for name in controls}
        if differences := {name: figure for name, figure in paired.items() if figure}:
            yield partial(_differences, differences)
        yield from _compared("T1: hierarchy violations", self.test, "T1", "hierarchy_violations", CONTROLS)

    def _roc(self, task: str, lines: Mapping[str, Line], axes: Axes) -> None:
        figures, metric = self.test.figures(task), _auroc(task)
        areas = {model: figures[model][metric].value for model in lines}
        self._draw(axes, lines, {model: f"{area:.4f} {model}" for model, area in areas.items()})
        axes.plot([0, 1], [0, 1], ":", color="0.6", linewidth=0.8)
        axes.set(xlim=(0, 1), ylim=(0, 1.005), xlabel="false positive rate", ylabel="true positive rate")
        axes.set_title(f"{task}: {TASK_TITLES[task]}")
        _legend(axes, _METRICS[metric][0])
        limit = LOW_FPR * (10 if task == "T2" else 1)
        inset = axes.inset_axes((0.56, 0.1, 0.4, 0.36))
        self._draw(inset, lines, {})
        highest = max(np.interp(limit, *line) for line in lines.values())
        inset.set(xlim=(0, limit), ylim=(0, 1.05 * highest or 1), xticks=(0, limit / 2, limit))
        inset.tick_params(labelsize=7)

    def _recall(self, task: str, lines: Mapping[str, Line], axes: Axes) -> None:
        sizes = {model: np.interp(WANTED_RECALL, line.y, line.x) for model, line in lines.items()}
        self._draw(axes, lines, {model: f"{size:,.0f} {model}" for model, size in sizes.items()})
        if "candidate_recall" in (pool := self.test.figures(task).get("pool", {})):
            size, held = pool["pairs"].value, pool["candidate_recall"].value
            axes.plot(size, held, "D", color="black", label=f"the pool holds {held:.0%} in {size:,.0f}", zorder=4)
        axes.axhline(WANTED_RECALL, linestyle=":", color="0.4", linewidth=0.8)
        axes.set(xscale="log", ylim=(0, 1.005), xlabel="pairs in the pool", ylabel="share of the events held")
        axes.set_xlim(left=min(np.interp(0.01, line.y, line.x) for line in lines.values()))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_title(f"{task}: {TASK_TITLES[task]}")
        _legend(axes, f"pairs that hold {WANTED_RECALL:.0%}")

    def _draw(self, axes: Axes, lines: Mapping[str, Line], labels: Mapping[str, str]) -> None:
        colours = self.curves.colours()
        for model, line in lines.items():
            # Colours come round again in a long list, and then the dashes tell the models apart.
            dashes = ("-", "--", ":", "-.")[max(list(colours).index(model) - 1, 0) // (len(COLOURS) - 1) % 4]
            width, layer = (2.2, 3) if model == FORECASTER else (1.1, 2)
            axes.plot(*line, dashes, color=colours[model], linewidth=width, zorder=layer, label=labels.get(model))


_METRICS = {
    "auroc": ("AUROC", 0.5, "{:.4f}"),
    "macro_auroc": ("macro AUROC", 0.5, "{:.4f}"),
    "ap_lift": ("AP-lift", 0.0, "{:,.1f}"),
    "hierarchy_violations": ("pairs whose relation is likelier than their co-occurrence", 0.0, "{:.2%}"),
}
"""The axis's label, where its bars start, and how a value is spelt."""


def _auroc(task: str) -> str:
    return "macro_auroc" if task == "T2" else "auroc"


def _compared(title: str, backtest: Backtest, task: str, metric: str, models: Mapping[str, str]) -> Iterator[Panel]:
    """A panel of bars, if at least two of the models were measured."""
    figures = backtest.figures(task)
    bars = {label: figures[model][metric] for model, label in models.items() if metric in figures.get(model, {})}
    if len(bars) > 1:
        yield partial(_bars, title, metric, bars)


def _bars(title: str, metric: str, bars: Mapping[str, Figure], axes: Axes) -> None:
    label, start, spelling = _METRICS[metric]
    values, spreads = np.array([(figure.value, figure.deviation or 0) for figure in bars.values()]).T
    ours = [name in ("HiSCoR-EF", "HiSCoR-State") or name.endswith(", temporal") for name in bars]
    colours = np.where(ours, COLOURS[0], "#a9b8cf")
    drawn = axes.barh(list(bars), values - start, 0.62, left=start, xerr=spreads, color=colours)
    spelt = [
        " ±".join(spelling.format(number) for number in (figure.value, figure.deviation) if number is not None)
        for figure in bars.values()
    ]
    axes.bar_label(drawn, spelt, padding=4, fontsize=8)
    axes.set_xlim(min(start, values.min()), start + 1.5 * max((values + spreads).max() - start, 0.01))
    axes.set_xticks([tick for tick in axes.get_xticks()[:-1] if tick >= start and (metric == "ap_lift" or tick <= 1)])
    if metric == "hierarchy_violations":
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(title=title, xlabel=fill(label, 40))
    axes.invert_yaxis()


def _differences(differences: Mapping[str, Figure], axes: Axes) -> None:
    axes.axvline(0, color="0.4", linewidth=0.8)
    axes.plot([figure.value for figure in differences.values()], list(differences), "o", color=COLOURS[0])
    for name, figure in differences.items():
        if figure.low is not None and figure.high is not None:
            axes.hlines(name, figure.low, figure.high, color=COLOURS[0])
    axes.set(title="T1: paired differences", xlabel="AUROC, less HiSCoR-State's", ylim=(len(differences) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=5)


def _legend(axes: Axes, title: str) -> None:
    axes.legend(title=title, loc="upper left", bbox_to_anchor=(0, -0.16), alignment="left", title_fontsize=8)


def _svg(panels: Sequence[Panel], caption: str) -> bytes:
    columns, file = min(len(panels), 3), BytesIO()
    rows = -(-len(panels) // columns)
    with matplotlib.rc_context(_STYLE):
        canvas = Canvas(figsize=(4.4 * columns, 3.5 * rows))
        grid = canvas.add_gridspec(rows, columns, left=0, right=1, bottom=0, top=1, wspace=0.42, hspace=0.42)
        for at, panel in enumerate(panels):
            panel(canvas.add_subplot(grid[at]))
        drawn = canvas.get_tightbbox().transformed(canvas.dpi_scale_trans + canvas.transFigure.inverted())
        canvas.text(drawn.x0, drawn.y0 - 0.04, fill(caption, 78 * columns), va="top", fontsize=8, color="0.35")
        canvas.savefig(file, format="svg", bbox_inches="tight", metadata={"Date": None})
    return file.getvalue()
