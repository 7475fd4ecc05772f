"""The commands that look after a work folder and the installation."""

from typing import Annotated, Any

from typer import Option

from scor_core.cli.options import AsJson, Work
from scor_core.cli.output import print_json, print_table, say


def status(work: Work, as_json: AsJson = False) -> None:
    """Show each stage's state, rows, drops by reason, seconds and peak memory."""
    from scor_core.query.status import stage_states

    states = stage_states(work)
    if as_json:
        print_json(states)
        return
    print_table(["stage", "state", "rows", "seconds", "peak MB"], map(_status_cells, states), left=3)
    for state in states:
        for reason, count in state.get("dropped", {}).items():
            say(f"{state['stage']} left out {count:,}: {reason}", style="dim")
        for subject, note in state.get("notes", {}).items():
            say(f"{state['stage']} {subject}: {note}", style="dim")
    for warning in (warning for state in states for warning in state.get("warnings", ())):
        say(f"Warning: {warning}", style="yellow")


def clean(
    work: Work,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be freed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete the old versions of tables, and what killed runs left. The published results stay."""
    from scor_core.workfolder import cleaning
    from scor_core.workfolder.folder import WorkFolder

    freed = cleaning.clean(WorkFolder.open(work), dry_run=dry_run)
    if as_json:
        print_json({"folder": folder, "bytes": size, "deleted": not dry_run} for folder, size in freed.most_common())
        return
    if freed:
        print_table(["folder", "MB"], ([folder, f"{size / 1e6:,.1f}"] for folder, size in freed.most_common()), left=1)
    say(f"{'Would free' if dry_run else 'Freed'} {freed.total() / 1e6:,.1f} MB.")


def jars(s3: Annotated[bool, Option("--s3", help="With those for a work folder in a store.")] = False) -> None:
    """Print the jars that spark-submit needs for --jars. The first call downloads them."""
    from scor_core.engines.jars import spark_jars
    from scor_core.engines.java import check_java

    check_java()
    print(",".join(map(str, spark_jars(s3=s3))))


def _status_cells(state: dict[str, Any]) -> list[str]:
    rows = ", ".join(f"{count:,} {table}" for table, count in state.get("rows", {}).items())
    if "seconds" not in state:
        return [state["stage"], state["state"], rows, "", ""]
    return [state["stage"], state["state"], rows, f"{state['seconds']:,.0f}", f"{state['peak_memory_mb']:,}"]
