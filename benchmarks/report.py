"""Writing the report, and loading and searching it in Chromium."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.figures import Figure, warm_seconds, within
from benchmarks.programs import timed

TYPING = """box => Math.max(...[..."learning"].map((_, end, word) => {
    const started = performance.now();
    box.value = word.slice(0, end + 1).join("");
    box.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return (performance.now() - started) / 1000;
}))"""
"""The slowest keystroke. Reading a height makes the browser lay the page out."""


def figures(work: str) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        yield within(60, "scor report", timed("scor", "report", "--work", work, "--to", path))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)

        def load() -> None:
            page.goto(path.as_uri())
            page.locator(".pair").first.wait_for()

        yield within(2, "loading the report", warm_seconds(load))
        yield within(0.1, "a keystroke in the report's search of pairs", page.locator("#search").evaluate(TYPING))
        page.get_by_role("link", name="Concepts", exact=True).click()
        yield within(0.1, "a keystroke in its search of concepts", page.locator("#concept-search").evaluate(TYPING))
