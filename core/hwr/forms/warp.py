"""Follows bent paper: the smooth displacement that lays a blank's print exactly on a page's.

The displacement is a grid of Gaussian bumps, first fitted to matched landmarks and rules. Gauss-Newton steps then fit
their heights to the difference between the two pictures at the edges of the print, from coarse detail to fine. A rule
thus says where it lies across itself and nothing about along, and handwriting, which the blank lacks, is weighted out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hwr.forms.landmarks import Match, project
from hwr.forms.scaling import FULL_SIZE
from hwr.hooks import plugins
from hwr.pictures.arrays import Floats, Grey

_BUMP_SPACING = FULL_SIZE / 11
_STEEP = 0.25  # of the steepness of the print's usual edge
_OUTLIER = 0.6  # a difference of this share of the print's darkness halves a probe's weight
_DAMPING = 0.02  # keeps a step short where there is little print to go by
_LOCAL_STIFFNESS, _WIDE_STIFFNESS = 2.0, 0.003  # how many landmarks it takes to raise a bump halfway
_WIDE_BUMPS = 6
_LANDMARK_TOLERANCES = (16, 10, 10, 8, 6, 6, 4, 4, 3, 3)  # for each round of the first fit
_ROUNDS_WITHOUT_RULES = 2
_RULE_LEEWAY = 4  # a rule is seldom mismatched, so it is trusted this much further off than a landmark
_RULE_PROBES, _RULE_REACH = 300, 160
_CLOSEST_RIVAL = 0.45  # of the way to the next rule, a hit could as well be that one
_FAINTEST_COPY = 0.3


class _Stage(NamedTuple):
    halvings: int
    probes: int
    steps: int


_STAGES = (_Stage(3, 1500, 7), _Stage(2, 2500, 6), _Stage(1, 4000, 4))


class _Probes(NamedTuple):
    points: Floats
    bumps: Floats
    ink: Floats
    slopes: Floats
    """How the blank's ink at each point changes with each bump's height, across and then down."""


class _OnRules(NamedTuple):
    """Points on the blank's rules that run one way. They reach the parts of a form that have no lettering to match."""

    points: Floats
    bumps: Floats
    tolerances: Floats
    """How far each may be looked for without meeting another rule."""


class WarpFitter:
    def __init__(self, ink: Grey) -> None:
        self._size = ink.shape[::-1]
        self._centres = [np.linspace(0, side, 1 + max(2, round(side / _BUMP_SPACING))) for side in self._size]
        local = np.full(len(self._centres[0]) * len(self._centres[1]), _LOCAL_STIFFNESS)
        self._prior = np.diag([*local, *[_WIDE_STIFFNESS] * _WIDE_BUMPS])
        self._on_rules = [self._probes_on(rules, axis) for axis, rules in enumerate(_rules_of(ink))]
        levels = _pyramid(ink)
        self._probes = [self._probes_of(levels[stage.halvings], stage) for stage in _STAGES]

    def fit(self, ink: Grey, rough: Match) -> Floats:
        """The bumps' heights. `rough` maps the blank into `ink`, which has about the same scale."""
        levels = _pyramid(ink)
        heights = self._first_heights(ink, rough)
        for stage, probes in zip(_STAGES, self._probes, strict=True):
            for _ in range(stage.steps):
                places = _to_level(project(rough.to_source, probes.points + probes.bumps @ heights), stage.halvings)
                found = cv2.remap(levels[stage.halvings], places[None], None, cv2.INTER_LINEAR)[0]
                heights += _step(probes, found)
        return heights

    def displaced(self, points: Floats, heights: Floats) -> Floats:
        return np.asarray(points + (self._bumps(points.reshape(-1, 2)) @ heights).reshape(points.shape))

    def _first_heights(self, ink: Grey, rough: Match) -> Floats:
        """Through the landmarks, and then through ever more rules as the displacement brings them within reach."""
        flat = cv2.warpPerspective(ink, rough.to_source, self._size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        page_rules = _rules_of(flat)
        at_landmarks = self._bumps(rough.points)
        heights, trust = np.zeros((len(self._prior), 2), np.float32), np.ones(len(rough.points))
        for round_, tolerance in enumerate(_LANDMARK_TOLERANCES):
            for axis, (points, at_rules, tolerances) in enumerate(self._on_rules):
                shifts = at_rules @ heights
                offsets = _offsets(page_rules[axis], points + shifts, axis)
                distances = offsets[np.abs(offsets).argmin(0), np.arange(len(points))]
                found = (np.abs(distances) < tolerances) & (round_ >= _ROUNDS_WITHOUT_RULES)
                bumps = np.vstack([at_landmarks, at_rules[found]])
                targets = np.concatenate([rough.shifts[:, axis], (shifts[:, axis] + distances)[found]])
                weighted = bumps.T * np.concatenate([trust, _trust(distances[found], _RULE_LEEWAY * tolerance)])
                heights[:, axis] = np.linalg.solve(weighted @ bumps + self._prior, weighted @ targets)
            trust = _trust(np.hypot(*(at_landmarks @ heights - rough.shifts).T), tolerance)
        return heights

    def _bumps(self, points: Floats) -> Floats:
        """The local bumps at each point, and a few that span the page and stand for what perspective was missed."""
        across, down = (
            np.exp(-0.5 * ((points[:, [axis]] - centres) / (centres[1] - centres[0])) ** 2)
            for axis, centres in enumerate(self._centres)
        )
        local = (down[:, :, None] * across[:, None, :]).reshape(len(points), down.shape[1] * across.shape[1])
        x, y = (points / self._size * 2 - 1).T
        return np.column_stack([local, np.ones_like(x), x, y, x * x, x * y, y * y]).astype(np.float32)

    def _probes_on(self, rules: list[Floats], axis: int) -> _OnRules:
        points = np.random.default_rng(0).permutation(np.concatenate([np.empty((0, 2)), *rules]))[:_RULE_PROBES]
        gaps = np.abs(_offsets(rules, points, axis))
        rivals = np.where(gaps > 2 * _RULE_LEEWAY, gaps, np.inf).min(0)
        return _OnRules(points, self._bumps(points), np.minimum(_CLOSEST_RIVAL * rivals, _RULE_REACH))

    def _probes_of(self, level: Floats, stage: _Stage) -> _Probes:
        scale = 2**stage.halvings
        down, across = np.gradient(level, scale)
        steepness = np.hypot(across, down)
        # Faint rules matter as much as bold headings, so the bar is low and the choice is even.
        rows, columns = np.nonzero(steepness > _STEEP * np.median(steepness[steepness > steepness.mean()]))
        chosen = np.random.default_rng(0).permutation(len(rows))[: stage.probes]
        at = rows[chosen], columns[chosen]
        points = np.stack(at[::-1], axis=1) * scale + 0.5
        bumps = self._bumps(points)
        return _Probes(points, bumps, level[at], np.hstack([bumps * across[at][:, None], bumps * down[at][:, None]]))


def _rules_of(ink: Grey) -> list[list[Floats]]:
    """For each axis, the points of each rule that crosses it."""
    half = cv2.pyrDown(~ink)
    found = [
        plugin.follow("rules", name)(half) for plugin in plugins.installed().values() for name in plugin.offers["rules"]
    ]
    return [[2 * np.c_[path.real, path.imag] for each in found for path in each[way]] for way in (1, 0)]


def _offsets(rules: list[Floats], points: Floats, axis: int) -> Floats:
    """From each point to each rule along the axis. It is infinite where the rule does not reach, and in a last row."""
    places = [np.interp(points[:, 1 - axis], rule[:, 1 - axis], rule[:, axis], np.inf, np.inf) for rule in rules]
    return np.asarray([*places, np.full(len(points), np.inf)] - points[:, axis])


def _trust(misses: Floats, tolerance: float) -> Floats:
    return np.asarray((1 + (misses / tolerance) ** 2) ** -2)


def _step(probes: _Probes, found: Floats) -> Floats:
    inked = probes.ink > probes.ink.mean()
    gain = max(float(np.median(found[inked] / probes.ink[inked])), _FAINTEST_COPY)
    difference = probes.ink - found / gain
    weights = 1 / (1 + (difference / (_OUTLIER * (probes.ink + probes.ink.mean()))) ** 2)
    weighted = probes.slopes * np.sqrt(weights)[:, None]
    curvature = (weighted.T @ weighted).astype(float)
    curvature[np.diag_indices_from(curvature)] += _DAMPING * curvature.diagonal().mean()
    change = np.linalg.solve(curvature, probes.slopes.T @ (weights * difference))
    return np.asarray(change.reshape(2, -1).T, np.float32)


def _pyramid(ink: Grey) -> Sequence[Floats]:
    half = cv2.pyrDown(ink).astype(np.float32)
    levels = [ink, half - np.median(half[::8, ::8])]  # the paper's grain would outweigh pale print
    while len(levels) <= _STAGES[0].halvings:
        levels.append(cv2.pyrDown(levels[-1]))
    return [ink, *(cv2.GaussianBlur(level, (5, 5), 0.8) for level in levels[1:])]


def _to_level(points: Floats, halvings: int) -> Floats:
    """Halving keeps the centre of the first pixel in place."""
    return np.asarray((points - 0.5) / 2**halvings, np.float32)
