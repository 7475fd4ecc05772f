"""Any pair's forecast at one cutoff, from memory-mapped concept states and the pair heads in ONNX."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
import pyarrow as pa

from scor_core.features.pairs import Doubles, Floats, Ids, Keys
from scor_core.features.structure import Structure, mapped
from scor_core.graph import TYPE_CLASSES
from scor_core.inference import session_of
from scor_core.scoring.calibration import CALIBRATION_FILE, Calibration, log_popularity

PAIRS_A_PASS = 512
"""Few enough for the head's activations to stay in a core's cache."""


class Scorer:
    """Reads a folder that `scor_core.scoring.export` wrote. One call uses one core, and calls may run in threads."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.structure = Structure.load(folder)
        self.calibration = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
        self._heads: dict[str, onnxruntime.InferenceSession] = {}

    @cached_property
    def related(self) -> Keys:
        """The pairs that were already related at the cutoff, in order."""
        return mapped(self.folder, "related")

    @cached_property
    def activity(self) -> Floats:
        return mapped(self.folder, "activity")

    @property
    def has_types(self) -> bool:
        """Whether there were relations enough to learn from. If not, pairs rank by co-occurrence."""
        return (self.folder / "type_head.onnx").exists()

    def p_relation(self, u: Ids, v: Ids) -> Doubles:
        """The chance that a pair (u < v) has its first relation in the window."""
        return self.calibration(self.logits("link", u, v, self.structure.between(u, v)))[1]

    def p_popularity(self, u: Ids, v: Ids) -> Doubles:
        """The same chance, as the two concepts' popularity alone predicts it."""
        return self.calibration.by_popularity(log_popularity(self.activity, mapped(self.folder, "volume").item(), u, v))

    def p_types(self, u: Ids, v: Ids) -> Doubles:
        """Given a relation: the chance of each type, then that u is the head if it has one. (pairs, classes + 1)."""
        logits = self.logits("type", u, v, self.structure.between(u, v)).astype(np.float64)
        types = logits[:, :-1] - np.logaddexp.reduce(logits[:, :-1], axis=1, keepdims=True)
        return np.exp(np.column_stack([types, -np.logaddexp(0, -logits[:, -1])]))

    def forecasts(self, u: Ids, v: Ids) -> pa.Table:
        """The pairs with every column of the forecasts table."""
        p_cooccur, p_relation = self.calibration(self.logits("link", u, v, self.structure.between(u, v)))
        names = [f"p_{name}" for name in (*TYPE_CLASSES, "u_is_head")]
        given = self.p_types(u, v).T if self.has_types else [pa.nulls(len(u), pa.float64())] * len(names)
        p_popularity = self.p_popularity(u, v)
        chances = {"p_cooccur": p_cooccur, "p_relation": p_relation, **dict(zip(names, given, strict=True))}
        return pa.table(
            {"u": u, "v": v, **chances, "p_popularity": p_popularity, "surprise": surprise(p_relation, p_popularity)}
        )

    def logits(self, part: str, u: Ids, v: Ids, features: Floats) -> Floats:
        """The output of one network's head. (pairs, logits)."""
        head, states = self._head(part), mapped(self.folder, f"{part}_states")
        passes = (slice(start, start + PAIRS_A_PASS) for start in range(0, max(len(u), 1), PAIRS_A_PASS))
        feeds = ({"u": states[u[rows]], "v": states[v[rows]], "features": features[rows]} for rows in passes)
        return np.concatenate([head.run(None, feed)[0] for feed in feeds])

    def _head(self, part: str) -> onnxruntime.InferenceSession:
        if part not in self._heads:
            self._heads[part] = session_of(self.folder / f"{part}_head.onnx")
        return self._heads[part]


def surprise(p_relation: Doubles, p_popularity: Doubles) -> Doubles:
    """p * log(p / p_popularity): how far a chance exceeds popularity's, counted by how likely the pair is at all."""
    return p_relation * np.log(p_relation / p_popularity)
