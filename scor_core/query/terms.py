"""Whether a concept can carry a research question, judged by how the corpus's own authors use it."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.query.outlook import Outlook

WIDESPREAD = 1 / 3
"""The share of the papers above which a concept describes the corpus. Extraction misses some, so it is under half."""

SHELL_NOUNS = {
    *("approach", "architecture", "capability", "framework", "method", "methodology", "module"),
    *("paradigm", "pipeline", "scheme", "strategy", "task", "technique"),
}
"""Heads that say in any field only that something was built or done."""

CLASS_NOUNS = SHELL_NOUNS | {"algorithm", "model", "network", "system"}
"""Adding one of these to a name makes no new idea."""

TITLES_READ, IN_TITLES = 150, 1 / 8
"""Of so many of a concept's newest papers, this share must have it in their titles."""

TITLE_STANDARD = 50
"""The commonest concepts, which show whether the corpus's titles name concepts that often."""

ABBREVIATED = 0.5
"""The share of its papers that must define an acronym for a phrase to count as an established term."""

KINDS, CLASSED = 1.5, 0.3
"""An umbrella X has so many times its own papers in names like "spiking X", or in names like "X model"."""

COMMONEST = 20_000
"""The concepts among which another's longer names, and a variant's usual name, are sought."""


class Terms:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._names = outlook, outlook.names

    def flaw(self, concept: int) -> str | None:
        """Why the default lists leave a concept out, to follow its name in a sentence."""
        name, papers = self._names[concept], self._names.papers[concept]
        *modifiers, head = name.split()
        if papers > WIDESPREAD * len(self._outlook.literature.papers):
            return "is shared by much of the corpus"
        is_name = not head.islower() or any(word.istitle() for word in modifiers)
        if not is_name and self._is_umbrella(concept):
            return "is an umbrella for narrower concepts"
        if sum(self._definitions.get(form, 0) for form in self._names.forms(concept)) >= ABBREVIATED * papers:
            return None
        if not is_name and head in SHELL_NOUNS:
            return "is a description, not the name of a thing"
        if not is_name and self._in_titles(concept) < self._title_bar:
            return "is seldom the subject of a paper"
        return None

    def _is_umbrella(self, concept: int) -> bool:
        name, papers = self._names[concept], self._names.papers[concept]
        ends_in_it = pc.ends_with(self._names.all[:COMMONEST], f" {name}").to_numpy()
        classed = (
            self._common.get(f"{form}{link}{noun}", 0)
            for form in self._names.forms(concept)
            for link in (" ", "-based ")
            for noun in CLASS_NOUNS - {"task"}
        )
        return self._names.papers[:COMMONEST] @ ends_in_it > KINDS * papers or sum(classed) > CLASSED * papers

    def _in_titles(self, concept: int) -> float:
        """The share of its newest papers that have it in their titles."""
        literature = self._outlook.literature
        titles = pa.array(literature.texts("title", literature.naming(concept)[-TITLES_READ:]), pa.string())
        pattern = text_pattern(self._names.forms(concept))
        return pc.match_substring_regex(titles, pattern, ignore_case=True).true_count / max(len(titles), 1)

    @cached_property
    def _title_bar(self) -> float:
        """Zero where the papers have no titles, so that none is then judged by them."""
        shares = [self._in_titles(one) for one in range(min(TITLE_STANDARD, len(self._names)))]
        return min(IN_TITLES, float(np.quantile(shares, 0.75)) / 2)

    @cached_property
    def _definitions(self) -> dict[str, int]:
        known = pc.field("known_from") <= self._outlook.cutoff
        counts = pc.value_counts(
            self._outlook.results.tables.read("definitions", columns=["long"], where=known)["long"]
        )
        return dict(zip(counts.field("values").to_pylist(), counts.field("counts").to_pylist(), strict=True))

    @cached_property
    def _common(self) -> dict[str, int]:
        """The commonest names, with their papers."""
        return dict(zip(self._names.all[:COMMONEST].to_pylist(), self._names.papers.tolist(), strict=False))


def text_pattern(forms: list[str]) -> str:
    """Matches any of the forms whatever joins its words, and its plural."""
    return f"(?:{'|'.join(map(_form_pattern, forms))})"


def _form_pattern(form: str) -> str:
    words = r"\W*".join(re.findall(r"[^\W_]+", form))
    return rf"\b{words[:-1]}(?:y|ies)\b" if words.endswith("y") else rf"\b{words}(?:e?s)?\b"
