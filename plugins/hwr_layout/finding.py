"""Finds a picture's lines: first at a glance, then deskewed and at the scale that suits its writing."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

import numpy as np

from hwr_layout.centrelines import WORD_GAP, Centreline, Frame, joined
from hwr_layout.orientation import flips_of, without_show_through
from hwr_layout.pyramid import Pyramid
from hwr_layout.tables.rules import Rules
from hwr_layout.tracing import SMALL, Sight, look, look_along

_GLANCE, _MOST = 420_000, 5_000_000
"""Pixels that the net is shown at first, and at most."""
_LOWEST, _BEST, _HIGHEST = 21, 28, 46
"""A page whose smaller writing is this high in the glance is not looked at again."""
_TALL = 90
"""A line that is higher than this in one look is taken from a coarser one, and a lower one if that is surer of it."""
_CLOSER = 3
"""So many times larger is what may be a tiny line shown again."""
_POSSIBLE, _LIKELY, _SURE = 0.75, 0.85, 0.93
_LEVEL = math.radians(7)
_MARGIN, _FEW_LETTERS = 0.2, 2.1
"""In heights."""


class Found(NamedTuple):
    frame: Frame
    """The page's."""
    lines: list[Centreline]
    """Its lines, or in a table their parts. One that runs across the others has a frame of its own."""
    tables: list[Rules]


def find(picture: Pyramid, is_upright: bool = False) -> Found:
    scale = min(1, math.sqrt(_GLANCE / (picture.width * picture.height)))
    glanced, maps, hints = _glance(picture, scale)
    if not glanced:
        return Found(Frame(), [], [])
    lying = Frame.along(_axis(glanced))
    parts = [_in_frame(line, lying) for line in glanced]
    flips = 0 if is_upright else flips_of(picture, [line for line in parts if line.frame == lying])
    frame, parts = lying.flipped(flips), [line.flipped(flips) for line in parts]

    height, seen = _smaller_height(parts), glanced
    is_level = not flips and abs(cmath.phase(frame.across)) < _LEVEL
    if not (is_level and _LOWEST < height * scale < _HIGHEST):
        scale = min(_BEST / height, math.sqrt(_MOST / (picture.width * picture.height)))
        seen, maps, hints = look(picture, Frame() if is_level else frame, scale)
        parts = _with_tall_lines([_in_frame(line, frame) for line in seen], scale, parts)
    parts += _tiny_lines(picture, [_in_frame(hint, frame) for hint in hints], parts, scale)
    tables = maps.rules(frame)
    if scraps := [line for line in seen if _crosses(line, frame)]:
        parts = _with_crossing_lines(look_along(picture, frame.crossing(), scale, scraps), parts, frame)

    level = [line for line in parts if line.frame == frame]
    lines = without_show_through(picture, level if tables else joined(level, WORD_GAP))
    lines = [line._replace(is_cut_off=_runs_out(line, picture)) for line in lines]
    crossing = joined((line for line in parts if line.frame != frame), WORD_GAP)
    return Found(frame, lines + [line.flipped(flips_of(picture, [line], (0, 3))) for line in crossing], tables)


def _glance(picture: Pyramid, scale: float) -> Sight:
    """Each coarser look costs a ninth of the one before, and finds a headline, a sign or a lone character."""
    sight = look(picture, Frame(), scale)
    if min(picture.width, picture.height) * scale < 1.5 * _TALL:
        return sight
    return sight._replace(lines=_with_tall_lines(sight.lines, scale, _glance(picture, scale / 3).lines))


def _with_tall_lines(lines: list[Centreline], scale: float, coarser: list[Centreline]) -> list[Centreline]:
    """From afar, a paragraph too may look like one line. Where nothing is plain from near, less is asked of one."""
    has_lines = any(line.score > _SURE and line.length > _FEW_LETTERS * line.height for line in lines)
    lowest, least = (_TALL, _SURE) if has_lines else (_HIGHEST, _POSSIBLE)
    for tall in (line for line in coarser if line.height * scale > lowest and line.score > least):
        covered = [_covers(tall, line) for line in lines]
        surest = max((each.score for each in compress(lines, covered)), default=0)
        if surest > min(tall.score, _SURE) and (tall.height * scale <= _TALL or tall.score <= _SURE):
            continue
        small = (each for each in compress(lines, covered) if each.height < tall.height / 2)
        if sum(each.length * each.height * (each.score > _SURE) for each in small) < 0.2 * tall.length * tall.height:
            lines = [tall, *compress(lines, map(not_, covered))]
    return lines


def _tiny_lines(picture: Pyramid, hints: list[Centreline], lines: list[Centreline], scale: float) -> list[Centreline]:
    """From a closer look at the `hints` that no line explains."""
    hints = [hint for hint in hints if not any(_covers(line, hint) or _covers(hint, line) for line in lines)]
    closer = min(_CLOSER * scale, math.sqrt(_MOST / (picture.width * picture.height)))
    if not hints or closer < 1.5 * scale:
        return []
    seen = (_in_frame(part, hints[0].frame) for part in look_along(picture, hints[0].frame, closer, hints))
    small = (line for line in seen if line.height * scale < SMALL and line.length > 2 * _FEW_LETTERS * line.height)
    hinted = (line for line in small if line.score > _LIKELY and any(_covers(hint, line) for hint in hints))
    return [line for line in hinted if not any(_covers(other, line) for other in lines)]


def _with_crossing_lines(seen_turned: Iterable[Centreline], lines: list[Centreline], frame: Frame) -> list[Centreline]:
    """The net sees little more than scraps of what runs up a margin, until the page is turned for it."""
    turned = frame.crossing()
    parts = (_in_frame(part, turned) for part in seen_turned if not _crosses(part, turned))
    for line in joined(parts, 2 * WORD_GAP):
        if line.length > _FEW_LETTERS * line.height and line.score > _LIKELY:
            is_covered = [_covers(line, centreline) for centreline in lines]
            covered = list(compress(lines, is_covered))
            level = [each for each in covered if each.frame == frame]
            is_column = sum(each.tabular > 0.5 and each.score > _LIKELY for each in level) > 1
            if not is_column and all(each.length < _FEW_LETTERS * each.height for each in level):
                lines = [line, *compress(lines, map(not_, is_covered))]
    return lines


def _crosses(line: Centreline, frame: Frame) -> bool:
    return abs((line.frame.across / frame.across).real) < 0.6


def _axis(lines: Sequence[Centreline]) -> complex:
    """The direction of most of the writing, pointing to the right. A letter or two are taken to be level."""
    words = (line for line in lines if line.length > 1.3 * line.height)  # a lone 8 looks like oo on its side
    doubled = sum(line.frame.across**2 * _weight(line) for line in words)
    return cmath.exp(0.5j * cmath.phase(doubled)) if abs(doubled) > _FEW_LETTERS else 1


def _smaller_height(lines: Sequence[Centreline]) -> float:
    heights, weights = [line.height for line in lines], list(map(_weight, lines))
    return float(np.quantile(heights, 0.2, weights=weights, method="inverted_cdf"))


def _weight(line: Centreline) -> float:
    """A desk may give many scraps, but none is both long and sure."""
    return line.length / line.height * line.score**8


def _in_frame(line: Centreline, frame: Frame) -> Centreline:
    """In the page's frame, or, if it runs across that and is more than a letter or two, a quarter turn from it."""
    if _crosses(line, frame) and line.length > _FEW_LETTERS * line.height:
        frame = frame.crossing()
    points = frame.own(line.path)
    if np.ptp(points.real) < 0.6 * line.length:
        points = points.mean() + np.array([-0.5, 0.5]) * line.length
    return line._replace(points=np.sort(points), frame=frame)


def _runs_out(line: Centreline, picture: Pyramid) -> bool:
    beyond = line.frame.in_picture(line.points[[0, -1]] + np.array([-_MARGIN, _MARGIN]) * line.height)
    return not all(0 < point.real < picture.width and 0 < point.imag < picture.height for point in beyond.tolist())


def _covers(line: Centreline, other: Centreline) -> bool:
    middle = other.middle_in(line.frame)
    level = np.interp(middle.real, line.points.real, line.points.imag)
    return bool(line.start.real <= middle.real <= line.end.real and abs(middle.imag - level) < 0.4 * line.height)
