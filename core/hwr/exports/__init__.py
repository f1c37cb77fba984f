"""The formats that pages are written in. A format's module, and its libraries, load on first use."""

from hwr.exports.formats import FORMATS, Context, Format

__all__ = ["FORMATS", "Context", "Format"]
