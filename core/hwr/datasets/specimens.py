"""Glyphs drawn from fonts, as samples for a profile that reads one glyph at a time."""

import unicodedata
from collections import Counter

import cv2
import numpy as np

from hwr.datasets.sample import Sample
from hwr.errors import DatasetError
from hwr.pictures.arrays import Grey
from hwr.pictures.typefaces import Typeface, clusters_of
from hwr.steps.kinds import Training
from hwr.text.direction import mirrored
from hwr.text.readings import UNREADABLE

_EACH = 48
"""Samples of a class, or one from each font if there are more."""
_MOST_FROM_TEXT = 500
_HEIGHT = 40


def specimens(training: Training, alphabet: str, rtl: bool) -> list[Sample]:
    """Of the alphabet's characters and the text's commonest stacks, in the fonts that have them. A font is a writer."""
    counts = Counter(filter(_stands_alone, (each for line in training.text for each in clusters_of(line))))
    common = [each for each, _ in counts.most_common(_MOST_FROM_TEXT)]
    wanted = list(dict.fromkeys([*common, *filter(_stands_alone, alphabet)]))
    if not wanted:
        raise DatasetError("fonts need characters to draw: give the profile an alphabet, or give --text")
    gauges = {path: "".join([*filter(Typeface(path).covers, wanted)][:3]) for path in training.fonts}
    faces = [Typeface(path, gauge, _HEIGHT) for path, gauge in gauges.items() if gauge]
    if not faces:
        raise DatasetError(f"no font has the characters to draw: {training.fonts[0]} lacks {' '.join(wanted[:8])}")
    rng, samples = np.random.default_rng(training.seed), []
    for text in wanted:
        shown = mirrored(text) if rtl else text
        inks = ((face.path.stem, face.stamp(shown)[0].ink) for face in faces if face.covers(shown))
        able = [(font, ink) for font, ink in inks if ink.any()]
        for turn in range(max(_EACH, len(able)) if able else 0):
            font, ink = able[turn % len(able)]
            samples.append(Sample(~_varied(rng, ink), text, font))
    return samples


def _stands_alone(cluster: str) -> bool:
    return unicodedata.category(cluster[0])[0] not in "CMZ" and cluster != UNREADABLE


def _varied(rng: np.random.Generator, ink: Grey) -> Grey:
    """Slanted, bent, bolder or lighter, as another font or a careful hand might have it."""
    ink = np.pad(ink, _HEIGHT // 3)
    rows, columns = ink.shape
    ys, xs = np.mgrid[:rows, :columns] - np.array([rows, columns])[:, None, None] / 2
    slant, tilt, width = rng.normal(0, 0.1), rng.normal(0, 0.04), rng.lognormal(0, 0.08)
    bends = cv2.resize(rng.normal(0, _HEIGHT / 36, (4, 4, 2)), (columns, rows), interpolation=cv2.INTER_CUBIC)
    places = np.dstack([xs * width + slant * ys + columns / 2, ys + tilt * xs + rows / 2]) + bends
    bent = cv2.remap(ink, places.astype(np.float32), None, cv2.INTER_LINEAR)
    soft = cv2.GaussianBlur(bent, (0, 0), rng.uniform(0.5, 1.2))
    peak = max(int(soft.max()), 1)
    edge = peak * rng.uniform(0.25, 0.55)
    return np.interp(soft, [edge - peak / 5, edge + peak / 5], [0, 255]).astype(np.uint8)
