from types import SimpleNamespace

import pytest
from hypothesis import settings
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

from scor_core import stores
from scor_core.engines.privacy import stay_on_this_machine

stay_on_this_machine()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from spark_jobs.session import start_session

    session = start_session(tmp_path_factory.mktemp("spark"), heap=2, brief=True)
    session.conf.set("spark.sql.shuffle.partitions", 2)
    yield session
    session.stop()


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    from tests.published import publish

    return publish(tmp_path_factory.mktemp("published"))


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """A folder that stands in for the store s3://bucket. `move_to` changes the machine whose copies are used."""

    def move_to(machine):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / machine))

    (folder := tmp_path / "store" / "bucket").mkdir(parents=True)
    monkeypatch.setattr(stores, "_bucket", lambda *_: SubTreeFileSystem(str(folder.parent), LocalFileSystem()))
    real_put = stores.put

    def put(source, path):  # a store needs no folders made
        (folder.parent / stores.original(path)[1]).parent.mkdir(parents=True, exist_ok=True)
        real_put(source, path)

    monkeypatch.setattr(stores, "put", put)
    move_to("first")
    return SimpleNamespace(folder=folder, move_to=move_to)
