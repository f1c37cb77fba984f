"""What a format and a reader promise to the commands that use them."""

import io
import pickle
from typing import Any, BinaryIO, cast

import numpy as np
from PIL import Image

from hwr.errors import InputError
from hwr.hooks.formats import FORMATS, Context
from hwr.hooks.readers import Reader, open_reader
from hwr.inputs.scans import Scan
from hwr.loading import load
from hwr.results import Box, Line, Page, Word
from hwr.testing.search import require

_BOX = Box(10, 10, 90, 40)
_TEXT = '<a & "b">,\ufffd'
_PAGES = [Page("a.png", 1, 100, 50, lines) for lines in [(Line(_TEXT, 0.5, _BOX, (Word(_TEXT, 0.5, _BOX),)),), ()]]


class _Pipe(io.RawIOBase):
    received = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.received += len(data)
        return len(data)


def writes_to_a_pipe(name: str) -> None:
    """A written page and a blank one, given once, to an output that cannot seek."""
    pipe, scan = _Pipe(), _blank_scan()
    for page in _PAGES:
        FORMATS[name].write(iter([page]), cast(BinaryIO, pipe), Context(scan=lambda _: scan))
        require(not pipe.closed, "it closes its output")
    require(pipe.received, "it writes nothing")


def reads_in_a_worker(name: str, value: str, profile: str | None) -> None:
    """Blank paper gives no text, or an InputError, from a reader that has been pickled."""
    reader = open_reader(name, value, load(profile) if profile else None)
    require(isinstance(reader, Reader), "its opener does not give an hwr.Reader")
    copy = pickle.loads(pickle.dumps(reader.portable()))
    require(copy.fingerprint == reader.fingerprint, "its fingerprint changes on pickling")
    try:
        page = copy.read(scan := _blank_scan())
    except InputError:
        return
    require((page.source, page.page) == (scan.source, scan.page), "its page does not name the scan")
    require(not page.text, f"blank paper reads as {page.text!r}")


def _blank_scan() -> Scan:
    Image.fromarray(np.full((50, 100), 255, np.uint8)).save(file := io.BytesIO(), "PNG")
    return Scan("a.png", 1, file.getvalue())
