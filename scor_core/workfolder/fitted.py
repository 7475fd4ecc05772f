"""What decides each of the forecaster's two fits, and whether an earlier live one may serve a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from scor_core import stores
from scor_core.config.loading import setting_names
from scor_core.errors import ScorError
from scor_core.stages import Stage, stages_until
from scor_core.workfolder.records import digest_of, last_record, recipe
from scor_core.workfolder.reuse import data_digest
from scor_core.workfolder.run import Run

BASIS_FILE = "basis.json"
_REMEDY = "Leave out --reuse-model, and the model is fitted afresh."


class Basis(BaseModel):
    """basis.json: the last file to be written into a cutoff's folder of weights, or of scorer files."""

    digest: str
    """Of everything that decided the folder's files."""


class Fit(Basis):
    """The basis of weights, with the way in which they and their inputs were made."""

    cutoff: date
    settings: dict[str, Any]
    recipes: dict[str, str]

    @classmethod
    def at(cls, run: Run, cutoff: date) -> Self:
        """The fit for the test or the live cutoff. It reads every window before that cutoff, and its snapshot."""
        recipes, settings = _recipes(run), _settings(run)
        read = [windows_digest(run, [day for day in run.cutoffs.past if day < cutoff]), str(cutoff)]
        if cutoff == run.cutoffs.live:
            read.append(windows_digest(run, [cutoff]))
        return cls(digest=digest_of([recipes, settings, read]), cutoff=cutoff, settings=settings, recipes=recipes)


def windows_digest(run: Run, cutoffs: Sequence[date]) -> str:
    """A digest of these cutoffs' snapshots and of their windows' labels."""
    return digest_of([data_digest(run, ("snapshots", "vectors", "bench"), cutoff) for cutoff in cutoffs])


def known_digest(run: Run, cutoff: date) -> str:
    """A digest of the snapshot and the pool at the test or the live cutoff. Papers in its window leave it alone."""
    return data_digest(run, ("candidates",), cutoff)


def reusable_live_model(run: Run) -> tuple[Path, Fit]:
    """The last live weights, if today's settings and code would have made them. It needs no stage to have run."""
    record = last_record(run.work, "train")
    weights = stores.files(run.work.files("train", record.fingerprint)) if record else {}
    found = sorted(path for path in weights if path.name == BASIS_FILE)
    if len(found) < 2:
        raise ScorError(f"{run.work.location} has no trained model to reuse. {_REMEDY}")
    fit = run.work.read(found[-1], Fit)
    assert fit is not None
    now = _settings(run)
    if changed := [name for name in now if name in fit.settings and fit.settings[name] != now[name]]:
        differences = "; ".join(f"{name} was {fit.settings[name]}, and is now {now[name]}" for name in changed)
        raise ScorError(f"The live model was made with other settings: {differences}. Set them as they were. {_REMEDY}")
    if stages := sorted({name for name, _ in fit.recipes.items() ^ _recipes(run).items()}):
        raise ScorError(
            f"The live model was made with other code, or other files that the settings name, in: {', '.join(stages)}. "
            + _REMEDY
        )
    return found[-1].parent, fit


def _makers(run: Run) -> Iterator[Stage]:
    """The stages that shape the weights. Ingest only says which papers there are, and no fit reads the pool."""
    for stage in stages_until("train", run.settings):
        if stage.name not in ("ingest", "candidates"):
            yield replace(stage, settings=tuple(name for name in stage.settings if name != "reuse_model"))


def _recipes(run: Run) -> dict[str, str]:
    return {stage.name: recipe(run, stage) for stage in _makers(run)}


def _settings(run: Run) -> dict[str, Any]:
    sections = {"horizon_months", *(name for stage in _makers(run) for name in stage.settings)}
    names = (name for name in setting_names(run.settings) if {name, name.partition(".")[0]} & sections)
    return {name: to_jsonable_python(attrgetter(name)(run.settings)) for name in names}
