"""Every setting, with its default. A profile and `--set KEY=VALUE` override them, in that order."""

from datetime import date
from itertools import pairwise

from pydantic import ByteSize, Field, NonNegativeInt, field_validator

from scor_core.config.benchmark import BenchSettings, PoolSettings
from scor_core.config.concepts import ConceptSettings
from scor_core.config.forecasting import (
    EvaluateSettings,
    ForecasterSettings,
    ModelSettings,
    ScoreSettings,
    TrainingSettings,
)
from scor_core.config.harvest import HarvestSettings
from scor_core.config.identities import IdentitySettings, VectorSettings
from scor_core.config.llm import LlmSettings
from scor_core.config.machines import RaySettings, SparkSettings
from scor_core.config.relations import RelationSettings
from scor_core.config.section import Listed, Section
from scor_core.config.sources import Columns, SourceSettings


class Settings(Section):
    """The settings of one run."""

    work: str | None = Field(None, exclude=True)
    """The work folder of `scor run`, where --work is not given."""
    cutoffs: Listed[date] | None = None
    """Training cutoffs, then the validation, test and live ones. Unset: counted back from the corpus's end."""
    horizon_months: int = Field(12, ge=1, le=120)
    """The length of a window."""
    seed: NonNegativeInt = Field(17, lt=2**31)
    reuse_model: bool = False
    """Whether the last live model forecasts from the new papers as it is, instead of being fitted again."""
    memory: ByteSize | None = Field(None, gt=0)
    """The most that a run plans to use of this machine's, such as 12GB. Unset: all that it may use."""

    harvest: HarvestSettings = HarvestSettings()
    columns: Columns = Columns()
    sources: SourceSettings = SourceSettings()
    concepts: ConceptSettings = ConceptSettings()
    identities: IdentitySettings = IdentitySettings()
    vectors: VectorSettings = VectorSettings()
    relations: RelationSettings = RelationSettings()
    llm: LlmSettings = LlmSettings()
    bench: BenchSettings = BenchSettings()
    pool: PoolSettings = PoolSettings()
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    forecaster: ForecasterSettings = ForecasterSettings()
    score: ScoreSettings = ScoreSettings()
    evaluate: EvaluateSettings = EvaluateSettings()
    spark: SparkSettings = SparkSettings()
    ray: RaySettings = RaySettings()

    @property
    def horizon_days(self) -> int:
        return round(self.horizon_months * 365.25 / 12)

    @field_validator("cutoffs")
    @classmethod
    def _ascend(cls, cutoffs: tuple[date, ...] | None) -> tuple[date, ...] | None:
        if cutoffs is not None and (not cutoffs or any(a >= b for a, b in pairwise(cutoffs))):
            raise ValueError("give at least one date, earliest first, and none twice")
        return cutoffs
