"""The two small networks: one marks phrases in their context, the other tells a concept from filler."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import onnxruntime
from scipy.special import expit, softmax

from scor_core.concepts.fixed_phrases import fixed_spans
from scor_core.concepts.plurals import singular
from scor_core.concepts.word_features import WEIGHTS, word_features
from scor_core.concepts.words import FUNCTION_WORDS
from scor_core.inference import session_of

OUTSIDE, BEGIN, INSIDE = range(3)

_HEAD_SHARES = np.array([0.5, 0.5])
"""How much the tagger's two heads count: the one trained on our labels, and the one trained on SciREX."""
_EDGE = 0.12
"""A phrase runs over the words at least this likely to be in one. It is low, since a cut phrase is worse than none."""
_VERB_EDGE = 0.45
"""The same for a word that may be a verb."""
_STOPS = frozenset(".;:!?|()[]\"'`")
_JOINING = 4
"""A word starts a new phrase only if that is this many times likelier than continuing one."""


class Phrase(NamedTuple):
    """Words `first` to `stop` (exclusive), and how sure the tagger is that they name something."""

    first: int
    stop: int
    confidence: float


@cache
def _network(name: str) -> onnxruntime.InferenceSession:
    return session_of(WEIGHTS / f"{name}.onnx")


def _logits(name: str, words: list[str]) -> np.ndarray:
    """(words, classes). Each text runs alone, so no batch can change its result."""
    return _network(name).run(None, {"features": word_features(words)})[0]


def tag_phrases(words: list[str]) -> list[Phrase]:
    """The phrases in a text of at least one word, in order."""
    tags = _HEAD_SHARES @ softmax(_logits("tagger", words).reshape(len(words), 2, 3), axis=-1)
    for first, stop in fixed_spans(words):
        tags[first, OUTSIDE] = 0
        tags[first + 1 : stop] = 0, 0, 1
    inside = 1 - tags[:, OUTSIDE]
    marked = inside > _EDGE
    marked[[i for i in np.flatnonzero(marked & (inside < _VERB_EDGE)).tolist() if _may_be_verb(words, i)]] = False
    marked[[i for i, word in enumerate(words) if word in _STOPS]] = False
    continues = np.zeros(len(words) + 1, bool)
    continues[1:-1] = marked[:-1] & marked[1:] & (_JOINING * tags[1:, INSIDE] > tags[1:, BEGIN])
    firsts, stops = np.flatnonzero(marked & ~continues[:-1]), np.flatnonzero(marked & ~continues[1:]) + 1
    totals = inside.cumsum()
    confidences = (totals[stops - 1] - totals[firsts] + inside[firsts]) / (stops - firsts)
    return list(map(Phrase, firsts.tolist(), stops.tolist(), confidences.tolist()))


def _may_be_verb(words: list[str], position: int) -> bool:
    """Whether this looks like "X contradicts Y": a plural noun seldom has another noun or adjective after it."""
    word, *following = words[position : position + 2]
    return word.islower() and singular(word) != word and not FUNCTION_WORDS.issuperset(following)


@lru_cache(maxsize=1 << 18)
def concept_probability(form: str) -> float:
    """How likely a form is to be a concept rather than filler, whatever its context."""
    logits = _logits("filter", form.split()).tolist()
    return float(expit(sum(concept - filler for filler, concept in logits) / len(logits)))
