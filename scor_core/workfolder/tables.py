"""Delta tables without Spark: reading any of them, and writing the small ones."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from deltalake import DeltaTable, PostCommitHookProperties, write_deltalake

from scor_core import stores
from scor_core.workfolder.folder import WorkFolder

LOG = "_delta_log"
_BY_CUTOFF = ds.partitioning(pa.schema({"cutoff": pa.date32()}), flavor="hive")


@dataclass(frozen=True)
class Tables:
    """A work folder's tables, at the given versions or else at their latest."""

    work: WorkFolder
    versions: Mapping[str, int] = field(default_factory=dict)

    def read(
        self,
        name: str,
        cutoff: date | None = None,
        columns: Sequence[str] | None = None,
        where: pc.Expression | None = None,
    ) -> pa.Table:
        """A table's rows, in no particular order. With a cutoff: that cutoff's rows, without the cutoff column."""
        delta = self._open(name)
        schema, files = pa.schema(delta.schema().to_arrow()), _fetched(self._paths(name, delta, cutoff))
        columns = columns or [column for column in schema.names if cutoff is None or column != "cutoff"]
        layout = {"partitioning": _BY_CUTOFF, "partition_base_dir": str(self.work.table(name))}
        rows = ds.dataset(files, schema, "parquet", **layout if "cutoff" in schema.names else {})
        return rows.to_table(columns=list(columns), filter=where)

    def batches(
        self, name: str, columns: Sequence[str], cutoff: date | None = None, rows: int = 10_000
    ) -> Iterator[pa.RecordBatch]:
        """A table's rows, a few at a time."""
        for path in self.paths(name, cutoff):
            yield from pq.ParquetFile(stores.fetch(path)).iter_batches(rows, columns=columns)

    def paths(self, name: str, cutoff: date | None = None) -> list[Path]:
        """The Parquet files that hold a table, or one of its cutoffs. Those in a store are not fetched."""
        return self._paths(name, self._open(name), cutoff)

    def files(self, name: str, cutoff: date | None = None) -> list[str]:
        """The same files, on this machine."""
        return _fetched(self.paths(name, cutoff))

    def rows(self, name: str, cutoff: date | None = None) -> int:
        """The length of a table, or of one of its cutoffs, from its log."""
        return sum(file["num_records"] for file in _log(self._open(name), cutoff))

    def write(self, name: str, rows: pa.Table) -> None:
        """Replaces a table's rows."""
        self._commit(name, rows, mode="overwrite", schema_mode="overwrite")

    def append(self, name: str, rows: pa.Table) -> None:
        """Adds rows to a table that takes no other change."""
        self._commit(name, rows, mode="append", configuration={"delta.appendOnly": "true"})

    def _commit(self, name: str, rows: pa.Table, **how: Any) -> None:
        table = self.work.table(name)
        how["partition_by"] = ["cutoff"] if "cutoff" in rows.column_names else None
        # A published version must stay readable, however old it is.
        how["post_commithook_properties"] = PostCommitHookProperties(cleanup_expired_logs=False)
        if not stores.is_copy(table):
            write_deltalake(table, rows, **how)
            return
        # Apart from the copy, which must never show a commit that the store lacks.
        with TemporaryDirectory() as scratch:
            draft = Path(scratch)
            if stores.fetch(table / LOG).exists():
                shutil.copytree(table / LOG, draft / LOG)
            committed = set(draft.rglob("*.json")) | set(draft.rglob("*.parquet"))
            write_deltalake(draft, rows, **how)
            for file in sorted(set(draft.rglob("*")) - committed, key=lambda file: (LOG in file.parts, file.suffix)):
                if file.is_file() and file.suffix:  # less the optional pointer to the log's last checkpoint
                    stores.put(file, table / file.relative_to(draft))

    def _paths(self, name: str, delta: DeltaTable, cutoff: date | None) -> list[Path]:
        return sorted(self.work.table(name) / file["path"] for file in _log(delta, cutoff))

    def _open(self, name: str) -> DeltaTable:
        return DeltaTable(stores.fetch(self.work.table(name) / LOG).parent, version=self.versions.get(name))


def _log(delta: DeltaTable, cutoff: date | None) -> list[dict]:
    files = pa.table(delta.get_add_actions(flatten=True)).to_pylist()
    return [file for file in files if cutoff is None or file["partition.cutoff"] == cutoff]


def _fetched(paths: list[Path]) -> list[str]:
    """No file of a table is ever rewritten, so a copy that is here is right."""
    return [str(path if path.exists() else stores.fetch(path)) for path in paths]
