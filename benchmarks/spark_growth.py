"""The Spark stages on 1.82M generated papers against themselves on 182,000, under one memory cap."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, at_most
from benchmarks.generated_texts import write_papers
from benchmarks.programs import stage_by_stage, timed

PAPERS, POOL_A_PAPER, MEMORY = 182_000, 50, "12GB"


def figures(folder: Path) -> Iterator[Figure]:
    def run(name: str, papers: int) -> float:
        source = write_papers(folder / f"{name}-papers", papers)
        settings = f"--set=memory={MEMORY}", f"--set=pool.size={POOL_A_PAPER * papers}"
        return timed("scor", "run", source, "--work", folder / name, "--until=candidates", *settings)

    small, large = run("small", PAPERS), run("large", 10 * PAPERS)
    measured = f"{large:.0f} and {small:.0f} s: {stage_by_stage(folder / 'large', folder / 'small')}"
    yield at_most(12, "the Spark stages on ten times the generated papers", large / small, measured)
