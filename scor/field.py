"""A work folder's answers as DataFrames. The commands give the same ones, from the same functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from scor_core.catalog import DEFAULT_VIEW
from scor_core.errors import ScorError
from scor_core.query import evidence, explanation, forecasts, own_work, trends
from scor_core.query.hindsight import TrackRecord
from scor_core.query.outlook import Outlook
from scor_core.query.pair_files import read_pairs
from scor_core.query.results import Results


@dataclass(frozen=True)
class Explanation:
    """What `scor explain` shows."""

    forecast: dict[str, Any]
    track_record: TrackRecord | None
    trends: pd.DataFrame
    papers: pd.DataFrame
    bridges: pd.DataFrame
    bridge_papers: pd.DataFrame
    outcome_papers: pd.DataFrame


class Field:
    """The last complete run of a work folder, at one cutoff."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def __repr__(self) -> str:
        return f"<scor.Field {self.corpus}, from {self.cutoff} to {self.window_end}>"

    @property
    def corpus(self) -> str:
        return self._outlook.results.corpus

    @property
    def cutoff(self) -> date:
        return self._outlook.cutoff

    @property
    def window_end(self) -> date:
        return self._outlook.window_end

    @property
    def has_types(self) -> bool:
        """False where the papers state too few relations. Pairs then rank by co-occurrence, and types are null."""
        return self._outlook.has_types

    def as_of(self, cutoff: date | str) -> "Field":
        """The same run at its "test" cutoff, where forecasts also say whether they came true."""
        return Field(Outlook.of(self._outlook.results, cutoff))

    def forecast(
        self,
        concept: str | Iterable[str] = (),
        *,
        like: str | Path | None = None,
        top: int = 20,
        rank: Literal["likely", "surprise"] = "likely",
        task: Literal["T0", "T1"] = "T1",
        type: str | None = None,
        unmet: bool = False,
        fold: bool = True,
        themes: bool = False,
    ) -> pd.DataFrame:
        """The field's best pairs, or those of some concepts or of a text. The options are those of `scor forecast`."""
        selection, concepts = forecasts.Selection(top, rank, task, type, unmet, fold, themes), _several(concept)
        if like is not None:
            concepts += self.concepts_like(like)
        if concepts:
            return forecasts.top_partners(self._outlook, concepts, selection).to_pandas()
        return forecasts.top_pairs(self._outlook, selection).to_pandas()

    def concepts_like(self, like: str | Path) -> list[str]:
        """The concepts that best describe an abstract, or a file of papers."""
        return own_work.concepts_like(self._outlook, like)

    def score(self, pairs: Iterable[tuple[str, str]] | str | Path) -> pd.DataFrame:
        """One row for each pair, or for each in a file, in order. Where there is no forecast, `note` says why."""
        pairs = read_pairs(Path(pairs)) if isinstance(pairs, str | Path) else pairs
        return forecasts.given_pairs(self._outlook, list(pairs)).to_pandas()

    def explain(self, a: str, b: str, *, top: int = 5) -> Explanation:
        """A pair's chances, track record and trends, with up to `top` papers and bridges."""
        forecast, record, *tables = explanation.explain(self._outlook, a, b, top)
        return Explanation(forecast, record, *(table.to_pandas() for table in tables))

    def papers(self, pairs: Iterable[tuple[str, str]], *, top: int = 5) -> pd.DataFrame:
        """The papers that name both concepts of each pair, with quotations and links."""
        return evidence.joint_papers(self._outlook, list(pairs), top).to_pandas()

    def bridges(self, pairs: Iterable[tuple[str, str]], *, top: int = 5) -> pd.DataFrame:
        """The concepts that papers name with each of a pair's two."""
        return evidence.bridges(self._outlook, list(pairs), top).to_pandas()

    def trends(self, concept: str | Iterable[str], *, periods: int = trends.PERIODS) -> pd.DataFrame:
        """Concepts' papers, and their share of all, in periods as long as the horizon."""
        return trends.trends(self._outlook, _several(concept), periods).to_pandas()

    def rising(self, *, top: int = 20, fold: bool = True) -> pd.DataFrame:
        """The concepts whose share of the papers grew most surely in the last period."""
        return trends.rising(self._outlook, top, fold=fold).to_pandas()

    def concepts(self, text: str = "", *, top: int = 20) -> pd.DataFrame:
        """The commonest concepts whose names or aliases hold this text."""
        return self._outlook.names.search(text, top).to_pandas()

    def backtest(self, view: str = DEFAULT_VIEW) -> pd.DataFrame:
        """Each task's, model's and metric's mean over seeds, with its 95% interval."""
        backtest = self._outlook.results.backtest(view)
        if not len(backtest.rows):
            raise ScorError(f"This run has no backtest of the view {view!r}. See: scor evaluate --help")
        return pd.DataFrame(
            {"task": task, "model": model, "metric": metric, **figure._asdict()}
            for task in sorted(set(backtest.rows["task"].to_pylist()))
            for model, figures in sorted(backtest.figures(task).items())
            for metric, figure in sorted(figures.items())
        )

    def table(self, name: str) -> pd.DataFrame:
        """Any of the run's tables, as published."""
        results = self._outlook.results
        if name not in results.manifest.versions:
            raise ScorError(
                f"There is no table {name!r}. This run has: {', '.join(sorted(results.manifest.versions))}."
            )
        return results.tables.read(name).to_pandas()


def open(work: str | Path) -> Field:
    """The live forecasts of a work folder."""
    return Field(Outlook.of(Results.open(work)))


def _several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
