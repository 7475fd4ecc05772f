"""Files that lie on this machine or in an object store.

A store's files are worked on as copies under this machine's cache, so the rest of scor sees only paths. `fetch` and
`save` bring a copy and its store in line. For any other path they do nothing.
"""

import fcntl
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count, pairwise
from pathlib import Path

from pyarrow.fs import FileInfo, FileSelector, FileSystem, FileType, LocalFileSystem, copy_files

from scor_core.errors import ScorError
from scor_core.machine import cache_folder
from scor_core.ticking import every

SCHEME = "s3://"
ENDPOINT_VARIABLE = "AWS_ENDPOINT_URL"
SAVE_EVERY_SECONDS = 15


def is_url(location: str | Path) -> bool:
    return bool(re.match(r"\w\w+://", str(location)))


def path_of(location: str | Path) -> Path:
    """Where this machine has, or would have, the files of a path or a URL."""
    if not is_url(location):
        return Path(location).expanduser().resolve()
    # Neither message repeats the URL, which may hold a secret.
    if not str(location).startswith(SCHEME):
        raise ScorError(f"The only URLs that scor opens are {SCHEME}BUCKET/PATH. Download the files, or mount them.")
    key = str(location).removeprefix(SCHEME)
    if not re.fullmatch(r"[\w.-]+(/[^?]*)?", key) or {".", ".."} & set(key.split("/")):
        raise ScorError(
            f"A store's URL must be plain: {SCHEME}BUCKET/PATH. Give credentials as AWS_ACCESS_KEY_ID and "
            f"AWS_SECRET_ACCESS_KEY, and a server as {ENDPOINT_VARIABLE}."
        )
    _copies().mkdir(mode=0o700, parents=True, exist_ok=True)
    return _copies() / key


def location_of(path: Path) -> str:
    """The name that holds on every machine: the URL of a copy, and any other path as it is."""
    return SCHEME + path.relative_to(_copies()).as_posix() if is_copy(path) else str(path)


def is_copy(path: Path) -> bool:
    return path.is_relative_to(_copies())


def original(path: Path) -> tuple[FileSystem, str]:
    """The file system that holds a path's real files, and their name there."""
    if not is_copy(path):
        return LocalFileSystem(), str(path)
    key = path.relative_to(_copies())
    return _bucket(key.parts[0], _copies()), key.as_posix()


def read(path: Path) -> bytes | None:
    """The original's bytes, or None where there is none."""
    with _reaching(path) as (store, key), suppress(FileNotFoundError, NotADirectoryError):
        # A store is asked for the size and then for so many bytes, so an object that is replaced between comes cut.
        readings = (store.open_input_stream(key, compression=None).read() for _ in count())
        return next(one for one, again in pairwise(readings) if one == again) if is_copy(path) else next(readings)
    return None


def exists(path: Path) -> bool:
    return facts_of(path).type != FileType.NotFound


def facts_of(path: Path) -> FileInfo:
    with _reaching(path) as (store, key):
        return store.get_file_info(key)


def entries(folder: Path) -> dict[Path, FileInfo]:
    """What a folder's original holds, one level deep."""
    with _reaching(folder) as (store, key):
        found = store.get_file_info(FileSelector(key, allow_not_found=True))
        return {folder / one.base_name: one for one in found if one.base_name not in ("", ".", "..")}


def files(path: Path) -> dict[Path, FileInfo]:
    """The original's files at or under a path."""
    with _reaching(path) as (store, key):
        if (itself := facts_of(path)).is_file:
            return {path: itself}
        found = store.get_file_info(FileSelector(key, allow_not_found=True, recursive=True))
        names = {Path(one.path).relative_to(key): one for one in found if one.is_file}
        return {path / name: one for name, one in names.items() if ".." not in name.parts}


def fetch(path: Path) -> Path:
    """Makes the copy of a file or a folder the same as the store's, and returns its path."""
    if is_copy(path):
        with _one_fetch_at_a_time():
            stored = files(path)
            for file in set(_copied(path)) - set(stored):
                file.unlink(missing_ok=True)
            for file in (file for file, facts in stored.items() if not _is_same(file, facts)):
                with _reaching(file) as (store, key), replacing(file) as draft:
                    copy_files(key, str(draft), source_filesystem=store, destination_filesystem=LocalFileSystem())
                    os.utime(draft, ns=(stored[file].mtime_ns,) * 2)
    return path


def save(path: Path) -> None:
    """Sends the store those files at or under a path that it lacks, or has otherwise."""
    if is_copy(path):
        stored = files(path)
        for file in _copied(path):
            if file not in stored or not _is_same(file, stored[file]):
                put(file, file)


def put(source: Path, path: Path) -> None:
    """Makes a file's bytes the original of a copy, in one step."""
    with _reaching(path) as (store, key), source.open("rb") as file:
        copy_files(str(source), key, source_filesystem=LocalFileSystem(), destination_filesystem=store)
        if source == path:  # by its descriptor, since a newer file may have taken the name meanwhile
            os.utime(file.fileno(), ns=(store.get_file_info(key).mtime_ns,) * 2)


def remove(path: Path) -> None:
    """Deletes a file or a folder, and its copy."""
    with _reaching(path) as original_place:
        for store, key in (original_place, (LocalFileSystem(), str(path))):
            if (kind := store.get_file_info(key).type) != FileType.NotFound:
                with suppress(FileNotFoundError):
                    (store.delete_dir if kind == FileType.Directory else store.delete_file)(key)


@contextmanager
def saving(folder: Path) -> Iterator[None]:
    """Saves a folder now and then while a block adds whole files to it, and at the block's end."""
    try:
        with every(SAVE_EVERY_SECONDS, lambda: save(folder), ignoring=(ScorError, OSError)):
            yield
    finally:
        save(folder)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which then takes the place of `path`. Readers see the old file or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copies() -> Path:
    """Two servers may have buckets of one name."""
    server = hashlib.sha256(os.environ.get(ENDPOINT_VARIABLE, "").encode()).hexdigest()[:8]
    return cache_folder() / "stores" / server


def _copied(path: Path) -> list[Path]:
    """Less the drafts that are being written."""
    return sorted(file for file in (path, *path.rglob("[!.]*")) if file.is_file())


def _is_same(copy: Path, stored: FileInfo) -> bool:
    # A listing may give a time to the millisecond that a single object's headers give to the second.
    if not copy.is_file():
        return False
    return (copy.stat().st_size, copy.stat().st_mtime_ns // 10**9) == (stored.size, stored.mtime_ns // 10**9)


@cache
def _bucket(name: str, _server: Path) -> FileSystem:
    if os.environ.get(ENDPOINT_VARIABLE):  # only Amazon's own machines have a service that hands out credentials
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    return FileSystem.from_uri(SCHEME + name)[0]


@contextmanager
def _reaching(path: Path) -> Iterator[tuple[FileSystem, str]]:
    try:
        yield original(path)
    except OSError as error:
        if not is_copy(path) or (error.errno and "AWS" not in str(error)):
            raise
        raise ScorError(
            f"The store of {location_of(path)} cannot be used: {str(error).rpartition('operation: ')[-1]}. Check the "
            f"bucket's name, the network, {ENDPOINT_VARIABLE} and the credentials, and run the same command again."
        ) from None


@contextmanager
def _one_fetch_at_a_time() -> Iterator[None]:
    """A machine's workers all want the same files. The first brings them."""
    with (_copies() / ".fetching").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
