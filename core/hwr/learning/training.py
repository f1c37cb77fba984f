"""Fits the steps of a profile that learn, and gathers their arrays into a model."""

import math
import os
import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from hwr.datasets import Sample
from hwr.datasets.specimens import specimens
from hwr.errors import DatasetError, ModelError, UsageError
from hwr.learning.transcripts import Pairing, may_be_page, paired
from hwr.loading import load
from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Region
from hwr.reading.pipeline import Pipeline
from hwr.results import Level
from hwr.steps.chain import Chain, Link, family, needs_model
from hwr.steps.kinds import Training
from hwr.steps.models import Model
from hwr.steps.profiles import Profile, Table, load_profile
from hwr.text.direction import as_shown

_BATCH = 1024  # images that are decoded at once
_USELESS_CER = 0.5


def train(
    profile: Profile | str | os.PathLike[str],
    samples: Sequence[Sample],
    training: Training | None = None,
    start: Model | None = None,
    card: Table | None = None,
    keep_poor: bool = False,
) -> Model:
    """Learn from samples that each show one glyph or one line, as the profile's classifier takes them.

    A line reader also learns from whole pages, whose text is their transcript.

    Steps begin from their arrays in `start`. Without it they begin afresh, but a step that cannot learn from such
    samples, like the door-plate finder, keeps its arrays from the profile's own model.

    A model that cannot read, or reads worse than `start`, is a ModelError unless `keep_poor` is set.
    """
    profile = profile if isinstance(profile, Profile) else load_profile(profile)
    training = training or Training()
    chain = Chain(profile)
    if chain.level == "glyph" and training.fonts:
        samples = [*samples, *specimens(training, profile.alphabet, profile.direction == "rtl")]
    learners = [link for link in chain.links if hasattr(link.step, "fit")]
    if not learners:
        raise UsageError(f"{profile.origin} has no step that learns")
    _restore(chain, start)
    notes = {}
    if chain.level == "line" and (pairing := _of_pages(chain, samples, start)).pages:
        samples, notes["pages"] = pairing.samples, str(pairing)
    labels = [unicodedata.normalize("NFC", sample.text) for sample in samples]
    _check_labels(chain.level, samples, labels, training)
    writers, rtl = [sample.writer for sample in samples], profile.direction == "rtl"
    training = structs.replace(training, writers=writers, alphabet=profile.alphabet, rtl=rtl, scores={}, notes=notes)
    shown = list(map(as_shown, labels)) if rtl else labels

    # Steps between two learners run a batch at a time, so that only their last features are all in memory.
    links = [link for link in chain.links if link.stage != "segment" or link in learners]
    inputs: Any = samples
    done = 0
    for learner in learners:
        place = links.index(learner)
        inputs = _in_batches(chain.level, links[done:place], inputs, training)
        prepare = partial(_prepare, chain.level, links[:place])
        learner.step.fit(inputs, shown, structs.replace(training, prepare=prepare))
        done = place

    if not keep_poor and (fault := _fault(training.scores)):
        raise ModelError(f"{fault}. No model was made; the same command with --keep-poor writes it as it is")
    states = {key: step.state for link in chain.links for key, step in family(link.key, link.step)}
    texts = [profile.alphabet, start.alphabet if start else "", *labels, *training.text]
    summary = {"samples": len(samples), "seed": training.seed, "scores": training.scores, **training.notes}
    if start:
        summary["started_from"] = start.card
    return Model.of(profile, states, "".join(sorted(set("".join(texts)))), summary | (card or {}))


def _of_pages(chain: Chain, samples: Sequence[Sample], start: Model | None) -> Pairing:
    """A new net learns from lines that are cut for it, but they are told apart by any model that the profile has."""
    if not any(map(may_be_page, samples)):
        return Pairing(list(samples))
    pipeline, own = Pipeline(chain), chain.profile.model
    guide = pipeline if start else None
    if not start and own and Path(own).exists():
        guide = load(model=own).pipeline  # under its own settings, which the new net's need not be
    pairing = paired(samples, pipeline, guide)
    if pairing.pages and not pairing.lines:
        advice = "check that each has its own" if start else "give each written line a line of the transcript"
        raise DatasetError(f"no line of the {pairing.pages} pages fits their transcripts: {advice}")
    return pairing


def _fault(scores: Mapping[str, float]) -> str:
    """What is wrong with a model, by the error rates that its steps have reported."""
    name, lines = ("validation_cer", "held-out") if "validation_cer" in scores else ("training_cer", "its own")
    after, before = scores.get(name, 0.0), scores.get(f"{name}_before", math.inf)
    if after > before:
        return (
            f"fine-tuning made the model worse: its CER on {lines} lines rose from {before:.1%} to {after:.1%}. "
            "Check that the labels say just what is written, or give more lines"
        )
    if after > _USELESS_CER:
        return (
            f"the model has not learnt to read: its CER on {lines} lines is {after:.0%}. "
            "Give it more --minutes, and check that the labels belong to their images"
        )
    return ""


def _restore(chain: Chain, start: Model | None) -> None:
    if start:
        for link in chain.links:
            if hasattr(link.step, "fit") and not link.step.fine_tunes:
                raise UsageError(f"{link.key} cannot go on from a model: train it afresh, on the old and new samples")
        start.restore(chain)
    elif fixed := [link for link in chain.links if needs_model(link.step) and not hasattr(link.step, "fit")]:
        if not (chain.profile.model and Path(chain.profile.model).exists()):
            raise ModelError(f"{fixed[0].key} cannot be trained on a dataset, and the profile has no model with it")
        Model.open(chain.profile.model).restore(chain, fixed)


def _check_labels(level: Level, samples: Sequence[Sample], labels: list[str], training: Training) -> None:
    if not samples and not training.fonts:
        raise DatasetError("nothing to learn from: give a dataset, or fonts" + " and text" * (level == "line"))
    for sample, label in zip(samples, labels, strict=True):
        if "\n" in label:
            raise DatasetError(f"{sample.name} is labelled with several lines; training takes one {level} an image")
        if level == "glyph" and not label:
            raise DatasetError(f"{sample.name} has no label")
    if level == "glyph" and len(set(labels)) < 2:
        raise DatasetError(f"every sample is labelled '{labels[0]}': training needs two classes or more")


def _in_batches(level: Level, links: list[Link], inputs: Any, training: Training) -> Any:
    batches = []
    for start in range(0, len(inputs), _BATCH):
        batch = inputs[start : start + _BATCH]
        if isinstance(batch[0], Sample):
            batch = [sample.region().replace(level=level) for sample in batch]
        batches.append(_through(links, batch))
        training.progress("Preparing samples", min(1, (start + _BATCH) / len(inputs)))
    if batches and isinstance(batches[0], np.ndarray):
        return np.concatenate(batches)
    return [item for batch in batches for item in batch]


def _prepare(level: Level, links: list[Link], images: Sequence[Grey]) -> Any:
    return _through(links, [Region(image, level) for image in images])


def _through(links: list[Link], batch: Any) -> Any:
    for link in links:
        if link.stage == "preprocess":
            batch = [region if region.bend else link.call("preprocess", region) for region in batch]
        elif link.stage == "extract":
            batch = link.each("extract", batch)
    return batch
