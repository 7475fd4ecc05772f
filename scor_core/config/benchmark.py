"""Settings of the bench and candidates stages."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from scor_core.config.section import Section


class BenchSettings(Section):
    """How many negatives are drawn from the pairs that have never co-occurred."""

    test_negatives: PositiveInt = 3_000_000
    """At the test cutoff."""
    training_negatives: PositiveInt = 1_000_000
    """At each training cutoff, and at the validation cutoff."""


class PoolSettings(Section):
    """The future-blind pool of candidates (section 3.3)."""

    size: PositiveInt | None = None
    """Pairs at each of the test and live cutoffs. Unset: 0.3% of all pairs, from 1 to 100 million."""
    reach: PositiveInt = 250_000
    """A pair needs one concept among this many of the commonest. It keeps the work from growing with the square."""
    semantic_share: float = Field(0.15, ge=0, le=1)
    """The share of the pool that goes to semantic neighbours."""
    uniform_share: float = Field(0.05, ge=0, le=1)
    """The share that goes to uniform active pairs. Graph proximity takes the rest."""

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.semantic_share + self.uniform_share > 1:
            raise ValueError("semantic_share and uniform_share add up to more than 1")
        return self
