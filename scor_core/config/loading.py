"""From a TOML profile and KEY=VALUE overrides to checked settings."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scor_core.config import Settings
from scor_core.errors import ScorError


def load_settings(profile: Path | None = None, overrides: Sequence[str] = (), base: Settings | None = None) -> Settings:
    """The defaults (or `base`, where no profile is given), then the profile, then the overrides."""
    values = _read_profile(profile) if profile else (base or Settings()).model_dump(exclude_defaults=True)
    for override in overrides:
        _apply(override, values)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise ScorError("\n".join(map(_explain, error.errors()))) from None


def setting_names(section: BaseModel, prefix: str = "") -> Iterator[str]:
    """The dotted name of every setting in a section."""
    for name, value in section:
        if isinstance(value, BaseModel):
            yield from setting_names(value, f"{prefix}{name}.")
        else:
            yield prefix + name


def _read_profile(profile: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(profile.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ScorError(f"The profile {profile} cannot be read as TOML: {error}") from None


def _apply(override: str, values: dict[str, Any]) -> None:
    key, equals, value = override.partition("=")
    if not equals:
        raise ScorError(f"--set takes KEY=VALUE, and {override!r} has no '='.")
    *sections, name = key.strip().split(".")
    for section in sections:
        if not isinstance(values.get(section), dict):
            values[section] = {}
        values = values[section]
    values[name] = value.strip() or None


def _explain(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] != "extra_forbidden":
        given = re.sub(r"(?<=://).*(?=@)|(?<=\?)\w+=.*", "...", repr(error["input"]))  # an address may hold a secret
        return f"The setting {key} cannot be {given}: {error['msg'].removeprefix('Value error, ')}."
    near = get_close_matches(key, list(setting_names(Settings())), n=1, cutoff=0.5)
    return f"There is no setting {key}." + (f" Did you mean {near[0]}?" if near else "")
