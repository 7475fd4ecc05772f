"""What a job tells the command that started it, through a file in the work folder."""

from pydantic import BaseModel

PROGRESS_FILE = "logs/progress.json"


class Progress(BaseModel):
    stage: str
    step: str = ""
    done: int = 0
    total: int = 0
    notices: list[str] = []
    """Every line that the stage has asked to have shown."""
    failure: str | None = None
