"""Tesseract and RapidOCR as functions from a file to its text, each with its model loaded once and one thread."""

import ctypes
import ctypes.util
import os
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

Read = Callable[[Path], str]

SEGMENTATION_MODES = {"glyph": 10, "line": 7, "page": 3, "scene": 11}
"""Tesseract's. The peers are told what an image holds, which spares them work; hwr has to find out."""


def tesseract(language: str, holds: str) -> Read:
    """The system's library, through its C interface: the `tesseract` command would load its model for every file."""
    os.environ["OMP_THREAD_LIMIT"] = "1"
    library = ctypes.CDLL(ctypes.util.find_library("tesseract"))

    def function(name: str, result: Any, *arguments: Any) -> Any:
        return ctypes.CFUNCTYPE(result, *arguments)((name, library))

    api = function("TessBaseAPICreate", c_void_p)()
    if function("TessBaseAPIInit3", c_int, c_void_p, c_char_p, c_char_p)(api, None, language.encode()):
        raise SystemExit(f"Tesseract has no model for {language}")
    function("TessBaseAPISetVariable", c_int, c_void_p, c_char_p, c_char_p)(api, b"debug_file", os.devnull.encode())
    function("TessBaseAPISetPageSegMode", None, c_void_p, c_int)(api, SEGMENTATION_MODES[holds])
    decode, discard = function("pixRead", c_void_p, c_char_p), function("pixDestroy", None, POINTER(c_void_p))
    set_image = function("TessBaseAPISetImage2", None, c_void_p, c_void_p)
    recognise = function("TessBaseAPIGetUTF8Text", c_char_p, c_void_p)

    def read(path: Path) -> str:
        picture = c_void_p(decode(os.fsencode(path)))
        set_image(api, picture)
        text = (recognise(api) or b"").decode()
        discard(ctypes.byref(picture))
        return text

    return read


def rapidocr(holds: str) -> Read:
    """Lines and glyphs skip its detector, and nothing goes through its classifier of orientation."""
    detect = holds in ("page", "scene")
    engine = _rapidocr_engine()
    return lambda path: "\n".join(getattr(engine(path, use_det=detect, use_cls=False), "txts", None) or ())


@cache
def _rapidocr_engine() -> Any:
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "critical", **threads})
