"""Small random fields, with their snapshots and windows, made without Spark."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from scor_core.features.building import snapshot_of
from scor_core.features.pairs import pair_ends, pair_keys
from scor_core.features.periods import Window
from scor_core.features.rows import Rows
from scor_core.features.snapshot import Mentions, Statements

YEAR = 365


def all_pairs(n):
    return pair_ends(np.sort(pair_keys(*np.triu_indices(n, 1))))


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


@dataclass(frozen=True)
class Field:
    """Six years of papers, newest first. Popular concepts meet, and each concept has a type that it tends to take."""

    concepts: int = 60
    papers: int = 600
    seed: int = 0

    @cached_property
    def _drawn(self):
        rng = np.random.default_rng(self.seed)
        appeal = 1 / (np.arange(self.concepts) + 2) ** 1.1
        named = np.array([rng.choice(self.concepts, 3, False, appeal / appeal.sum()) for _ in range(self.papers)])
        named[-self.concepts :, 2] = np.arange(self.concepts)  # so that every concept is known from the start
        age = np.sort(rng.integers(6 * YEAR, size=self.papers)).astype(np.float32)
        habit = rng.choice(4, self.concepts, p=[0.4, 0.35, 0.15, 0.1])
        kind = np.where(
            rng.random(self.papers) < 0.9, habit[named[:, :2].min(axis=1)], rng.integers(4, size=self.papers)
        )
        vectors = (
            unit(rng.normal(size=(self.papers, 8))),
            unit(np.eye(8)[habit] + rng.normal(0, 0.2, (self.concepts, 8))),
        )
        return named, age, kind, rng.random(self.papers) < 0.8, *vectors

    def snapshot(self, years_ago=0):
        named, age, kind, trusted, vectors, identity = self._drawn
        known, age = age >= years_ago * YEAR, age - years_ago * YEAR
        incidence = (named[:, :, None] == np.arange(self.concepts)).any(axis=1).astype(np.float32)
        statements = Statements.of(named[known, 0], named[known, 1], kind[known], age[known], trusted[known])
        names = [f"{'sparse' if n % 2 else 'Dense'} method {n}" for n in range(self.concepts)]
        return snapshot_of(names, identity, Mentions(csr_array(incidence), age, vectors)[known], statements)

    def rows(self, years_ago, task):
        """A census, worked out paper by paper."""
        named, age, kind, trusted, *_ = self._drawn
        met, meets, related, relates, doubted = set(), set(), set(), {}, set()
        for paper in reversed(np.flatnonzero(age >= (years_ago - 1) * YEAR)):
            ids, is_past = named[paper].tolist(), age[paper] >= years_ago * YEAR
            (met if is_past else meets).update((a, b) for a in ids for b in ids if a < b)
            pair = min(ids[:2]), max(ids[:2])
            if is_past:
                related.update([pair] * int(trusted[paper]))
            elif trusted[paper]:
                relates.setdefault(pair, (min(kind[paper], 2), (kind[paper] != 1) * (1 if ids[0] < ids[1] else -1)))
            else:
                doubted.add(pair)
        pairs = list(zip(*(ends.tolist() for ends in all_pairs(self.concepts)), strict=True))
        labels = {
            "T0": {pair: pair in meets for pair in pairs if pair not in met},
            "T1": {pair: pair in relates for pair in pairs if pair not in related | (doubted - relates.keys())},
            "T2": {pair: relates[pair][0] for pair in pairs if pair in relates and pair not in related},
        }[task]
        facts = [
            (*pair, label, pair in meets, pair in met, relates.get(pair, (0, 0))[1]) for pair, label in labels.items()
        ]
        u, v, label, cooccurs, cooccurred, direction = np.array(facts, dtype=np.int32).T
        return Rows(u, v, label, np.ones(len(u)), cooccurs > 0, cooccurred > 0, direction.astype(np.int8))


@dataclass(frozen=True)
class PastYear:
    """Stands in for a Period."""

    field: Field
    years_ago: int

    @cached_property
    def snapshot(self):
        return self.field.snapshot(self.years_ago)

    @cache  # noqa: B019
    def window(self, task, most=None):
        return Window(self.snapshot, self.field.rows(self.years_ago, task).thinned(most, 0))

    def growth(self, horizon_days):
        return 1.0


def random_snapshot(n=60, seed=0, papers=200):
    return Field(n, papers, seed).snapshot()


def random_window(years_ago=2, task="T1"):
    return PastYear(Field(papers=900), years_ago).window(task)


def dense(snapshot, values):
    matrix = np.zeros((len(snapshot), len(snapshot)))
    for key, value in zip(snapshot.edges.keys.tolist(), values, strict=True):
        v, u = divmod(key, 2**32)
        matrix[u, v] = matrix[v, u] = value
    return matrix
