"""Where lines and words lie, however they slope. Points are complex numbers x + yj, in the source's pixels."""

from collections.abc import Iterable
from typing import NamedTuple

from hwr.pictures.frames import Frame
from hwr.results import Box, Line, Page, Point

_LEAST_HEIGHT = 0.3  # of a word's box, which a slope may not explain away


class Span(NamedTuple):
    """A word, in its line's frame."""

    start: float
    end: float
    middle: float
    height: float


def frame_of(page: Page, lines: Iterable[Line]) -> Frame:
    """Along their baselines, from end to end."""
    run = sum(complex(*baseline[-1]) - complex(*baseline[0]) for baseline in map(page.foot_of, lines)) or 1
    return Frame.along(run / abs(run)).flipped(page.mirrored)


def squared(frame: Frame) -> Frame:
    """The nearest that lies along the picture's edges."""
    across = max((1, 1j, -1, -1j), key=lambda axis: (frame.across / axis).real)
    return Frame(across, across * frame.down / frame.across)


def span_of(box: Box, frame: Frame) -> Span:
    """A word's box is upright, and ends where the word does along the nearer of the picture's axes."""
    cosine, sine = sorted((abs(frame.across.real), abs(frame.across.imag)), reverse=True)
    length, depth = (box.width, box.height) if cosine == abs(frame.across.real) else (box.height, box.width)
    centre, reach = frame.own(centre_of(box)), length / cosine / 2
    height = max(depth * cosine - length * sine, _LEAST_HEIGHT * depth)
    return Span(centre.real - reach, centre.real + reach, centre.imag, height)


def centre_of(box: Box) -> complex:
    return complex(box.left + box.right, box.top + box.bottom) / 2


def word_outlines(page: Page, line: Line) -> list[list[Point]]:
    """Four corners for each word, inside its box."""
    frame = frame_of(page, [line])
    outlines = []
    for word in line.words:
        start, end, middle, height = span_of(box := word.box, frame)
        top, bottom = middle - height / 2, middle + height / 2
        corners = (frame.in_picture(complex(*at)) for at in ((start, top), (end, top), (end, bottom), (start, bottom)))
        outlines.append([(_clamp(z.real, box.left, box.right), _clamp(z.imag, box.top, box.bottom)) for z in corners])
    return outlines


def _clamp(value: float, least: int, most: int) -> int:
    return min(max(round(value), least), most)
