"""The base of every group of settings."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

STORED = "stored"
"""The validation context of settings that a work folder recorded. Their files may have moved since."""


class Section(BaseModel):
    """Settings that cannot change once read, and that refuse a misspelt name."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


def _anchored(path: Path, *, folder: bool, info: ValidationInfo) -> Path:
    path = path.expanduser().absolute()
    if info.context != STORED and not (path.is_dir() if folder else path.is_file()):
        raise ValueError(f"there is no such {'folder' if folder else 'file'}")
    return path


UserFile = Annotated[Path, AfterValidator(lambda path, info: _anchored(path, folder=False, info=info))]
UserFolder = Annotated[Path, AfterValidator(lambda path, info: _anchored(path, folder=True, info=info))]
"""Made absolute, so that a job that starts elsewhere finds the same one."""


def without_secrets(address: str, place: str = "the environment") -> str:
    """Settings are stored in the work folder, so an address may hold no password or token."""
    if set(address) & set("@?"):
        raise ValueError(f"settings are stored, so put the key in {place}")
    return address


def _split_at_commas(items: Any) -> Any:
    return [item.strip() for item in items.split(",")] if isinstance(items, str) else items


Item = TypeVar("Item")
Listed = Annotated[tuple[Item, ...], BeforeValidator(_split_at_commas)]
"""A TOML array, or items with commas between them."""
