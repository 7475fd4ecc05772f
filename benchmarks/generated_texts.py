"""Generated abstracts for the Spark stages. They are short, and their concepts follow the Zipf-Mandelbrot law."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scor_core.sample_corpus import FIRST_DAY, HEADS, LAST_DAY, MODIFIERS

PAPERS_A_FILE, FLAT_TOP = 60_000, 10
"""The second evens out the commonest concepts, so that the first is in about a tenth of the papers."""

SENTENCES = "Our {} uses {}. We study {} and {}. We compare {}, {} and {} on {}."
SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]


def concept_names(count: int, rng: np.random.Generator) -> pa.Array:
    """Such as "sparse bakolar attention", all different."""
    coined = [f"{a}{b}{ending}" for a in SYLLABLES for b in SYLLABLES for ending in ("lar", "nic")]
    parts = MODIFIERS, coined, HEADS
    shape = [len(words) for words in parts]
    chosen = np.unravel_index(rng.choice(np.prod(shape), count, replace=False), shape)
    return pc.binary_join_element_wise(
        *(pa.array(words).take(at) for words, at in zip(parts, chosen, strict=True)), " "
    )


def write_papers(folder: Path, count: int) -> Path:
    """A growing field, with as many possible concepts as papers."""
    folder.mkdir()
    rng, (*leads, end) = np.random.default_rng(0), SENTENCES.split("{}")
    names = concept_names(count, rng)
    for start in range(0, count, PAPERS_A_FILE):
        ids = pa.array(np.arange(start, min(start + PAPERS_A_FILE, count))).cast(pa.string())
        ranks = FLAT_TOP * ((count / FLAT_TOP + 1) ** rng.random((len(leads), len(ids))) - 1)
        pieces = [
            piece for lead, rank in zip(leads, ranks, strict=True) for piece in (lead, names.take(rank.astype(int)))
        ]
        days = (rng.random(len(ids)) ** 0.6 * (LAST_DAY - FIRST_DAY).days).astype(int)
        columns = {
            "id": pc.binary_join_element_wise("generated", ids, "-"),
            "title": pc.binary_join_element_wise("Generated paper", ids, "on", pieces[1], " "),
            "abstract": pc.binary_join_element_wise(*pieces, end, ""),
            "date": np.datetime64(FIRST_DAY) + days,
        }
        pq.write_table(pa.table(columns), folder / f"{start}.parquet")
    return folder
