"""A pack: a work folder cut down to what queries read, at the live cutoff, for the commonest concepts."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from deltalake import WriterProperties, write_deltalake

from scor_core.features.structure import LINKS, Structure, mapped
from scor_core.query.results import Results
from scor_core.workfolder.folder import WorkFolder

_BY_CONCEPT = ("link_states", "type_states", "sweep_left", "sweep_right")
_PARQUET = WriterProperties(compression="ZSTD", compression_level=6, max_row_group_size=100_000)


def write_pack(results: Results, concepts: int, archive: Path, folder_name: str) -> int:
    """Writes a zip file of one folder, and returns how many concepts it holds. Their pairs keep the same chances."""
    live = results.cutoffs.live
    concepts = min(concepts, results.tables.rows("concepts", live))
    with TemporaryDirectory(dir=archive.parent, prefix=".scor-") as scratch:
        work, versions = WorkFolder.create(Path(scratch) / "pack"), {}
        for name, rows in _tables(results, concepts):
            by_cutoff = ["cutoff"] if "cutoff" in rows.column_names else None
            write_deltalake(work.table(name), rows, partition_by=by_cutoff, writer_properties=_PARQUET)
            versions[name] = 0
        # The sources' paths are the sender's own business.
        changes = {"sources": [Path(source).name for source in results.manifest.sources], "versions": versions}
        pack = Results(work, results.manifest.model_copy(update=changes | {"packed_concepts": concepts}))
        work.write("manifest.json", pack.manifest)
        _copy_scorer(results.scorer_folder(live), pack.scorer_folder(live), concepts)
        contents = Path(scratch) / "contents"
        contents.mkdir()
        work.root.rename(contents / folder_name)
        Path(shutil.make_archive(str(contents), "zip", contents)).replace(archive)
    return concepts


def _tables(results: Results, size: int) -> Iterator[tuple[str, pa.Table]]:
    tables, live = results.tables, results.cutoffs.live

    def dated(rows: pa.Table) -> pa.Table:
        return rows.append_column("cutoff", pa.repeat(live, len(rows)))

    id_columns = {"concepts": "concept_id", "aliases": "concept_id", "forecasts": "v"}
    for name, column in id_columns.items():
        yield name, dated(tables.read(name, live, where=pc.field(column) < size))
    inside = (pc.field("head") < size) & (pc.field("tail") < size) & pc.field("trusted")
    yield "paper_relations", dated(tables.read("paper_relations", live, where=inside))
    named = tables.read("paper_concepts", live)
    lists = _below(named["concept_ids"].combine_chunks(), size)
    yield "paper_concepts", dated(named.drop_columns("concept_ids").append_column("concept_ids", lists))
    yield "papers", tables.read("papers", where=pc.field("paper_id").isin(named["paper_id"])).sort_by("paper_id")

    forms = tables.read("aliases", live, ["form"], pc.field("concept_id") < size)["form"]
    yield "relation_evidence", _evidence(tables.read("relation_evidence", where=pc.field("trusted")), forms)
    # These two tell a name that was seen from a misspelt one.
    others = tables.read("mentions", columns=["form", "known_from"], where=~pc.field("form").isin(forms))
    yield "mentions", others.sort_by("form")
    definitions = tables.read(
        "definitions", columns=["short", "long", "known_from"], where=pc.field("long").isin(forms)
    )
    yield "definitions", definitions.sort_by("short")
    for name in ("estimates", "curves"):
        yield name, tables.read(name)


def _below(lists: pa.ListArray, size: int) -> pa.ListArray:
    ids, owners = lists.flatten().to_numpy(), lists.value_parent_indices().to_numpy()
    offsets = owners[ids < size].searchsorted(np.arange(len(lists) + 1))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), ids[ids < size])


def _evidence(rows: pa.Table, forms: pa.ChunkedArray) -> pa.Table:
    """Every row stays, since the backtest counts where its labels came from; but only the pack's keep their words."""
    inside = pc.and_(*(pc.is_in(rows[end], forms) for end in ("head", "tail")))
    blanked = {name: pc.if_else(inside, rows[name], "") for name in ("head", "tail", "evidence_span")}
    kept = rows.select(["paper_id", "known_from", "type", "provenance", "trusted"])
    return pa.table(dict(zip(kept.column_names, kept.columns, strict=True)) | blanked).sort_by("paper_id")


def _copy_scorer(source: Path, target: Path, size: int) -> None:
    """A concept keeps its links to those that are left out, since the paths between two concepts run through them."""
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.npy"))
    graph, edges = Structure.load(source)
    stays = np.tile(np.arange(len(graph.factors)) < size, LINKS)
    lengths = np.diff(graph.starts)
    links = np.repeat(stays, lengths)
    graph = graph._replace(
        starts=np.r_[0, np.cumsum(lengths * stays)],
        neighbours=graph.neighbours[links],
        values=graph.values[links],
        context=graph.context[:size],
        identity=graph.identity[:size],
    )
    first_outside = size << 32  # keys sort by their larger id
    end = edges.keys.searchsorted(first_outside)
    Structure(graph, type(edges)(*(column[:end] for column in vars(edges).values()))).save(target)
    rows = dict.fromkeys(_BY_CONCEPT, size) | {"related": int(mapped(source, "related").searchsorted(first_outside))}
    for path in source.glob("*.npy"):
        if not (target / path.name).exists():
            np.save(target / path.name, mapped(source, path.stem)[: rows.get(path.stem)])
