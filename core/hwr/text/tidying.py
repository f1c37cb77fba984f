"""Text as people paste it, brought to what a pen could write."""

import re
import unicodedata

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")


def one_line(text: str) -> str:
    """NFC, with single spaces, and without control codes and the like, which leave no ink."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def tidy(text: str) -> str:
    """Each line as `one_line` makes it, without the empty ones."""
    return "\n".join(filter(None, map(one_line, text.split("\n"))))
