"""Getting a user's files to the workers, which share no disk with the user where the work folder is in a store."""

from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel

from scor_core import stores
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import digest_of, file_digest, files_in

Settings = TypeVar("Settings", bound=BaseModel)


class Parcel(NamedTuple):
    """A file or a folder, under a name that every worker can open."""

    location: str

    @classmethod
    def of(cls, path: Path, work: WorkFolder) -> Self:
        """Sends the files to the work folder's store, unless they are in a store already."""
        if stores.is_copy(path) or not stores.is_copy(work.root):
            return cls(stores.location_of(path))
        files = {file.relative_to(path.parent): file for file in files_in(path)}
        folder = work.parcels / digest_of([(str(name), file_digest(file)) for name, file in files.items()])
        sent = stores.files(folder)
        for name in (name for name in files if folder / name not in sent):
            stores.put(files[name], folder / name)
        return cls(stores.location_of(folder / path.name))

    def open(self) -> Path:
        """On a worker."""
        return stores.fetch(stores.path_of(self.location)) if stores.is_url(self.location) else Path(self.location)


class Packed(Generic[Settings]):
    """Settings together with the files that they name."""

    def __init__(self, settings: Settings, work: WorkFolder) -> None:
        self._settings = settings
        self._parcels = {name: Parcel.of(value, work) for name, value in settings if isinstance(value, Path)}

    def open(self) -> Settings:
        """On a worker: the settings, naming its own copies."""
        return self._settings.model_copy(update={name: parcel.open() for name, parcel in self._parcels.items()})
