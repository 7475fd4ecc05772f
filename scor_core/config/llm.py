"""Settings of the LLM path."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from scor_core.config.section import Section, without_secrets


class LlmSettings(Section):
    """Which language model reads the papers, how much it is asked, and how it is reached."""

    model: str | None = None
    """The teacher: its name on the server, or a hub name or folder for vLLM. Unset: no LLM is used."""
    field: str = Field("science", min_length=1, max_length=200)
    """The corpus's field, as the prompts name it."""
    concepts: bool = False
    """Whether the teacher also finds the concepts, at one call a paper."""
    sample_papers: NonNegativeInt = 1000
    """Papers from before the first cutoff, each giving up to three cases, from which the student learns."""
    cases_per_paper: float = Field(0.1, ge=0, le=1000)
    """The budget for adjudication: at most this many cases go to the teacher for each paper of the corpus."""
    max_tokens: PositiveInt = 512
    """The longest answer. One that is cut off is asked for again, with four times as many."""
    temperature: float | None = Field(0, ge=0, le=2)
    """Unset: the model's own, for servers that refuse any other."""

    max_calls: NonNegativeInt = 50_000
    """A stage stops before it would make more new calls than this. 0 shows the estimate and calls nothing."""
    url: str | None = None
    """An OpenAI-compatible server, such as http://127.0.0.1:8000/v1. Unset: vLLM's offline engine."""
    key_variable: str = Field("SCOR_LLM_KEY", pattern=r"^[A-Z][A-Z0-9_]*$")
    """The environment variable that holds the server's key."""
    concurrency: int = Field(16, ge=1, le=1000)
    """Calls that are with the server at once."""
    timeout_seconds: PositiveFloat = 120
    retries: NonNegativeInt = 6
    """Further tries, with growing pauses, after a 429, a 5xx, a timeout or a broken connection."""
    max_failures: NonNegativeInt = 0
    """Calls of one round that may still fail after their retries, and be left out. One more stops the stage."""
    context_tokens: PositiveInt = 8192
    """The longest prompt and answer that the offline engine makes room for."""

    @field_validator("url")
    @classmethod
    def _is_plain(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://")):
            raise ValueError("give it in full, as in http://127.0.0.1:8000/v1")
        return url and without_secrets(url, "the environment variable SCOR_LLM_KEY")

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.model is None and (self.url or self.concepts):
            raise ValueError("llm.url and llm.concepts need a model; name it with --set llm.model=NAME")
        return self
