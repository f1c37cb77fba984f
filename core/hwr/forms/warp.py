"""Follows bent paper: the smooth displacement that lays a blank's print exactly on a page's.

The displacement is a grid of Gaussian bumps. Gauss-Newton steps fit their heights to the difference between the two
pictures at the edges of the print, from a coarse level of detail to a fine one. A long rule thus says where it lies
across itself and nothing about along, and handwriting, which the blank lacks, is weighted out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hwr.arrays import Floats, Grey
from hwr.forms.ink import FULL_SIZE
from hwr.forms.landmarks import Match, project

_BUMP_SPACING = FULL_SIZE / 8
_STEEP = 0.25  # of the print's steepest edges
_OUTLIER = 0.35  # a difference of this share of the print's darkness halves a probe's weight
_STIFFNESS = 0.02
_LANDMARK_STIFFNESS = 1.0
_LANDMARK_TOLERANCES = (16, 10, 6, 4, 4)


class _Stage(NamedTuple):
    halvings: int
    probes: int
    steps: int


_STAGES = (_Stage(3, 1500, 4), _Stage(2, 2500, 3), _Stage(1, 4000, 3))


class _Probes(NamedTuple):
    points: Floats
    bumps: Floats
    ink: Floats
    slopes: Floats
    """How the blank's ink at each point changes with each bump's height, across and then down."""


class WarpFitter:
    def __init__(self, ink: Grey) -> None:
        height, width = ink.shape
        self._centres = [np.linspace(0, side, 1 + max(2, round(side / _BUMP_SPACING))) for side in (width, height)]
        levels = _pyramid(ink)
        self._probes = [self._probes_of(levels[stage.halvings], stage) for stage in _STAGES]

    def fit(self, ink: Grey, rough: Match) -> Floats:
        """The bumps' heights. `rough` maps the blank into `ink`, which has about the same scale."""
        levels = _pyramid(ink)
        heights = self._through_landmarks(rough)
        for stage, probes in zip(_STAGES, self._probes, strict=True):
            for _ in range(stage.steps):
                places = _to_level(project(rough.to_source, probes.points + probes.bumps @ heights), stage.halvings)
                found = cv2.remap(levels[stage.halvings], places[None], None, cv2.INTER_LINEAR)[0]  # type: ignore[call-overload]
                heights += _step(probes, found)
        return heights

    def displaced(self, points: Floats, heights: Floats) -> Floats:
        return points + (self._bumps(points.reshape(-1, 2)) @ heights).reshape(points.shape)  # type: ignore[no-any-return]

    def _through_landmarks(self, rough: Match) -> Floats:
        bumps, weights = self._bumps(rough.points), np.ones(len(rough.points))
        for tolerance in _LANDMARK_TOLERANCES:
            weighted = bumps.T * weights
            heights = np.linalg.solve(
                weighted @ bumps + _LANDMARK_STIFFNESS * np.eye(len(weighted)), weighted @ rough.shifts
            )
            weights = 1 / (1 + (np.hypot(*(bumps @ heights - rough.shifts).T) / tolerance) ** 2) ** 2
        return heights.astype(np.float32)

    def _bumps(self, points: Floats) -> Floats:
        across, down = (
            np.exp(-0.5 * ((points[:, [axis]] - centres) / (centres[1] - centres[0])) ** 2)
            for axis, centres in enumerate(self._centres)
        )
        return (down[:, :, None] * across[:, None, :]).reshape(len(points), -1).astype(np.float32)

    def _probes_of(self, level: Floats, stage: _Stage) -> _Probes:
        scale = 2**stage.halvings
        down, across = np.gradient(level, scale)
        steepness = np.hypot(across, down)
        # Faint rules matter as much as bold headings, so the bar is low and the choice is even.
        rows, columns = np.nonzero(steepness > _STEEP * np.percentile(steepness[steepness > steepness.mean()], 50))
        chosen = np.random.default_rng(0).permutation(len(rows))[: stage.probes]
        at = rows[chosen], columns[chosen]
        points = np.stack(at[::-1], axis=1) * scale + 0.5
        bumps = self._bumps(points)
        return _Probes(points, bumps, level[at], np.hstack([bumps * across[at][:, None], bumps * down[at][:, None]]))


def _step(probes: _Probes, found: Floats) -> Floats:
    gain = max(float(found.mean() / probes.ink.mean()), 0.1)
    difference = probes.ink - found / gain
    weights = 1 / (1 + (difference / (_OUTLIER * (probes.ink + probes.ink.mean()))) ** 2)
    weighted = probes.slopes * np.sqrt(weights)[:, None]
    curvature = (weighted.T @ weighted).astype(float)
    stiffness = _STIFFNESS * curvature.diagonal().mean()
    curvature[np.diag_indices_from(curvature)] += stiffness
    change = np.linalg.solve(curvature, probes.slopes.T @ (weights * difference))
    return change.reshape(2, -1).T.astype(np.float32)


def _pyramid(ink: Grey) -> Sequence[Floats]:
    levels = [ink, cv2.pyrDown(ink).astype(np.float32)]
    while len(levels) <= _STAGES[0].halvings:
        levels.append(cv2.pyrDown(levels[-1]))
    return [ink, *(cv2.GaussianBlur(level, (5, 5), 0.8) for level in levels[1:])]


def _to_level(points: Floats, halvings: int) -> Floats:
    """Halving keeps the centre of the first pixel in place."""
    return ((points - 0.5) / 2**halvings).astype(np.float32)
