"""Doing something at intervals while other work goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread


@contextmanager
def every(seconds: float, action: Callable[[], object], *, ignoring: tuple[type[Exception], ...]) -> Iterator[None]:
    """Calls the action from a thread for as long as the block runs, and never after it."""
    done = Event()

    def tick() -> None:
        while not done.wait(seconds):
            with suppress(*ignoring):
                action()

    (thread := Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
