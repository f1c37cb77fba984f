"""A script whose letters are squares of different shades, so that the core is tested without any real model."""

import os
import time

import numpy as np

import hwr

HWR_API = 1
SHADES = {"a": 0, "b": 50, "c": 100, "ệ": 150}
CRASH, FAULT = 200, 210  # a corner pixel of this shade kills the process, or raises


def write(text):
    lines = text.split("\n")
    image = np.full((20 * len(lines) + 10, 14 * max(map(len, lines)) + 10), 255, np.uint8)
    for row, line in enumerate(lines):
        for column, char in enumerate(line):
            image[10 + 20 * row : 20 + 20 * row, 8 + 14 * column : 18 + 14 * column] = SHADES.get(char, 255)
    return image


def runs(inked):
    return np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)


class Hazard(hwr.Preprocessor):
    """Is slow, or fails, on demand."""

    seconds: float = 0.0

    def preprocess(self, page):
        time.sleep(self.seconds)
        if page.image[0, 0] == CRASH:
            os._exit(1)
        if page.image[0, 0] == FAULT:
            raise ZeroDivisionError("as asked")
        return page


class Rows(hwr.Segmenter):
    """Rows of ink, and two boxes that no segmenter should give."""

    def segment(self, region):
        width = region.image.shape[1]
        rows = [region.crop((0, top, width, bottom)) for top, bottom in runs((region.image < 190).any(1))]
        return [*rows, region.crop((3, 0, 3, 9)), region.crop((width + 5, 0, width + 50, 9))]


class Squares(hwr.Segmenter):
    """Columns of ink."""

    gives = "glyph"

    def segment(self, region):
        spans = runs((region.image < 190).any(0))
        return [
            region.crop((left - 1, 0, right + 1, len(region.image)), starts_word=left - before > 10)
            for (left, right), before in zip(spans, [0, *spans[:, 1]], strict=False)
        ]


class Shade(hwr.Extractor):
    """The darkness of the darkest pixel."""

    scale: float = 1.0

    def extract(self, batch):
        return np.array([[self.scale * (255 - region.image.min())] for region in batch], np.float32)


class Nearest(hwr.GlyphClassifier):
    """The class with the nearest mean."""

    softness: float = 5.0
    tunable = frozenset({"softness"})

    def fit(self, inputs, labels, training):
        classes = sorted(set(labels))
        means = [inputs[np.array(labels) == name].mean() for name in classes]
        self.state = {"classes": hwr.pack_texts(classes), "means": np.array(means)}

    def probabilities(self, batch):
        weights = np.exp(-abs(batch - self.state["means"]) / self.softness)
        return weights / weights.sum(1, keepdims=True)


class Wrapper(hwr.Classifier):
    """Leaves the work to a nested step."""

    inner: hwr.Classifier

    def fit(self, inputs, labels, training):
        self.inner.fit(inputs, labels, training)

    def classify(self, batch, constraint):
        return self.inner.classify(batch, constraint)


class Places(hwr.Segmenter):
    """Lines at given places, each as left, top, right, bottom and score."""

    places: list[list[float]]

    def segment(self, region):
        return [region.crop(box, score=score) for *box, score in self.places]


class Recites(hwr.Classifier):
    """Gives its readings in turn, whatever it is shown. A symbol is its text, confidence, left and right."""

    takes = "regions"

    readings: list[list[tuple[str, float, float, float]]]

    def classify(self, batch, constraint):
        return [[hwr.Symbol(text, sure, tuple(extent)) for text, sure, *extent in each] for each in self.readings]


@hwr.hookimpl
def preprocess():
    return {"hazard": "toy_script:Hazard"}


@hwr.hookimpl
def segment():
    return {"rows": "toy_script:Rows", "squares": "toy_script:Squares", "places": "toy_script:Places"}


@hwr.hookimpl
def extract():
    return {"shade": "toy_script:Shade"}


@hwr.hookimpl
def classify():
    return {"nearest": "toy_script:Nearest", "wrapper": "toy_script:Wrapper", "recites": "toy_script:Recites"}
