import pickle
from datetime import date

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from scor_core import stores
from scor_core.config.loading import load_settings
from scor_core.errors import ScorError
from scor_core.sources.files import source_files
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.parcels import Packed, Parcel
from scor_core.workfolder.records import table_version
from scor_core.workfolder.tables import Tables

URL = "s3://bucket/work"


def held(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_what_one_machine_saves_another_fetches_and_no_more(bucket):
    stores.save(write(stores.path_of(URL), {"a": "1", "b/c.gz": "2", "b/.7-draft": "half"}))
    bucket.move_to("second")
    write(stores.path_of(URL), {"a": "older", "deleted": "3"})
    assert held(stores.fetch(stores.path_of(URL))) == held(bucket.folder / "work") == {"a": "1", "b/c.gz": "2"}
    stores.remove(stores.path_of(URL) / "b")
    assert held(stores.path_of(URL)) == held(bucket.folder / "work") == {"a": "1"}


def test_a_file_travels_once(bucket, monkeypatch):
    stores.save(folder := write(stores.path_of(URL), {"a": "1"}))
    monkeypatch.setattr(stores, "copy_files", lambda *_, **__: pytest.fail("copied again"))
    stores.save(stores.fetch(folder))
    assert held(folder) == {"a": "1"}


def test_a_work_folder_finds_its_own_copy_on_the_machine_that_it_is_sent_to(bucket):
    sent = pickle.dumps(work := WorkFolder.create(URL))
    bucket.move_to("second")
    arrived = pickle.loads(sent)  # noqa: TID251
    assert arrived.location == URL and arrived.root != work.root
    assert arrived == WorkFolder.open(URL)


def test_a_prefix_that_holds_other_files_is_refused(bucket):
    write(bucket.folder, {"work/thesis.tex": "mine"})
    with pytest.raises(ScorError, match="not scor's"):
        WorkFolder.create(URL)


def test_tables_that_machines_write_in_turn_are_one_delta_table(bucket):
    for number in range(4):
        bucket.move_to(f"machine {number % 2}")
        tables = Tables(WorkFolder.create(URL))
        tables.append("log", pa.table({"cutoff": [date(2020, 1, 1 + number % 2)], "number": [number]}))
    bucket.move_to("reader")
    work = WorkFolder.open(URL)
    assert table_version(work, "log") == 3
    assert sorted(Tables(work, {"log": 2}).read("log", date(2020, 1, 1))["number"].to_pylist()) == [0, 2]
    assert sorted(DeltaTable(bucket.folder / "work/tables/log").to_pandas().number) == [0, 1, 2, 3]


def test_a_users_files_reach_a_worker_that_cannot_see_them(bucket, tmp_path):
    mine = write(tmp_path / "mine", {"papers.csv": "rows", "texts/1.md": "body"})
    work, settings = WorkFolder.create(URL), load_settings(None, [f"sources.full_text_folder={mine / 'texts'}"])
    parcel, packed = Parcel.of(mine / "papers.csv", work), Packed(settings.sources, work)
    mine.rename(tmp_path / "gone")
    bucket.move_to("worker")
    assert (parcel.open().name, parcel.open().read_text()) == ("papers.csv", "rows")
    assert held(packed.open().full_text_folder) == {"1.md": "body"}


def test_a_source_may_be_in_a_store(bucket):
    write(bucket.folder, {"papers/a.csv": "1", "papers/README.md": "", "papers/more/b.ris": "2"})
    WorkFolder.create("s3://bucket/papers/work")
    bucket.move_to("second")
    found = source_files(["s3://bucket/papers/"])
    assert len(held(stores.path_of("s3://bucket"))) == 2
    assert {stores.location_of(path): path.read_text() for path in found} == {
        "s3://bucket/papers/a.csv": "1",
        "s3://bucket/papers/more/b.ris": "2",
    }
    with pytest.raises(ScorError, match="no file or folder 's3://bucket/other'"):
        source_files(["s3://bucket/other"])


@pytest.mark.parametrize(
    "url",
    ["s3://me:hunter2@bucket/a", "s3://bucket/a?key=hunter2", "s3://bucket/../hunter2", "gs://hunter2@b/a", "s3://"],
)
def test_a_url_that_is_not_plain_is_refused_and_not_repeated(url):
    with pytest.raises(ScorError, match="s3://BUCKET/PATH") as refusal:
        WorkFolder.create(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("name", ["spark.master", "ray.address", "llm.url"])
@pytest.mark.parametrize("address", ["http://me:hunter2@127.0.0.1:1", "http://127.0.0.1:1/?token=hunter2"])
def test_no_setting_stores_or_shows_a_secret(name, address):
    with pytest.raises(ScorError, match="settings are stored") as refusal:
        load_settings(None, [f"{name}={address}", "llm.model=any"])
    assert "hunter2" not in str(refusal.value)
