"""How far the download of one query has come."""

from datetime import date, datetime

from pydantic import BaseModel

from scor_core import stores
from scor_core.harvest.service import Page
from scor_core.workfolder.folder import WorkFolder

FOLDER = "harvest"


class Listing(BaseModel):
    """One pass through the pages of a query, while it is under way."""

    since: date | None = None
    began: date | None = None
    token: str | None = None
    pages: int = 0
    records: int = 0
    total: int | None = None
    reached: date | None = None
    """The latest day of modification so far, for as long as the pages have come in that order."""

    def after(self, page: Page) -> "Listing":
        """The listing once it has taken a page."""
        reached = self.reached
        if page.modified:
            in_order = not self.records or (reached is not None and reached <= min(page.modified))
            reached = max(page.modified) if in_order else None
        return Listing(
            since=self.since,
            began=self.began or page.day,
            token=page.token,
            pages=self.pages + bool(page.records),
            records=self.records + len(page.records),
            total=self.total or page.total,
            reached=reached,
        )

    def without_token(self) -> "Listing":
        """A listing of what this one has yet to bring. OAI-PMH promises no order, so two pages must have shown it."""
        return Listing(since=self.reached if self.reached and self.pages > 1 else self.since, began=self.began)


class Harvest(BaseModel):
    """harvest/NAME.json, beside the folder of its pages."""

    listing: Listing | None = None
    listed: date | None = None
    """The day on which the last complete listing began."""
    finished: datetime | None = None
    pages: int = 0
    records: int = 0
    repeats: int = 0
    """Records that came again, revised or not."""
    unsent: int = 0
    """Records that the service counted in the last listing, and did not send."""


def state_file(name: str) -> str:
    """Where in a work folder a query's state is kept."""
    return f"{FOLDER}/{name}.json"


def harvests(work: WorkFolder) -> dict[str, Harvest]:
    """Every download that a work folder has begun, by name."""
    names = sorted(path.stem for path in stores.entries(work.root / FOLDER) if path.match("[!.]*.json"))
    return {name: state for name in names if (state := work.read(state_file(name), Harvest))}
