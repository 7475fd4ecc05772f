import csv
from collections import Counter
from datetime import date

import pyarrow as pa
import pytest

from scor_core.cli.user_files import write_table
from scor_core.errors import ScorError
from scor_core.review.sample import draw_sample

EVIDENCE = pa.Table.from_pylist(
    [
        {"paper_id": f"p{at}", "known_from": date(2000 + at, 1, 1), "head": "a", "tail": "b", "trusted": at < 10}
        | {
            "type": "uses" if at % 2 else "combines",
            "evidence_span": "=1+1, said the paper",
            "provenance": "confidence",
        }
        for at in range(15)
    ]
)


def drawn(*arguments, **filters):
    return draw_sample(*arguments, **filters)["paper_id"].to_pylist()


def test_each_trusted_relation_is_equally_likely():
    counts = Counter(id for seed in range(300) for id in drawn(EVIDENCE, 3, seed))
    assert set(counts) == {f"p{at}" for at in range(10)} and all(60 < count < 120 for count in counts.values())


def test_a_seed_fixes_the_sample_whatever_the_order_and_a_larger_one_extends_it():
    assert drawn(EVIDENCE[::-1], 99, 5)[:4] == drawn(EVIDENCE, 4, 5)


def test_filters():
    assert sorted(drawn(EVIDENCE, 99, 0, date(2005, 1, 1), type="uses", provenance=None)) == ["p7", "p9"]
    with pytest.raises(ScorError, match="No trusted relation"):
        drawn(EVIDENCE, 99, 0, provenance="teacher")


def test_the_sheet_holds_no_formula_and_does_not_replace_a_review(tmp_path):
    sheet = tmp_path / "sheet.csv"
    write_table(draw_sample(EVIDENCE, 1, 0), sheet, overwrite=False)
    (row,) = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert row["evidence_span"] == "'=1+1, said the paper"
    with pytest.raises(ScorError, match="--overwrite"):
        write_table(draw_sample(EVIDENCE, 1, 0), sheet, overwrite=False)
