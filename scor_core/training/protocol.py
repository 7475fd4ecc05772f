"""Which windows the forecaster may learn from (promise 1), from the backtest's to the live one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from scor_core.config import Settings
from scor_core.cutoffs import Cutoffs
from scor_core.errors import ScorError
from scor_core.features.periods import Period
from scor_core.models.network import PairModel
from scor_core.scoring.calibration import CALIBRATION_FILE
from scor_core.stores import replacing
from scor_core.training.loop import rank
from scor_core.training.plus import NETWORKS, Course, forecaster_stamp
from scor_core.training.state import Log, read_state
from scor_core.workfolder.tables import Tables

FEWEST_COOCCURRENCES = 20


class UnfitCorpus(ScorError):
    """The windows hold too little to learn from."""


@dataclass(frozen=True)
class Protocol:
    """The backtest's forecaster never meets the test window. The live one is a refit on every finished window."""

    tables: Tables
    cutoffs: Cutoffs
    settings: Settings
    device: torch.device
    folder: Path
    """Gets a folder for each of the test and live cutoffs."""
    report: Callable[[str, int, int], None]

    def fit(self, *, backtest: bool = True, live: bool = True) -> None:
        """Without `backtest`, its weights are in the folder already."""
        periods = [Period(self.tables, cutoff) for cutoff in self.cutoffs.all]
        logs = self._fit_backtest(periods) if backtest else self._saved_logs()
        if live:
            self._refit(periods, logs)

    def _fit_backtest(self, periods: list[Period]) -> dict[str, Log]:
        *training, validation, test, _ = periods
        self._check(training[-1], validation)
        course = self._course("backtest", training, validation, test)
        parts = [part for part in NETWORKS if part != "type" or course.has_types]
        fits = {part: course.fit(part, validation) for part in parts}
        self._calibrate(course, fits["link"][0], validation, "type" in fits)
        validation.forget()
        return {part: log for part, (_, log) in fits.items()}

    def _saved_logs(self) -> dict[str, Log]:
        files = {part: self.folder / str(self.cutoffs.test) / f"{part}.safetensors" for part in NETWORKS}
        stamp = forecaster_stamp(self.settings)
        return {part: read_state(file, stamp)[0] for part, file in files.items() if file.exists()}

    def _refit(self, periods: list[Period], logs: dict[str, Log]) -> None:
        *_, validation, test, live = periods
        course = self._course("live", periods[:-1], live, live)
        # No window is left to choose on, so each trains for the share of its schedule that served the backtest best.
        refits = {part: course.fit(part, share=log.chosen.step / log.step)[0] for part, log in logs.items()}
        self._calibrate(course, refits["link"], test if _has_events(test) else validation, "type" in refits)

    def _course(self, name: str, periods: list[Period], latest: Period, used_at: Period) -> Course:
        self.report(f"reading the {name} windows", 0, 0)
        facts = self.settings.seed, self.settings, self.device, self.folder / str(used_at.cutoff)
        return Course(periods, latest, *facts, lambda part, done, total: self.report(f"{name} {part}", done, total))

    def _calibrate(self, course: Course, link: PairModel, period: Period, has_relations: bool) -> None:
        calibration = course.calibration(link, period, has_relations)
        if rank() == 0:
            with replacing(course.folder / CALIBRATION_FILE) as draft:
                draft.write_text(calibration.model_dump_json(), encoding="utf-8")

    def _check(self, *periods: Period) -> None:
        for period in periods:
            if not _has_events(period):
                raise UnfitCorpus(
                    f"Fewer than {FEWEST_COOCCURRENCES} pairs of known concepts co-occur in the window after "
                    f"{period.cutoff}, which is too few to learn from. Add papers, or raise horizon_months."
                )


def _has_events(period: Period) -> bool:
    rows = period.window("T1", 100_000).rows
    return float(rows.weight @ rows.cooccurs) >= FEWEST_COOCCURRENCES
