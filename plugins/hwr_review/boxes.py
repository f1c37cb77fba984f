"""Boxes on a page whose writing may lie sideways."""

import hwr


def turned(box: hwr.Box, degrees: int) -> hwr.Box:
    """Turned anticlockwise about the origin. A page's `turn` makes its writing run left to right."""
    for _ in range(degrees // 90 % 4):
        box = hwr.Box(box.top, -box.right, box.bottom, -box.left)
    return box


def overlap(first: hwr.Box, second: hwr.Box) -> float:
    """The area that they share, as a share of the area that they cover."""
    shared = first.within(second).area
    return shared / max(1, first.area + second.area - shared)


def turn_of(lines: tuple[hwr.Line, ...]) -> int:
    """The turn that stands some lines upright, from the way that their words run."""
    ends = [(line.words[0].box, line.words[-1].box) for line in lines if line.words]
    across = sum(last.left + last.right - first.left - first.right for first, last in ends)
    down = sum(last.top + last.bottom - first.top - first.bottom for first, last in ends)
    progress = {0: across, 90: down, 180: -across, 270: -down}
    return max(progress, key=progress.__getitem__)
