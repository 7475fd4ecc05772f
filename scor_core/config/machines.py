"""Settings that choose resources. They never make a stage run again."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from scor_core.config.section import Section, without_secrets

Address = Annotated[str, AfterValidator(without_secrets)]


class SparkSettings(Section):
    """The Spark session that `scor run` starts. Under spark-submit, its own flags choose the master and the memory."""

    master: Address | None = None
    """A cluster's master, such as spark://head:7077. Unset: this machine alone."""
    memory: str | None = Field(None, pattern=r"^[1-9]\d*[mg]$")
    """The heap of each JVM, such as 6g. Unset: 2g to 6g, by the corpus and this machine's memory."""
    partitions: PositiveInt | None = None
    """Shuffle partitions. Unset: one for every 6,000 papers, and at least one a core."""


class RaySettings(Section):
    """Where the Ray stages run."""

    address: Address | None = Field(None, pattern=r"^https?://")
    """A cluster's job server, such as http://head:8265. Unset: a private instance on this machine."""
    workers: PositiveInt | None = None
    """Processes that share each training step. Unset: one for each GPU, or one on the processors."""
