"""Text and numbers as they are shown to people, wherever that is."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the characters that would steer a terminal."""
    return _CONTROL.sub(" ", text)


def percent(share: float) -> str:
    """A share as a percentage, with two significant digits where it is small."""
    return f"{share:.1%}" if share >= 0.01 or share == 0 else f"{100 * share:.2g}%"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
