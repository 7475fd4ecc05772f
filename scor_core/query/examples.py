"""Whether authors give one concept as an example of another, as in "transformers such as DINOv2" (Hearst 1992)."""

from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from scor_core.query.outlook import Outlook
from scor_core.query.terms import CLASS_NOUNS, text_pattern

PAPERS_READ = 40
"""The newest of those that name both."""

_ACRONYM = r"(?: \([^()]{1,12}\))?"
_CLASS = rf"(?:[ -]based)?(?: (?:{'|'.join(sorted(CLASS_NOUNS))})s?)?"
_CUE = r"[\s,(—–-]+(?:such as|like|e\.g\.?,?|for example,?|including|notably|especially|particularly|exemplified by) "
_EARLIER_ITEMS = rf"(?:(?:[\w/.+-]+ ?){{1,4}}{_ACRONYM}(?:, (?:and |or )?| and | or )){{0,3}}(?:the )?"


class Examples:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def are_given(self, a: int, b: int) -> bool:
        """In either direction."""
        papers = self._outlook.literature.naming_both(a, b)[-PAPERS_READ:]
        if not len(papers):
            return False
        abstracts, places = self._abstracts
        texts = pa.array([abstracts[at].as_py() for at in places.take(papers).to_pylist()])
        texts = pc.replace_substring(texts.filter(pc.match_substring_regex(texts, _CUE)), "\n", " ")
        one, other = (text_pattern(self._outlook.names.forms(end)) for end in (a, b))
        patterns = (
            f"{kind}{_ACRONYM}{_CLASS}{_CUE}{_EARLIER_ITEMS}{example}" for kind, example in ((one, other), (other, one))
        )
        return len(texts) > 0 and pc.match_substring_regex(texts, "|".join(patterns), ignore_case=True).true_count > 0

    @cached_property
    def _abstracts(self) -> tuple[pa.ChunkedArray, pa.Array]:
        return self._outlook.literature.column("abstract")
