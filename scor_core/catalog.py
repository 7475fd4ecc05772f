"""Every model that the backtest knows by name. Adding one is a file and a line here."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Final, NamedTuple

from scor_core.errors import ScorError

FORECASTER = "hiscor-plus"
DEFAULT_VIEW: Final = "stratified"


class Entry(NamedTuple):
    """Where a model's class is, and how it differs from the run's `model` settings."""

    path: str
    changes: dict[str, Any] = {}  # noqa: RUF012
    tasks: tuple[str, ...] | None = None
    """Unset: all that the class has."""


_HISCOR = "scor_core.training.hiscor:HiSCoRFamily"
_EF = {"refined": False}
_STATE = _EF | {"temporal": False}

_FAMILY = {
    "hiscor": Entry(_HISCOR),
    "hiscor-no-temporal": Entry(_HISCOR, {"temporal": False}),
    "hiscor-ef": Entry(_HISCOR, _EF),
    "hiscor-state": Entry(_HISCOR, _STATE),
}

ABLATIONS = {
    "hiscor-ef-no-semantic": Entry(_HISCOR, _EF | {"semantic": False}, ("T1",)),
    "hiscor-ef-no-cooccurrence": Entry(_HISCOR, _EF | {"cooccurrence": False}, ("T1",)),
    "hiscor-ef-no-relations": Entry(_HISCOR, _EF | {"relations": False}, ("T1",)),
    "hiscor-state-no-type": Entry(_HISCOR, _STATE | {"relation_type": False}, ("T1",)),
    "hiscor-state-no-direction": Entry(_HISCOR, _STATE | {"relation_direction": False}, ("T1",)),
    "hiscor-state-no-weight": Entry(_HISCOR, _STATE | {"relation_weight": False}, ("T1",)),
    "hiscor-state-two-towers": Entry(_HISCOR, _STATE | {"head": "two-towers"}, ("T1",)),
    "hiscor-state-unconstrained": Entry(_HISCOR, _STATE | {"head": "unconstrained"}, ("T1",)),
}

_BASELINES = {
    "boosted-trees": "boosted_trees:BoostedTrees",
    "graphmixer": "graphmixer:GraphMixer",
    "dygformer": "dygformer:DyGFormer",
    "marwitz-topology": "marwitz:Topology",
    "marwitz-context": "marwitz:Context",
    "marwitz-concat": "marwitz:Concat",
    "marwitz-mixture": "marwitz:Mixture",
    "science4cast": "science4cast:Science4Cast",
    "distmult": "embeddings:DistMult",
    "complex": "embeddings:ComplEx",
    "rotate": "embeddings:RotatE",
    "recb": "recb:RecB",
    "daemon": "daemon:DaeMon",
    "ultra": "ultra:Ultra",
    "scibert-pair": "name_pair:NamePair",
    "pathcon": "pathcon:PathCon",
    "degree": "untrained:Degree",
    "activity": "untrained:Activity",
    "common-neighbours": "untrained:CommonNeighbours",
    "two-hop": "untrained:TwoHop",
}

MODELS = {
    FORECASTER: Entry("scor_core.training.plus:HiSCoRPlusModel"),
    **_FAMILY,
    **ABLATIONS,
    **{name: Entry(f"scor_core.baselines.{path}") for name, path in _BASELINES.items()},
}


def model_names(asked: Iterable[str]) -> list[str]:
    """The names, with `all` spelt out and none twice. An outsider's is its package.module:Class."""
    names = list(dict.fromkeys(name for one in asked for name in (MODELS if one == "all" else [one])))
    for name in names:
        if name not in MODELS and ":" not in name:
            near = get_close_matches(name, MODELS, n=1)
            remedy = f"Did you mean {near[0]}?" if near else f"Give all, package.module:Class or: {', '.join(MODELS)}."
            raise ScorError(f"There is no model {name!r}. {remedy}")
    return names


def entry_of(name: str) -> Entry:
    return MODELS.get(name, Entry(name))
