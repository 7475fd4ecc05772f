import csv
import io

from scor_core.cli.output import print_table, write_csv
from scor_core.query.wording import percent


def test_a_papers_text_cannot_style_or_steer_the_terminal(capsys):
    print_table(["name"], [["[bold]x[/bold] :smile: \x1b[2J"]])
    assert "[bold]x[/bold] :smile:  [2J" in capsys.readouterr().out


def test_a_papers_text_is_no_formula_in_a_spreadsheet():
    file = io.StringIO()
    write_csv(file, ["name"], [{"name": name} for name in ("=1+1", " @SUM(A1)", "U-Net", -3)])
    assert [row["name"] for row in csv.DictReader(io.StringIO(file.getvalue()))] == [
        "'=1+1",
        "' @SUM(A1)",
        "U-Net",
        "-3",
    ]


def test_small_chances_keep_their_digits():
    assert [percent(share) for share in (0.256, 0.00123, 0)] == ["25.6%", "0.12%", "0.0%"]
