import pytest

from scor_core.errors import ScorError
from scor_core.sources.files import source_files
from scor_core.stores import replacing
from scor_core.workfolder.folder import FORMAT_VERSION, Format, WorkFolder


def test_a_folder_of_other_files_is_refused_and_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(ScorError, match="not scor's"):
        WorkFolder.create(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_newer_format_is_refused(tmp_path):
    WorkFolder.create(tmp_path).write("scor.json", Format(format_version=FORMAT_VERSION + 1))
    with pytest.raises(ScorError, match="Upgrade scor"):
        WorkFolder.open(tmp_path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(path) as draft:
        draft.write_text("half")
        raise ZeroDivisionError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]


def test_a_path_that_the_engines_would_misread_is_refused(tmp_path):
    with pytest.raises(ScorError, match="misread"):
        WorkFolder.create(tmp_path / "run[1]")


def test_a_work_folder_among_its_sources_is_not_read_as_papers(tmp_path):
    (tmp_path / "papers.csv").touch()
    WorkFolder.create(tmp_path / "work")
    assert source_files([str(tmp_path)]) == [tmp_path / "papers.csv"]
