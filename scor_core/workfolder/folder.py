"""The layout of a work folder, and its small JSON files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from scor_core import stores
from scor_core.config.section import STORED
from scor_core.errors import ScorError

FORMAT_VERSION = 1

Document = TypeVar("Document", bound=BaseModel)


class Format(BaseModel):
    """scor.json: marks a work folder, and says which layout it has."""

    format_version: int


@dataclass(frozen=True)
class WorkFolder:
    """The folder in which stages meet."""

    root: Path
    """Of a folder in a store, this machine's copy. It holds only what has been fetched."""

    def __reduce__(self) -> tuple[Any, ...]:
        return self._at, (self.location,)  # another machine keeps its copy elsewhere

    @classmethod
    def open(cls, location: str | Path) -> Self:
        """An existing work folder."""
        work = cls._at(location)
        found = work.read("scor.json", Format)
        if found is None:
            raise ScorError(f"{location} is not a work folder. Make one with: scor run SOURCE --work {location}")
        if found.format_version > FORMAT_VERSION:
            raise ScorError(
                f"{location} has format {found.format_version}, and this scor reads up to {FORMAT_VERSION}. "
                "Upgrade scor."
            )
        return work

    @classmethod
    def create(cls, location: str | Path) -> Self:
        """A work folder, made if need be. Runs delete their own old files, so a folder of other files is refused."""
        work = cls._at(location)
        if not stores.exists(work.root / "scor.json"):
            try:
                if any(not path.name.startswith((".", "lost+found")) for path in stores.entries(work.root)):
                    raise ScorError(f"{location} holds files that are not scor's. Give --work a new or empty folder.")
                work.write("scor.json", Format(format_version=FORMAT_VERSION))
            except OSError as error:
                cause = os.strerror(error.errno or 0)
                raise ScorError(f"The work folder {location} cannot be made: {cause}.") from None
        return cls.open(location)

    @classmethod
    def _at(cls, location: str | Path) -> Self:
        root = stores.path_of(location)
        if unfit := sorted(set(str(root)) & set("[]{}*?:\\|^")):
            raise ScorError(f"Spark and Delta misread {' '.join(unfit)} in {location}. Choose another --work.")
        return cls(root)

    @property
    def location(self) -> str:
        """The path or the URL."""
        return stores.location_of(self.root)

    @property
    def logs(self) -> Path:
        """The engines' output. It stays on the machine that started them."""
        return self.root / "logs"

    @property
    def scratch(self) -> Path:
        """The engines' temporary files. Emptied when a run ends."""
        return self.root / "scratch"

    @property
    def parcels(self) -> Path:
        """In a store: the user's files, as they were sent to the workers."""
        return self.root / "parcels"

    def table(self, name: str) -> Path:
        return self.root / "tables" / name

    def files(self, stage: str, fingerprint: str) -> Path:
        """Where a stage keeps what is not a table. A new fingerprint gets a new folder, so published files stay."""
        return self.root / "files" / f"{stage}-{fingerprint}"

    def read(self, name: str | Path, kind: type[Document]) -> Document | None:
        """One of the folder's JSON files, or None where it has not been written."""
        stored = stores.read(self.root / name)
        try:
            return None if stored is None else kind.model_validate_json(stored, context=STORED)
        except ValidationError as error:
            raise ScorError(
                f"{stores.location_of(self.root / name)} is damaged ({error.errors()[0]['msg']}). "
                "Delete it and run again."
            ) from None

    def write(self, name: str | Path, document: BaseModel) -> None:
        """Replaces one of the folder's JSON files in a single step."""
        with stores.replacing(path := self.root / name) as draft:
            draft.write_text(document.model_dump_json(indent=1), encoding="utf-8")
            if stores.is_copy(path):
                stores.put(draft, path)
