"""Whether authors give one concept as an example of another, as in "detectors such as YOLO" (Hearst 1992)."""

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


def gives_an_example(abstracts: list[str], forms: list[str], others: list[str]) -> bool:
    """Whether any of them does, in either direction."""
    texts = pc.replace_substring(pa.array(abstracts), "\n", " ")
    texts, one, other = texts.filter(pc.match_substring_regex(texts, _CUE)), text_pattern(forms), text_pattern(others)
    link = f"{_ACRONYM}{_CLASS}{_CUE}{_EARLIER_ITEMS}"
    pattern = f"{one}{link}{other}|{other}{link}{one}"
    return len(texts) > 0 and pc.match_substring_regex(texts, pattern, ignore_case=True).true_count > 0


def are_example_and_kind(outlook: Outlook, a: int, b: int) -> bool:
    papers, literature = outlook.literature.naming_both(a, b)[-PAPERS_READ:], outlook.literature
    return len(papers) > 0 and gives_an_example(literature.texts("abstract", papers), *map(outlook.names.forms, (a, b)))
