"""Settings of the train, score and evaluate stages."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from scor_core.catalog import DEFAULT_VIEW, model_names
from scor_core.config.section import Listed, Section


class ModelSettings(Section):
    """HiSCoR's sizes (appendices A.3 and A.4), and the parts that an ablation takes away (section 4.3)."""

    width: PositiveInt = 64
    """Width of each of the semantic, co-occurrence and relation fields."""
    event_width: PositiveInt = 32
    """Width of an event token."""
    mixer_layers: PositiveInt = 2
    dropout: float = Field(0.1, ge=0, lt=1)
    gate_floor: float = Field(0.10, ge=0, le=1)
    """The least that the gate lets through of the temporal residual (Eqs. 6 and 7)."""
    refined: bool = True
    """Off: the precursors, which have no gate floor and no hard-negative ranking, and are chosen by AUROC."""
    semantic: bool = True
    cooccurrence: bool = True
    relations: bool = True
    temporal: bool = True
    relation_type: bool = True
    relation_direction: bool = True
    relation_weight: bool = True
    head: Literal["three-state", "two-towers", "unconstrained"] = "three-state"

    @model_validator(mode="after")
    def _has_a_field(self) -> Self:
        if not (self.semantic or self.cooccurrence or self.relations):
            raise ValueError("keep at least one of semantic, cooccurrence and relations")
        return self


class LossWeights(Section):
    """The weights of the objectives (Eq. 13)."""

    first_cooccurrence_rank: NonNegativeFloat = 1.0
    cooccurrence_rank: NonNegativeFloat = 0.2
    relation_rank: NonNegativeFloat = 1.0
    relation_top: NonNegativeFloat = 3.0
    temporal_rank: NonNegativeFloat = 0.5
    temporal_top: NonNegativeFloat = 1.0
    conditional: NonNegativeFloat = 0.1
    hierarchy: NonNegativeFloat = 1.0
    type_rank: NonNegativeFloat = 0.10
    rare_rank: NonNegativeFloat = 0.25


class Schedule(Section):
    """An optimiser's schedule (section 4.1)."""

    steps: PositiveInt = 3000
    """The most steps that a model takes."""
    passes: PositiveInt = 12
    """A small corpus stops sooner: once it has drawn each positive this many times, on average."""
    micro_batches: PositiveInt = 2
    """Micro-batches in a step. Workers share them out, so the weights do not depend on the number of workers."""
    batch_size: int = Field(512, ge=128)
    """Pairs in a micro-batch."""
    learning_rate: PositiveFloat = 2e-3
    weight_decay: NonNegativeFloat = 0.01
    warmup_share: float = Field(0.05, ge=0, lt=1)
    gradient_clip: PositiveFloat = 1.0
    checkpoints: PositiveInt = 10
    """Times that the model is measured on the validation window."""


class TrainingSettings(Schedule):
    """How HiSCoR and the baselines are trained."""

    type_steps: PositiveInt = 1600
    """The most steps that a T2 model takes."""
    auroc_gate: float = Field(0.94, ge=0, le=1)
    """The validation AUROC that a checkpoint needs before its AUPRC counts."""
    rows: PositiveInt = 1_500_000
    """The most rows of each label that are read from a training window."""
    judged_rows: PositiveInt = 500_000
    """The same, for the validation window."""
    loss: LossWeights = LossWeights()
    name_encoder: str | None = None
    """The sentence-transformers model (a name or a folder) of `scibert-pair`. Unset: the shipped bi-encoder."""


class ForecasterSettings(Schedule):
    """How hiscor-plus is sized and trained."""

    width: PositiveInt = 128
    members: PositiveInt = 3
    """Networks whose logits are averaged."""
    extra_cutoffs: NonNegativeInt = 4
    """Further training cutoffs, halfway between the stored ones and before them."""
    steps: PositiveInt = 2000
    batch_size: int = Field(1024, ge=128)
    passes: PositiveInt = 20
    type_passes: PositiveInt = 8
    """The passes of the network for type and direction."""
    weight_decay: NonNegativeFloat = 0.1
    checkpoints: PositiveInt = 4
    learning_rate: PositiveFloat = 3e-3
    bf16: bool | None = None
    """Whether training multiplies in bfloat16. Unset: on a GPU that can."""


class ScoreSettings(Section):
    """Where the best pairs are sought, and how many are kept."""

    search: Literal["sweep", "pool"] = "sweep"
    """Among all eligible pairs, or in the paper's pool."""
    keep: int = Field(100_000, ge=20_000)
    """Pairs in the forecasts table at each cutoff. Precision at 10,000 is counted among them."""
    shortlist: PositiveInt = 3_000_000
    """Pairs that the sweep passes on to the full model."""


View = Literal["stratified", "uniform", "matched", "validation", "strict"]


class EvaluateSettings(Section):
    """What the backtest compares, besides the forecaster itself."""

    models: Listed[str] = ("hiscor", "degree", "activity", "common-neighbours", "two-hop")
    """Names, `all`, or package.module:Class."""
    seeds: Listed[Annotated[int, Field(ge=0, lt=2**31)]] = ()
    """Unset: the run's seed."""
    first_seed_only: Listed[str] = ()
    """Models that take only the first of the seeds."""
    views: Listed[View] = (DEFAULT_VIEW,)
    rows: PositiveInt | None = None
    """The most rows of each label that a view has. Unset: all of the bench's."""
    pool: bool = True
    """Whether each T1 model also ranks the whole pool, for precision at K."""

    @field_validator("models", "first_seed_only")
    @classmethod
    def _are_known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        model_names(names)
        return names
