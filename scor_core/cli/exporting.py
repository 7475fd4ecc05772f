"""The command that writes results for other tools."""

import shlex
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from scor_core.cli.options import Overwrite, Work
from scor_core.cli.output import say
from scor_core.cli.user_files import drafting, format_of, write_table
from scor_core.errors import ScorError

if TYPE_CHECKING:
    import pyarrow as pa

    from scor_core.query.results import Results


GRAPH_CONCEPTS, PACK_CONCEPTS, PAPERS_A_PAIR = 1000, 20_000, 10


class Exportable(StrEnum):
    FORECASTS = "forecasts"
    VOCABULARY = "vocabulary"
    GRAPH = "graph"
    PAPERS = "papers"
    PLOTS = "plots"
    PACK = "pack"
    BENCH = "bench"


def export(
    what: Annotated[Exportable, Argument(metavar="WHAT", help="One of the above.")],
    work: Work,
    to: Annotated[Path, Option(metavar="PATH", help="The file or folder to write. Its ending picks the format.")],
    top: Annotated[int | None, Option(min=1, metavar="N", help="The N above.")] = None,
    pair: Annotated[tuple[str, str] | None, Option(metavar="A B", help="The forecast whose papers to write.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write results for other tools, or for a colleague.

    \b
    forecasts   .csv or .parquet: the N likeliest live forecasts (all that are stored)
    vocabulary  .csv or .parquet: every form with its concept
    graph       .graphml, or .json for VOSviewer: the N commonest concepts (1,000)
    papers      .bib: for --pair A B, N papers that name both and those of N bridges (10)
    plots       a folder: the backtest's figures as SVG files
    pack        .zip: what forecast and explain need, for the N commonest concepts (20,000)
    bench       a folder: the benchmark as Parquet, with a data card
    """
    from scor_core.query.results import Results

    if (pair is None) == (what is Exportable.PAPERS):
        raise ScorError('--pair goes with papers: scor export papers --pair "A" "B" --work DIR --to FILE.bib')
    if top and what not in (Exportable.FORECASTS, Exportable.GRAPH, Exportable.PAPERS, Exportable.PACK):
        raise ScorError(f"The export of {what} is always whole. Leave out --top.")
    results = Results.open(work)
    if pair:
        _write_papers(results, pair, top or PAPERS_A_PAIR, to, overwrite)
    elif what is Exportable.GRAPH:
        _write_graph(results.whole(), top or GRAPH_CONCEPTS, to, overwrite)
    elif what is Exportable.PLOTS:
        _write_plots(results, to, overwrite)
    elif what is Exportable.PACK:
        _write_pack(results.whole(), top or PACK_CONCEPTS, to, overwrite)
    elif what is Exportable.BENCH:
        _write_bench(results.whole(), to, overwrite)
    else:
        write_table(_forecasts(results, top) if what is Exportable.FORECASTS else _vocabulary(results), to, overwrite)


def _write_bench(results: "Results", to: Path, overwrite: bool) -> None:
    from scor_core.exchange.writing import export_bench

    say(f"Wrote {export_bench(results, to, overwrite).fingerprint} to {to}. See its README.md.", aside=True)


def _write_plots(results: "Results", to: Path, overwrite: bool) -> None:
    from scor_core.export.plots import ABLATED, Plots

    plots = Plots.of(results)
    if not (svgs := plots.svgs()):
        raise ScorError("The test window has too few events to rank models, so there is nothing to plot.")
    with ExitStack() as drafts:
        for name, svg in svgs.items():
            drafts.enter_context(drafting(to / name, overwrite)).write_bytes(svg)
    say(f"Wrote {', '.join(svgs)} to {to}.", aside=True)
    if missing := [name for name in ABLATED if name not in plots.validation.models]:
        say(
            f"For every panel, first run scor evaluate with: --view validation --models {','.join(missing)}", aside=True
        )


def _forecasts(results: "Results", top: int | None) -> "pa.Table":
    from scor_core.query.forecasts import Selection, top_pairs
    from scor_core.query.outlook import Outlook

    stored = results.tables.rows("forecasts", results.cutoffs.live)
    return top_pairs(Outlook.of(results), Selection(top or max(stored, 1), fold=False))


def _vocabulary(results: "Results") -> "pa.Table":
    from scor_core.query.vocabulary import vocabulary

    return vocabulary(*(results.tables.read(name, results.cutoffs.live) for name in ("aliases", "concepts")))


def _write_graph(results: "Results", concepts: int, to: Path, overwrite: bool) -> None:
    from scor_core.export.graph import Subgraph

    is_graphml, live = format_of(to, ".graphml", ".json") == ".graphml", results.cutoffs.live
    everything = results.tables.rows("concepts", live)
    graph = Subgraph(results.tables, live, min(concepts, everything))
    with drafting(to, overwrite) as draft:
        if is_graphml:
            graph.write_graphml(
                draft, f"{results.corpus} at {live}, with forecasts to {results.cutoffs.window_end(live)}"
            )
        else:
            graph.write_vosviewer(draft)
    say(f"Wrote the graph of the {graph.size:,} commonest of {everything:,} concepts to {to}.", aside=True)


def _write_papers(results: "Results", pair: tuple[str, str], limit: int, to: Path, overwrite: bool) -> None:
    import bibtexparser

    from scor_core.export.bibliography import bibliography, papers_behind
    from scor_core.query.outlook import Outlook

    format_of(to, ".bib")
    with drafting(to, overwrite) as draft:
        library = bibliography(papers_behind(Outlook.of(results), *pair, limit))
        if not library.entries:
            raise ScorError("No paper names both concepts, and no concept bridges them, so there is nothing to cite.")
        draft.write_text(bibtexparser.write_string(library), encoding="utf-8")
    say(f"Wrote {len(library.entries):,} papers to {to}.", aside=True)


def _write_pack(results: "Results", concepts: int, to: Path, overwrite: bool) -> None:
    from scor_core.export.pack import write_pack

    format_of(to, ".zip")
    with drafting(to, overwrite) as draft:
        concepts = write_pack(results, concepts, draft, to.stem)
    say(
        f"Wrote {concepts:,} concepts and their papers' abstracts to {to} ({to.stat().st_size / 1e6:,.1f} MB).",
        aside=True,
    )
    say(f"A colleague unzips it and runs: scor forecast --work {shlex.quote(to.stem)}", aside=True)
