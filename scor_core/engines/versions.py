"""Making sure that the machines of a cluster run the same scor. Each has its own installation."""

import socket
from collections.abc import Iterable

from scor_core.errors import ScorError
from scor_core.workfolder.records import code_digest


def code_here(*_: object) -> tuple[str, str]:
    """This machine's name, and the digest of its code and weights."""
    return socket.gethostname(), code_digest()


def check_same_code(machines: Iterable[tuple[str, str]]) -> None:
    """Raises unless each has what this one has."""
    host, own = code_here()
    if others := sorted({name for name, digest in machines if digest != own}):
        raise ScorError(f"{host} has another version of scor than {', '.join(others)}. Install the same on each.")
