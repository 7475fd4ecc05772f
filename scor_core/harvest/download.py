"""Bringing a query's folder up to date. Pages are only ever added, and hold only records that no earlier page does.

So a revision never replaces the text or the date under which a paper has counted.
"""

import gzip
import zlib
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests

from scor_core.config.harvest import HarvestSettings
from scor_core.engines.progress import Progress
from scor_core.errors import ScorError
from scor_core.harvest.arxiv import Arxiv
from scor_core.harvest.client import RESUMES, Client
from scor_core.harvest.openalex import OpenAlex
from scor_core.harvest.service import BadRequest, Glitch, Page, Service
from scor_core.harvest.state import FOLDER, Harvest, Listing, state_file
from scor_core.stores import fetch, replacing, save
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import locked

SERVICES: dict[str, Callable[[str, HarvestSettings], Service]] = {"arxiv": Arxiv, "openalex": OpenAlex}
RESTARTS = 3
TRIES_OF_AN_EMPTY_PAGE = 3
EMPTY_PAGES_IN_A_ROW = 10
NEARLY_ALL = 0.98
"""Of a listing's stated total, which shifts a little while it is paged through."""
PAGES_A_NOTICE = 25


def service_for(source: str, settings: HarvestSettings) -> Service | None:
    """The query that a source such as arxiv:cs.CV names, or None for a path."""
    scheme, colon, query = source.partition(":")
    service = SERVICES.get(scheme.lower()) if colon else None
    return service(" ".join(query.split()), settings) if service else None


def harvest(service: Service, work: WorkFolder, settings: HarvestSettings, watch: Callable[[Progress], None]) -> Path:
    """The folder of a query's pages, after any that are new have been added."""
    with locked(work), requests.Session() as session:
        download = _Download(service, work, settings, session, watch)
        if not download.is_fresh():
            download.run()
        return download.folder


class _Download:
    def __init__(
        self,
        service: Service,
        work: WorkFolder,
        settings: HarvestSettings,
        session: requests.Session,
        watch: Callable[[Progress], None],
    ) -> None:
        self.service, self.work, self.settings, self.watch = service, work, settings, watch
        self.client = Client(service, settings, session, self._announce)
        self.progress = Progress(stage=service.name)
        self.folder = fetch(work.root / FOLDER / service.name)
        self.pages = sorted(self.folder.glob("[0-9]" * 6 + f"{service.suffix}.gz"))
        self.state = work.read(state_file(service.name), Harvest) or Harvest()
        if len(self.pages) < self.state.pages:  # the user has deleted some, so everything is listed again
            self.state = Harvest()
        self.held: set[str] = set()

    def is_fresh(self) -> bool:
        """Whether the last download is so recent that a run that follows it should finish with the same papers."""
        finished, span = self.state.finished, timedelta(hours=self.settings.fresh_hours)
        return bool(finished and not self.state.listing and timedelta() <= datetime.now(UTC) - finished < span)

    def run(self) -> None:
        self.watch(self.progress)
        self.held = {key for path in self.pages for key in self._stored(path).records}
        before, listed = len(self.held), self.state.listed
        listing = self._to_the_end(self.state.listing or Listing(since=listed and self.service.update_from(listed)))
        if not self.held:
            raise ScorError(f"{self.service.title} has no record for {self.service.name}. Check its spelling.")
        self.state.listed, self.state.finished = listing.began, datetime.now(UTC)
        self.state.unsent = max((listing.total or 0) - listing.records, 0)
        self._save(None)
        if self.state.unsent:
            self._announce(f"{self.service.title} counted {listing.total:,} records, but sent {listing.records:,}.")
        self._announce(f"{self.service.name}: {len(self.held) - before:,} new records, {len(self.held):,} in all.")

    def _to_the_end(self, listing: Listing) -> Listing:
        restarts, idle, tokens = 0, 0, set[str]()
        while True:
            try:
                page = self._next_page(listing, is_second_pass=restarts > 0)
            except BadRequest as refusal:
                if not listing.token:
                    raise ScorError(f"{self.service.title} refuses {self.service.name}: {refusal}") from None
                listing, restarts, tokens = listing.without_token(), restarts + 1, set()
                self._save(listing)
                if restarts > RESTARTS:
                    raise ScorError(f"{self.service.title} keeps losing its place ({refusal}). {RESUMES}") from None
                self._announce(f"{self.service.title} has lost its place. Listing from {listing.since or 'the start'}.")
                continue
            listing, idle = listing.after(page), 0 if page.records else idle + 1
            self._keep(page, listing)
            if not page.token:
                return listing
            if page.token in tokens or idle > EMPTY_PAGES_IN_A_ROW:
                self._save(listing.without_token())
                raise ScorError(f"{self.service.title}'s listing goes round in circles. {RESUMES}")
            tokens.add(page.token)
            self._save(listing)

    def _next_page(self, listing: Listing, *, is_second_pass: bool) -> Page:
        """An empty page is asked for again, unless the listing should end there, or has twice ended early."""
        for _ in range(TRIES_OF_AN_EMPTY_PAGE):
            page = self.client.page(self.service.parameters(listing.since, listing.token))
            total = listing.total if listing.token else page.total
            if total and total > self.settings.max_records:
                raise ScorError(
                    f"{self.service.name} matches {total:,} records. Narrow it, or raise harvest.max_records."
                )
            is_over = total is not None and listing.records >= NEARLY_ALL * total
            if page.records or (is_over and not page.token):
                return page
        if page.token or (total and is_second_pass):
            return page
        raise BadRequest("an empty page before the end")

    def _keep(self, page: Page, listing: Listing) -> None:
        if new := [record for key, record in page.records.items() if key not in self.held]:
            number = int(self.pages[-1].name[:6]) + 1 if self.pages else 1
            self.pages.append(self.folder / f"{number:06}{self.service.suffix}.gz")
            with replacing(self.pages[-1]) as draft:
                draft.write_bytes(gzip.compress(self.service.pack(new), compresslevel=6))
            save(self.pages[-1])
        self.held.update(page.records)
        self.state.repeats += len(page.records) - len(new)
        step = f"{listing.records:,}" + (f" of {listing.total:,} records" if listing.total else " records")
        self.progress.step, self.progress.done, self.progress.total = step, listing.records, listing.total or 0
        if page.records and page.token and listing.pages % PAGES_A_NOTICE == 1:
            self.progress.notices.append(f"{self.service.name}: {step} so far.")
        self.watch(self.progress)

    def _stored(self, path: Path) -> Page:
        try:
            return self.service.read(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, zlib.error, Glitch, BadRequest):
            raise ScorError(f"{path} is damaged. Delete it, and its records are downloaded again.") from None

    def _save(self, listing: Listing | None) -> None:
        self.state.listing, self.state.pages, self.state.records = listing, len(self.pages), len(self.held)
        self.work.write(state_file(self.service.name), self.state)

    def _announce(self, notice: str) -> None:
        self.progress.notices.append(notice)
        self.watch(self.progress)
