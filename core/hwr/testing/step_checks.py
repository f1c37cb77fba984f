"""The contract of each stage. A check is given a step in its place, and the images to try it on."""

import copy
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from hwr.constraints import constrain
from hwr.hooks.plugins import STAGES
from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Region
from hwr.reading.pipeline import is_blank
from hwr.results import Level
from hwr.steps.chain import Link
from hwr.steps.kinds import Strip
from hwr.testing.comparing import alike, require_spelling
from hwr.testing.search import require
from hwr.text.readings import Symbol


class Placed(NamedTuple):
    """A step, with those that come before it in a profile."""

    link: Link
    before: Sequence[Link] = ()
    level: Level = "glyph"
    """What the profile's classifier is shown."""
    alphabet: str = ""

    def inputs(self, images: list[Grey]) -> Any:
        """What the step would be given. Extractors and classifiers get each image uncut, as with `--as`."""
        uncut = self.link.stage in ("extract", "classify")
        batch: Any = [Region(image, self.level if uncut else "auto") for image in images]
        for link in self.before:
            if link.stage == "preprocess" or not uncut:
                batch = _apply(link, batch)
        batch = [
            region for region in batch if region.image.size and region.legible and not (uncut and is_blank(region))
        ]
        for link in self.before:
            if link.stage == "extract":
                batch = _apply(link, batch)
        return batch

    def run(self, batch: Any) -> Any:
        return _apply(self.link, batch)

    def outputs(self, images: list[Grey]) -> Any:
        return self.run(self.inputs(images))


def _apply(link: Link, batch: Any) -> Any:
    if link.stage == "preprocess":
        return [link.step.preprocess(region) for region in batch]
    if link.stage == "segment":
        return [part for region in batch for part in link.step.segment(region)]
    if len(batch) == 0:
        return []
    return link.each("extract", batch) if link.stage == "extract" else link.each("classify", batch, None)


def input_not_mutated(step: Placed, images: list[Grey]) -> None:
    batch = step.inputs(images)
    before = copy.deepcopy(batch)
    step.run(batch)
    require(alike(before, batch), "it wrote into its input")


def deterministic(step: Placed, images: list[Grey]) -> None:
    require(alike(step.outputs(images), step.outputs(images)), "the same input gave two different results")


def gives_grey_regions(step: Placed, images: list[Grey]) -> None:
    for region in step.outputs(images):
        _require_region(region)


def movement_is_recorded(step: Placed, images: list[Grey]) -> None:
    pages = step.inputs(images)
    for page, result in zip(pages, step.run(pages), strict=True):
        corner = page.crop(result.bounds).image  # a crop from the top left corner needs no new map
        unmoved = result.image.shape == page.image.shape or np.array_equal(result.image, corner)
        recorded = not np.array_equal(result.to_source, page.to_source)
        require(unmoved or recorded, "the size changed but `to_source` did not: use Region.resized, crop or moved")


def boxes_inside_page(step: Placed, images: list[Grey]) -> None:
    """A margin or a slope may take a region's edge off the page, but not its middle."""
    for image in images:
        height, width = image.shape
        for region in step.outputs([image]):
            left, top, right, bottom = region.box
            inside = 0 < left + right < 2 * width and 0 < top + bottom < 2 * height
            require(inside or not region.image.size, f"it gave {region.box}, whose middle is outside the page")


def blank_gives_nothing(step: Placed, images: list[Grey]) -> None:
    require(not (found := step.outputs(images)), f"it found {len(found)} region(s) on blank paper")


def batch_equals_one_by_one(step: Placed, images: list[Grey]) -> None:
    batch = step.inputs(images)
    for index, result in enumerate(step.run(batch)):
        [alone] = step.run(batch[index : index + 1])
        require(alike(result, alone), f"item {index} of a batch gives another result alone")


def features_as_declared(step: Placed, images: list[Grey]) -> None:
    kind = step.link.step.gives
    if not len(features := step.outputs(images)):
        return
    if kind == "vectors":
        _require_floats(features, dimensions=2)
    for item in features:
        if kind == "regions":
            _require_region(item)
        elif kind == "strips":
            require(isinstance(item, Strip), f"it declares strips, and gave a {type(item).__name__}")
            _require_floats(item.image, dimensions=2)
            require(item.scale > 0 and np.isfinite(item[1:]).all(), f"a strip has left and scale {item[1:]}")
        elif kind == "parts":
            require(isinstance(item, dict), f"it declares parts, and gave a {type(item).__name__}")
            for part in item.values():
                _require_floats(part)


def confidences_are_probabilities(step: Placed, images: list[Grey]) -> None:
    for symbol in _symbols(step, images):
        chances = [symbol.confidence, *(chance for _, chance in symbol.alternatives)]
        require(all(0 <= chance <= 1 for chance in chances), f"{symbol} has a confidence outside 0 to 1")


def text_in_alphabet(step: Placed, images: list[Grey]) -> None:
    for symbol in _symbols(step, images):
        require_spelling(symbol.text, step.alphabet)


def obeys_constraint(step: Placed, images: list[Grey]) -> None:
    letters = [letter for letter in step.alphabet if letter.isalnum()]
    batch = step.inputs(images)
    if len(batch) and (allowed := "".join(letters[1::2])):
        for reading in step.link.step.classify(batch, constrain(allow=allowed)):
            require_spelling(unicodedata.normalize("NFC", "".join(symbol.text for symbol in reading)), allowed)


def _symbols(step: Placed, images: list[Grey]) -> list[Symbol]:
    return [symbol for reading in step.outputs(images) for symbol in reading]


def _require_region(region: Any) -> None:
    require(isinstance(region, Region), f"it gave a {type(region).__name__}, not a Region")
    image = region.image
    require(image.ndim == 2 and image.dtype == np.uint8, f"an image is {image.dtype} {image.shape}, not 2-D uint8")
    require(0 <= region.score <= 1, f"a region's score is {region.score}, outside 0 to 1")


def _require_floats(values: Any, dimensions: int | None = None) -> None:
    require(isinstance(values, np.ndarray), f"it gave a {type(values).__name__} where an array is declared")
    require(dimensions in (None, values.ndim), f"its features have {values.ndim} dimension(s), not {dimensions}")
    require(values.dtype == np.float32, f"its features are {values.dtype}, not float32")
    require(np.isfinite(values).all(), "its features hold NaN or infinity")


class StepCheck(NamedTuple):
    rule: Callable[[Placed, list[Grey]], None]
    stages: Sequence[str]
    most_at_once: int = 1
    on_blanks: bool = False


STEP_CHECKS = (
    StepCheck(input_not_mutated, STAGES),
    StepCheck(deterministic, STAGES),
    StepCheck(gives_grey_regions, ["preprocess", "segment"]),
    StepCheck(movement_is_recorded, ["preprocess"]),
    StepCheck(boxes_inside_page, ["segment"]),
    StepCheck(blank_gives_nothing, ["segment"], on_blanks=True),
    StepCheck(batch_equals_one_by_one, ["extract", "classify"], most_at_once=3),
    StepCheck(features_as_declared, ["extract"], most_at_once=2),
    StepCheck(confidences_are_probabilities, ["classify"]),
    StepCheck(text_in_alphabet, ["classify"]),
    StepCheck(obeys_constraint, ["classify"]),
)
