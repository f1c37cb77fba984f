"""Where a line's words lie along it, however it slopes. Points are complex numbers x + yj, in the source's pixels."""

from typing import NamedTuple

from hwr.results import Box, Line, Page, Point

_LEAST_HEIGHT = 0.3  # of a word's box, which a slope may not explain away


class Span(NamedTuple):
    """A word, in its line's frame."""

    start: float
    end: float
    middle: float
    height: float


class Frame(NamedTuple):
    """A line's own axes, each one pixel long."""

    along: complex
    up: complex

    @classmethod
    def of(cls, page: Page, line: Line) -> "Frame":
        """Along the baseline, from end to end."""
        baseline = page.baseline_of(line)
        run = complex(*baseline[-1]) - complex(*baseline[0]) or 1
        along = run / abs(run)
        return cls(along, along * (1j if page.mirrored else -1j))

    def squared(self) -> "Frame":
        """The nearest that lies along the picture's edges."""
        along = max((1, 1j, -1, -1j), key=lambda axis: (self.along / axis).real)
        return Frame(along, along * self.up / self.along)

    def point(self, along: float, up: float) -> complex:
        return along * self.along + up * self.up

    def span(self, box: Box) -> Span:
        """A word's box is upright, and ends where the word does along the nearer of the picture's axes."""
        cosine, sine = sorted((abs(self.along.real), abs(self.along.imag)), reverse=True)
        length, depth = (box.width, box.height) if cosine == abs(self.along.real) else (box.height, box.width)
        centre = complex(box.left + box.right, box.top + box.bottom) / 2
        place, reach = (centre / self.along).real, length / cosine / 2
        height = max(depth * cosine - length * sine, _LEAST_HEIGHT * depth)
        return Span(place - reach, place + reach, (centre / self.up).real, height)


def word_outlines(page: Page, line: Line) -> list[list[Point]]:
    """Four corners for each word, inside its box."""
    frame = Frame.of(page, line)
    outlines = []
    for word in line.words:
        start, end, middle, height = frame.span(box := word.box)
        top, bottom = middle + height / 2, middle - height / 2
        corners = (frame.point(*corner) for corner in ((start, top), (end, top), (end, bottom), (start, bottom)))
        outlines.append([(_clamp(z.real, box.left, box.right), _clamp(z.imag, box.top, box.bottom)) for z in corners])
    return outlines


def _clamp(value: float, least: int, most: int) -> int:
    return min(max(round(value), least), most)
