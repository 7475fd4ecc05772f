"""What a checkpoint says of its making. Its weights mean nothing under other settings, features or encoders."""

from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from scor_core.config import Settings
from scor_core.errors import ScorError
from scor_core.workfolder.records import code_digest

_INPUTS = ("features", "models/inputs.py", "graph.py", "vectors", "identities/biencoder.py", "identities/weights")


class Stamp(BaseModel):
    settings: dict[str, Any]
    inputs: str
    """A digest of the code of the features, and of the shipped encoders."""

    @classmethod
    def of(cls, settings: Settings, *sections: str) -> Self:
        """`sections` are those that shape the network and its training."""
        stored = settings.model_dump(mode="json", include={"vectors", *sections})
        values = {f"{section}.{name}": value for section, named in stored.items() for name, value in named.items()}
        return cls(settings=values | {"horizon_months": settings.horizon_months}, inputs=_inputs_digest())

    def check(self, found: "Stamp | None", path: Path) -> None:
        """Raises unless a checkpoint has this stamp."""
        if found is None or found.inputs != self.inputs:
            difference = "other features or encoders"
        elif changed := [name for name, value in self.settings.items() if found.settings.get(name) != value]:
            difference = f"other settings ({', '.join(f'{name}={found.settings.get(name)}' for name in changed)})"
        else:
            return
        raise ScorError(f"{path} was trained with {difference}. Delete its folder, and it is trained again.")


@cache
def _inputs_digest() -> str:
    return code_digest(_INPUTS)
