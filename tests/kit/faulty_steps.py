"""A plugin whose every step has one fault. Each stands in for a step of the generated plugin."""

import itertools
import math
import os
import threading

import numpy as np
from hwr_my_toy.steps import Gaps, Pixels, Shapes, Threshold

import hwr

HWR_API = 1

counter = itertools.count()


class Scribbles(Threshold):
    def preprocess(self, page):
        page.image[0, 0] = 0
        return page


class GivesFloats(Threshold):
    def preprocess(self, page):
        return page.replace(image=page.image / 255)


class Enlarges(Threshold):
    def preprocess(self, page):
        return page.replace(image=page.image.repeat(2, axis=0))


class Gullible(Threshold):
    contrast: int = 0


class Strays(Gaps):
    def segment(self, region):
        first, *others = super().segment(region) or [region]
        away = [[1, 0, 1000], [0, 1, 0]]
        return [first, *(glyph.moved(glyph.image, away) for glyph in others)]


class Backwards(Gaps):
    def segment(self, region):
        return super().segment(region)[::-1]


class Imagines(Gaps):
    def segment(self, region):
        return [region]


class Drifts(Pixels):
    def extract(self, batch):
        return super().extract(batch) + np.float32(next(counter) % 3)


class CentresTheBatch(Pixels):
    def extract(self, batch):
        features = super().extract(batch)
        return features - features.mean(axis=0)


class Overflows(Pixels):
    def extract(self, batch):
        return np.where(super().extract(batch) == 0, np.float32("inf"), np.float32(1))


class GivesDoubles(Pixels):
    def extract(self, batch):
        return super().extract(batch).astype(float)


class Misdeclares(Pixels):
    gives = "strips"


class MainThreadOnly(Pixels):
    def extract(self, batch):
        return super().extract(batch) * (threading.current_thread() is threading.main_thread())


class KeepsItsProcess(Pixels):
    def extract(self, batch):
        return super().extract(batch) * (os.environ["FAULTY_PROCESS"] == str(os.getpid()))


class Unsavable(Pixels):
    limit: float = math.inf  # JSON has no infinity


class Saying(Shapes):
    text: str = "E"
    confidence: float = 1.0

    def classify(self, batch, constraint):
        return [[hwr.Symbol(self.text, self.confidence)] for _ in batch]


def offers(base):
    steps = [step for step in globals().values() if isinstance(step, type) and base in step.__mro__[1:]]
    return {step.__name__: f"{__name__}:{step.__name__}" for step in steps}


@hwr.hookimpl
def preprocess():
    return offers(Threshold)


@hwr.hookimpl
def segment():
    return offers(Gaps)


@hwr.hookimpl
def extract():
    return offers(Pixels)


@hwr.hookimpl
def classify():
    return offers(Shapes)


def write_rewinding(pages, out, context):
    out.seek(0)


class Forgetful(hwr.Reader):
    def __init__(self, value, recognizer):
        pass

    @property
    def fingerprint(self):
        return str(id(self))

    def read(self, scan):
        raise NotImplementedError


REWINDS = hwr.Format("faulty_steps:write_rewinding", ".txt")
FORGETFUL = hwr.ReaderOption("faulty_steps:Forgetful", "X", "Has no steady fingerprint.", example="x")


@hwr.hookimpl
def formats():
    return {"rewinds": "faulty_steps:REWINDS", "lost": "no_such_module:FORMAT"}


@hwr.hookimpl
def readers():
    return {"forgetful": "faulty_steps:FORGETFUL", "output": "faulty_steps:FORGETFUL", "lost": "no_such_module:READER"}
