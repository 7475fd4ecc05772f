"""One invented paper, as each database exports it."""

import gzip
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scor_core.config import Settings
from scor_core.errors import ScorError
from scor_core.sources.readers.tagged import blocks
from scor_core.sources.source_file import SourceFile

EXPORTS = Path(__file__).parent / "exports"
DOI = "10.1000/moss"
ARXIV = ("2003.00010", "", "2020-03-02", "2021-01-05")
# The paper's id, DOI, date and known_from, then the reasons for which the file's other records are rejected.
EXPECTED = {
    "arxiv_raw.xml": (*ARXIV, "deleted", "withdrawn"),
    "arxiv_oai.xml": ARXIV,
    "arxiv_atom.xml": ARXIV,
    "kaggle.json": ARXIV,
    "openalex.json": ("https://openalex.org/W1", DOI, "2020-12-31", "2020-12-31", "no abstract"),
    "semantic_scholar.json": ("0a1b", DOI, "2020-12-31", "2020-12-31"),
    "pubmed.xml": ("31", DOI, "2020-04-30", "2020-04-30"),
    "medline.txt": ("31", DOI, "2020-03-02", "2020-03-02"),
    "jats.nxml": (DOI, DOI, "2020-03-02", "2020-03-02"),
    "scopus.csv": ("2-s2.0-1", DOI, "2020-12-31", "2020-12-31", "no abstract"),
    "dimensions.csv": ("pub.1", DOI, "2020-03-31", "2020-03-31"),
    "web_of_science.txt": ("WOS:1", DOI, "2020-03-31", "2020-03-31"),
    "web_of_science.tsv": ("WOS:1", DOI, "2020-03-02", "2020-03-02"),
    "export.ris": (DOI, DOI, "2020-03-31", "2020-03-31", "no abstract"),
    "export.bib": (DOI, DOI, "2020-03-31", "2020-03-31", "no abstract", "not valid BibTeX"),
}
SAVINGS = {
    "plain": lambda data: data,
    "on Windows": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "gzip": gzip.compress,
}
FUZZ = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", EXPECTED)
def test_each_export_gives_the_paper(read, name, saving):
    records = read(SAVINGS[saving]((EXPORTS / name).read_bytes()))
    (paper,) = (record for record in records if not record.rejected)
    reasons = (record.rejected for record in records if record.rejected)
    assert (paper.title, paper.abstract) == ("Moss on roofs", "Moss holds water. It cools roofs.")
    assert (paper.id, paper.doi, str(paper.date), str(paper.known_from), *reasons) == EXPECTED[name]


def test_an_empty_answer_has_no_records_and_an_error_is_passed_on(read):
    assert read("<OAI-PMH><error code='noRecordsMatch'/></OAI-PMH>") == []
    assert read('{"meta": {"count": 0}, "results": []}') == []
    with pytest.raises(ScorError, match="token expired"):
        read("<OAI-PMH><error code='badResumptionToken'>token expired</error></OAI-PMH>")
    with pytest.raises(ScorError, match="bad id"):
        read("<feed><entry><id>https://arxiv.org/api/errors#id</id><summary>bad id</summary></entry></feed>")


def test_xml_entities_are_refused(read, tmp_path):
    (tmp_path / "private").write_text("private")
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{(tmp_path / "private").as_uri()}">', f'<!ENTITY e0 "ha">{growing}'):
        with pytest.raises(ScorError, match=r"(?i)entit"):
            read(f"<!DOCTYPE feed [{entities}]><feed><entry><summary>&e9;</summary></entry></feed>")


def test_deep_xml_is_refused(read):
    with pytest.raises(ScorError, match="depth"):
        read(f"<feed><entry>{'<a>' * 5000}{'</a>' * 5000}</entry></feed>")


@settings(FUZZ, max_examples=400)
@given(st.sampled_from(list(EXPECTED)), st.data())
def test_a_damaged_export_is_read_or_refused_but_never_crashes(read, name, data):
    content = (EXPORTS / name).read_bytes()
    for _ in range(data.draw(st.integers(1, 3))):
        start, cut = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 30))
        patch = data.draw(st.binary(max_size=3) | st.text('\n "{}[]<>,-/0 9@', max_size=4).map(str.encode))
        content = content[:start] + patch + content[start + cut :]
    with suppress(ScorError):
        assert all(record.rejected or (record.id and record.date <= record.known_from) for record in read(content))


def test_a_record_with_a_damaged_first_line_is_still_read(read):
    record = "AB  - Moss.\nPY  - 2020\nDO  - 10.1000/moss\nER  - \n"
    assert [r.abstract for r in read(f"TY  - JOUR\n{record}TY - JOUR\nstray\n{record}")] == ["Moss.", "Moss."]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("PT J\nPY 2020\nAB Moss", "ER\n"),
        ("TY  - JOUR\nPY  - 2020\nAB  - Moss", "ER  - \n"),
        ("PMID- 1\nDP  - 2020\nAB  - Moss", "\n"),
    ],
)
def test_an_endless_field_is_cut_short_and_costs_only_its_record(read, tmp_path, start, end):
    records = read(f"{start}\n" + "      and more moss\n" * 100_000 + f"{end}{start}.\n{end}")
    assert [record.rejected or record.abstract for record in records] == ["abstract too long", "Moss."]
    assert len(next(blocks(SourceFile(tmp_path / "export", Settings()), start[:3]))) < 10_000
