"""What the default lists leave out: vague concepts, two names for one idea, and repeats. No chance changes."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from scor_core.features.pairs import Ids
from scor_core.query.examples import are_example_and_kind
from scor_core.query.kinship import Kinship
from scor_core.query.outlook import Outlook
from scor_core.query.terms import Terms

PAIRS_A_CONCEPT = 4
"""So that a few famous concepts do not fill a list."""


class Folding:
    """Judges the concepts and pairs of one cutoff, by what was known then."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._names, self._topics = outlook, outlook.names, outlook.topics
        self._terms, self._kinship = Terms(outlook), Kinship(outlook)
        self.flaw = cache(self._flaw)

    def reason(self, a: int, b: int, subjects: Sequence[int] = ()) -> str | None:
        """Why no default list holds this pair. The `subjects` were asked for, so they have no flaws."""
        for end in (a, b):
            if end not in subjects and (flaw := self.flaw(end)):
                return f"{self._names[end]!r} {flaw}"
        if self._kinship.are_kin(a, b):
            return "the two are near-synonyms, or one is a kind of the other"
        return "a paper gives one as an example of the other" if are_example_and_kind(self._outlook, a, b) else None

    def shown(self, u: Sequence[int], v: Sequence[int], limit: int, subjects: Sequence[int] = ()) -> list[int]:
        """The places in a ranking of the first `limit` pairs that are not folded."""
        room = Counter({subject: math.ceil(2 * limit / len(subjects)) - PAIRS_A_CONCEPT for subject in subjects})
        places: list[int] = []
        pairs = np.empty((min(limit, len(u)), 2), np.int32)
        for at, (a, b) in enumerate(zip(u, v, strict=True)):
            if len(places) == limit:
                break
            has_room = min(room[a], room[b]) > -PAIRS_A_CONCEPT
            if has_room and not self.reason(a, b, subjects) and not self._repeats(a, b, pairs[: len(places)]):
                room.subtract((a, b))
                pairs[len(places)] = a, b
                places.append(at)
        return places

    def distinct(self, concepts: Iterable[int], beside: Sequence[int] = (), *, limit: int) -> list[int]:
        """The first `limit` concepts that have no flaw, and are no kin of an earlier one or of those `beside`."""
        kept: list[int] = []
        for concept in map(int, concepts):
            if len(kept) == limit:
                break
            if not any(self._kinship.are_kin(concept, one) for one in (*beside, *kept)) and not self.flaw(concept):
                kept.append(concept)
        return kept

    def _flaw(self, concept: int) -> str | None:
        if flaw := self._terms.flaw(concept):
            return flaw
        usual = self._kinship.usual_name(concept)
        return None if usual is None or self._terms.flaw(usual) else f"is a variant of {self._names[usual]!r}"

    def _repeats(self, a: int, b: int, earlier: Ids) -> bool:
        """Whether an earlier pair joins kin of the one to kin of the other."""
        topics, are_kin = self._topics, self._kinship.are_kin
        earlier = np.concatenate([earlier, earlier[:, ::-1]])
        for side, end in enumerate((a, b)):
            earlier = earlier[topics[earlier[:, side]] @ topics[end] >= topics.closeness.close]
        return any(are_kin(a, one) and are_kin(b, other) for one, other in earlier.tolist())


@lru_cache(maxsize=2)
def folding_of(outlook: Outlook) -> Folding:
    """Keeps what has been read and judged from one question to the next."""
    return Folding(outlook)
