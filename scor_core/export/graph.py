"""The live graph among the commonest concepts, as GraphML and for VOSviewer."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import networkx as nx
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.errors import ScorError
from scor_core.query.wording import printable
from scor_core.scoring.best import RANKINGS
from scor_core.workfolder.tables import Tables

FORECASTS_A_CONCEPT = 5
MOST_LINKS = 3_000_000
"""More would take many gigabytes to write, and no graph viewer would open them."""


@dataclass(frozen=True)
class Subgraph:
    """Concept ids run from the commonest, so this is the graph among the ids below `size`."""

    tables: Tables
    cutoff: date
    size: int

    def write_graphml(self, path: Path, about: str) -> None:
        """Co-occurrences, relations from head to tail, and the likeliest first relations, told apart by `kind`."""
        graph = nx.MultiDiGraph(description=printable(about))
        graph.add_nodes_from((row.pop("concept_id"), row) for row in self._concepts())
        relations = self._among("relation_edges", ["head", "tail", "type", "weight", "first_seen"])
        forecasts = self._among("forecasts", ["u", "v", "p_cooccur", "p_relation", "surprise"])
        forecasts = forecasts.sort_by(RANKINGS["likely"])[: FORECASTS_A_CONCEPT * self.size]
        links = [
            _of_kind(self._cooccurrences(), "cooccurs"),
            relations.rename_columns({"head": "u", "tail": "v", "type": "kind"}),
            _of_kind(forecasts.append_column("weight", forecasts["p_relation"]), "forecast"),
        ]
        for rows in links:
            # Gephi needs one type for an attribute, and an id for each edge that no other has.
            weighted = rows.drop_columns("weight").append_column("weight", rows["weight"].cast(pa.float64()))
            first = graph.number_of_edges()
            graph.add_edges_from(
                (row.pop("u"), row.pop("v"), key, row) for key, row in enumerate(_plain(weighted), first)
            )
        nx.write_graphml(graph, path, named_key_ids=True)

    def write_vosviewer(self, path: Path) -> None:
        """A co-occurrence network, which VOSviewer lays out and clusters when it opens the file."""
        items = [
            {
                "id": row["concept_id"] + 1,
                "label": row["label"],
                "weights": {"Papers": row["papers"], "Recent papers": round(row["activity"], 1)},
                "scores": {"First year": int(row["first_named"][:4]), "Recency": row["activity"] / row["papers"]},
            }
            for row in self._concepts()
        ]
        edges = self._cooccurrences()
        links = {"source_id": pc.add(edges["u"], 1), "target_id": pc.add(edges["v"], 1), "strength": edges["weight"]}
        with path.open("w", encoding="utf-8") as file:
            file.write(json.dumps({"network": {"items": items, "links": pa.table(links).to_pylist()}}))

    def _concepts(self) -> list[dict]:
        concepts, activity = (
            self.tables.read(name, self.cutoff, ["concept_id", *columns], pc.field("concept_id") < self.size)
            for name, columns in (("concepts", ["name", "papers"]), ("activity", ["activity", "first_seen"]))
        )
        joined = concepts.join(activity.rename_columns({"first_seen": "first_named"}), "concept_id", join_type="inner")
        rows = _plain(joined.sort_by("concept_id"))
        return [{"label": printable(row.pop("name")), **row} for row in rows]

    def _cooccurrences(self) -> pa.Table:
        rows = self._among("cooccurrence_edges", ["u", "v", "weight", "first_seen"])
        if len(rows) > MOST_LINKS:
            raise ScorError(
                f"These concepts have {len(rows):,} links, and a graph file takes up to {MOST_LINKS:,}. Lower --top, "
                f"or read the whole graph from {self.tables.work.location}/tables/cooccurrence_edges."
            )
        return rows

    def _among(self, name: str, columns: list[str]) -> pa.Table:
        inside = (pc.field(columns[0]) < self.size) & (pc.field(columns[1]) < self.size)
        rows = self.tables.read(name, self.cutoff, columns, inside)
        return rows.sort_by([(column, "ascending") for column in columns[:3]])


def _of_kind(links: pa.Table, kind: str) -> pa.Table:
    return links.append_column("kind", pa.repeat(kind, len(links)))


def _plain(rows: pa.Table) -> list[dict]:
    """Neither format has dates."""
    fields = [field.with_type(pa.string()) if pa.types.is_date(field.type) else field for field in rows.schema]
    return rows.cast(pa.schema(fields)).to_pylist()
