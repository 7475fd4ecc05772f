import pytest

from scor_core.errors import ScorError
from scor_core.sources.files import source_files


def test_a_folder_gives_its_records_sorted_and_once_each(tmp_path):
    data = ["a.CSV", "b/2020.jsonl.gz", "c.parquet"]
    others = [
        "README.txt",
        "_SUCCESS",
        ".a.csv.crc",
        "~$a.xlsx",
        "plot.png",
        "table/_delta_log/0.json",
        "table/0.parquet",
    ]
    for name in others + data[::-1]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = source_files([str(tmp_path / "c.parquet"), str(tmp_path)])
    assert found == [tmp_path / name for name in [*data, "table"]]


@pytest.mark.parametrize(
    ("source", "message"),
    [("absent.csv", "no file or folder"), ("", "no file or folder"), (".", "holds no file"), ("ftp://a/b", "Download")],
)
def test_a_source_without_files_is_refused(tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ScorError, match=message):
        source_files([source])
