"""The commands. Each imports what it needs when it is called, so that `scor --help` answers at once."""

import errno
import sys

import typer

from scor_core.cli import (
    auditing,
    evaluating,
    explaining,
    exporting,
    forecasting,
    housekeeping,
    reading,
    reporting,
    review,
    running,
)
from scor_core.engines.privacy import send_no_reports
from scor_core.errors import ScorError
from scor_core.query.wording import printable

app = typer.Typer(
    help="Forecast which scientific concepts will be connected next year, and how.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    running.demo,
    running.run,
    housekeeping.status,
    forecasting.forecast,
    explaining.explain,
    forecasting.concepts,
    evaluating.evaluate,
    auditing.audit,
    reporting.report,
    exporting.export,
    reading.inspect,
    reading.extract,
    housekeeping.clean,
    housekeeping.jars,
):
    app.command()(command)
app.add_typer(review.app, name="review")


def main() -> None:
    """The `scor` command. A fault that the user can mend is a message, not a traceback."""
    send_no_reports()
    try:
        app()
    except ScorError as error:
        sys.exit("\n".join(map(printable, str(error).split("\n"))))
    except OSError as error:
        from scor_core.engines.failures import DISK_FULL

        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(DISK_FULL)
