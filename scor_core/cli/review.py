"""The commands that hand relations to a reviewer, and take the review back."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from scor_core.cli.options import AsJson, Overrides, Overwrite, Work
from scor_core.cli.output import print_json, print_table, say
from scor_core.cli.user_files import write_table
from scor_core.errors import ScorError
from scor_core.query.wording import percent

if TYPE_CHECKING:
    from scor_core.review.sheets import Line

app = Typer(help="Check the extracted relations in a spreadsheet.", no_args_is_help=True, rich_markup_mode=None)

To = Annotated[Path, Option(metavar="PATH", help="The .csv file to write.")]
Sheet = Annotated[Path, Argument(metavar="FILE", exists=True, dir_okay=False, help="The sheet, as CSV or .xlsx.")]


@app.command()
def sample(
    work: Work,
    to: To,
    size: Annotated[int, Option(min=1, metavar="N", help="How many relations to draw.")] = 200,
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed draws the same relations.")] = 0,
    after: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Only papers known after this day.")] = None,
    kind: Annotated[Literal["uses", "combines", "replaces", "contradicts"] | None, Option("--type")] = None,
    provenance: Annotated[Literal["confidence", "agreement", "teacher"] | None, Option()] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw trusted relations at random, to a sheet with three questions about each."""
    from scor_core.review.sample import draw_sample
    from scor_core.workfolder.folder import WorkFolder
    from scor_core.workfolder.records import last_record
    from scor_core.workfolder.tables import Tables

    folder = WorkFolder.open(work)
    if (record := last_record(folder, "relations")) is None:
        raise ScorError(f"{work} has no relations yet. Run: scor run SOURCE --work {work} --until relations")
    evidence = Tables(folder, record.versions).read("relation_evidence")
    rows = draw_sample(evidence, size, seed, after.date() if after else None, type=kind, provenance=provenance)
    write_table(rows, to, overwrite)
    say(f"Write yes or no under valid, right_type and right_direction. Then: scor review rates {to}", aside=True)


@app.command()
def rates(sheet: Sheet, overrides: Overrides = None, as_json: AsJson = False) -> None:
    """Show a filled-in sample's validity, type and direction rates, with 95% intervals."""
    from scor_core.review.rates import COLUMNS, rates

    lines = _read(sheet, COLUMNS, overrides)
    found = rates(lines)
    if not found[0].judged:
        raise ScorError(f"No row of {sheet} has been reviewed. Write yes or no under valid, and save it.")
    if as_json:
        print_json(rate._asdict() for rate in found)
    else:
        cells = (
            [measure, among, f"{right:,} of {judged:,}", *("" if share is None else percent(share) for share in shares)]
            for measure, among, right, judged, *shares in found
        )
        print_table(["measure", "among", "right", "rate", "95% from", "to"], cells, left=2)
    if left := len(lines) - found[0].judged:
        say(f"{left:,} of {len(lines):,} rows have not been reviewed, and do not count.", aside=True)


@app.command()
def pairs(work: Work, to: To, overwrite: Overwrite = False) -> None:
    """Write T2's test pairs, with their evidence, to a sheet for corrections."""
    from scor_core.query.results import Results
    from scor_core.review.pairs import pairs_sheet

    results = Results.open(work)
    write_table(pairs_sheet(results.tables, results.cutoffs.test), to, overwrite)
    then = f"scor review import {to} --work {work} --name NAME"
    say(f"Write yes, none or the right type under reviewed_type. Then: {then}", aside=True)


@app.command("import")
def import_labels(
    sheet: Sheet,
    work: Work,
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call the label set.")],
    overrides: Overrides = None,
    overwrite: Overwrite = False,
) -> None:
    """Keep a corrected sheet of pairs as a label set. The run's own labels stay as they are."""
    from scor_core.query.results import Results
    from scor_core.review.label_sets import LabelSet, label_file
    from scor_core.review.pairs import VERDICT, type_pairs

    results = Results.open(work)
    if not overwrite and results.work.read(label_file(name), LabelSet):
        raise ScorError(f"The label set {name} exists. Choose another --name, or add --overwrite.")
    tested = type_pairs(results.tables, results.cutoffs.test)
    labels = LabelSet.from_sheet(_read(sheet, (VERDICT, "extracted_type"), overrides), tested, results.cutoffs.test)
    results.work.write(label_file(name), labels)
    say(f"Label set {name}: {labels.summary(tested)}.")
    say(f"Next: scor evaluate --work {work} --labels {name}", aside=True)


def _read(sheet: Path, columns: tuple[str, ...], overrides: list[str] | None) -> list["Line"]:
    from scor_core.config.loading import load_settings
    from scor_core.review.sheets import read_sheet

    return read_sheet(sheet, columns, load_settings(None, overrides or []))
