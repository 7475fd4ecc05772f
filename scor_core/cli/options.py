"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...", help="Files or folders of papers. `scor run` also takes arxiv:CATEGORY and openalex:QUERY."
    ),
]
Work = Annotated[str, Option("--work", metavar="DIR", help="The work folder: a path, or s3://BUCKET/PATH.")]
Profile = Annotated[Path | None, Option("--config", metavar="FILE", help="A TOML profile of settings.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting. May be repeated.")]
AsOf = Annotated[
    str | None, Option("--as-of", metavar="CUTOFF", help="A past cutoff's date, or test, to see what came true.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines.")]
