"""What `hwr train` does for a reader: chooses the data, the net and the plan from what the user gave."""

import hashlib
import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import msgspec
import numpy as np
import torch

import hwr
from hwr_reader.decoding.language import gap_among
from hwr_reader.network import FRAME_WIDTH, MARGIN
from hwr_reader.strips import HEIGHT
from hwr_reader.training.export import export_reader
from hwr_reader.training.loop import Plan, Progress, best_device, train
from hwr_reader.training.net import Reader, Shape
from hwr_reader.training.printed import PrintedLines
from hwr_reader.training.rows import LEVELS, Example, Mix, Source, stacks, visible
from hwr_reader.training.splicing import Cutter, Splicer
from hwr_reader.training.task import Validation, augmented, error_rate, reading
from hwr_reader.training.tuning import tuning
from hwr_reader.training.weights import unpack_reader

LEARNING_MINUTES, TUNING_MINUTES = 20, 3
WIDEST_LINE = 12_000
"""Columns, or 250 times a line's height. Training keeps some 30 kB for each."""

_NEW_SCRIPT = 0.25
"""If a larger share of the text than this is new to the starting net, it learns freely and may forget."""
_HELD_OUT, _MOST_HELD_OUT, _DRAWN_HELD_OUT = 0.1, 300, 100
_NARROWEST_ROW = 640
_CPU_COLUMNS, _GPU_COLUMNS = 4096, 65_536
"""In a batch. A CPU does best with many small steps."""
_POOL_BYTES = 1 << 30
_CALIBRATION_COLUMNS = 16_000


def fit(
    state: hwr.State,
    strips: Sequence[hwr.Strip],
    texts: Sequence[str],
    training: hwr.Training,
    shape: Mapping[str, Any],
) -> hwr.State:
    """The new arrays of `reader.ctc`. With a `state` its net is fine-tuned; otherwise one of `shape` is made."""
    if training.minutes is not None and not 0 < training.minutes < math.inf:
        raise hwr.UsageError(f"--minutes must be a number above 0, not {training.minutes:g}")
    rng = np.random.default_rng(training.seed)
    torch.manual_seed(training.seed)
    torch.set_num_threads(training.jobs)
    lines = _usable(strips, texts)
    printed = PrintedLines(training) if training.fonts else None
    counts = Counter(printed.counts if printed else {}) + Counter(s for _, text in lines for s in stacks(text))
    if not counts:
        raise hwr.DatasetError("nothing to learn from: every sample is blank or has an empty label")

    old = unpack_reader(state) if state else None
    new = sorted(
        {" ", *counts, *map(hwr.mirrored, counts if training.rtl else ())}.difference(old.symbols if old else ())
    )
    net = old.grown([*old.symbols, *new]) if old else Reader(new, Shape(**shape))
    is_tuning = sum(counts[symbol] for symbol in new) <= _NEW_SCRIPT * counts.total()
    lines, held_out = _split(rng, lines)
    if printed and not held_out:
        held_out = [line for line in printed.held_out(rng, _DRAWN_HELD_OUT) if line[0].size]
    mix = _mix(net.symbols, lines, held_out, printed, state if is_tuning else {})
    task = reading(mix, [Validation(held_out)] if held_out else [])
    if old and is_tuning:
        task = tuning(task, old, sum(len(text) for _, text in lines), mix.is_ink)
    plan = _plan(training, mix, is_tuning, _fingerprint(state, lines, training, net))
    # With no line to spare, the lines that it learnt from can at least show that a run has failed.
    judged = Validation(held_out or lines[:_MOST_HELD_OUT])
    score = "validation_cer" if held_out else "training_cer"
    if old:
        training.scores[f"{score}_before"] = error_rate(old.eval(), mix, judged)

    def report(progress: Progress, best: Reader) -> None:
        scored = f", validation CER {progress.least_error:.1%}" if held_out and progress.checks else ""
        training.progress(f"Training the reader{scored}", min(1, progress.seconds / plan.seconds))

    training.progress("Training the reader", 0)
    best, progress = train(net, task, plan, report)
    training.scores["steps"] = progress.steps
    training.scores[score] = error_rate(best.eval(), mix, judged)
    if held_out:
        training.scores["validation_lines"] = len(held_out)
    return export_reader(best, _calibration_rows(rng, mix))


def _usable(strips: Sequence[hwr.Strip], texts: Sequence[str]) -> list[Example]:
    lines = [(strip.image, visible(text)) for strip, text in zip(strips, texts, strict=True) if strip.image.size]
    for image, text in lines:
        if image.shape[1] > WIDEST_LINE:
            raise hwr.DatasetError(f"the line labelled '{text[:40]}…' is too long to train on: cut it into pieces")
    return lines


def _split(rng: np.random.Generator, lines: list[Example]) -> tuple[list[Example], list[Example]]:
    """Lines to learn from, and lines to validate on. The last line with a symbol stays, so that it is learnt."""
    lines_with = Counter(symbol for _, text in lines for symbol in set(stacks(text)))
    wanted = min(int(_HELD_OUT * len(lines)), _MOST_HELD_OUT)
    kept: list[Example] = []
    held_out: list[Example] = []
    for index in rng.permutation(len(lines)):
        symbols = set(stacks(lines[index][1]))
        if len(held_out) < wanted and all(lines_with[symbol] > 1 for symbol in symbols):
            lines_with.subtract(symbols)
            held_out.append(lines[index])
        else:
            kept.append(lines[index])
    return kept, held_out


def _mix(
    symbols: list[str], lines: list[Example], held_out: list[Example], printed: PrintedLines | None, start: hwr.State
) -> Mix:
    is_ink = all(image.min() >= 0 for image, _ in [*lines, *held_out])
    sources = [Source(1, lambda rng: lines[rng.integers(len(lines))])] if lines else []
    widths = [image.shape[1] for image, _ in lines] or [0]
    if start and lines and is_ink:
        splicer = _in_pieces(lines, start)
        sources = [Source(0.5, draw, is_degraded=True) for draw in (splicer.excerpt, splicer.spliced)]
        widths = [min(width, splicer.widest) for width in widths]
    if printed:
        sources.append(Source(1, printed))
    # A row holds most lines as they are, and the widest when it is squeezed.
    width = int(max(_NARROWEST_ROW, np.quantile(widths, 0.9), 0.75 * max(widths))) + 2 * MARGIN
    return Mix(symbols=symbols, sources=sources, width=width + -width % FRAME_WIDTH, is_ink=is_ink)


def _in_pieces(lines: list[Example], start: hwr.State) -> Splicer:
    """Cut at the gaps between words, wherever the starting net can tell where those are."""
    gap = gap_among(char for char, _ in Counter("".join(text for _, text in lines)).most_common())
    cutter = Cutter(start, 1, after=" " + gap)
    pieces = [cutter.cut(cv2.convertScaleAbs(image, alpha=255), text, 0) for image, text in lines]
    return Splicer(pieces, [""] * len(pieces), _NARROWEST_ROW, ending=" ")


def _plan(training: hwr.Training, mix: Mix, is_tuning: bool, fingerprint: str) -> Plan:
    on_gpu = best_device().type == "cuda"
    return Plan(
        seconds=60 * (training.minutes or (TUNING_MINUTES if is_tuning else LEARNING_MINUTES)),
        batch=max(2, round((_GPU_COLUMNS if on_gpu else _CPU_COLUMNS) / mix.width)),
        workers=training.jobs - 1 if on_gpu and sys.platform == "linux" else 0,  # they are forked
        pool=_POOL_BYTES // (HEIGHT * mix.width),
        seed=training.seed,
        checkpoint=training.checkpoint,
        fingerprint=fingerprint,
    )


def _fingerprint(state: hwr.State, lines: list[Example], training: hwr.Training, net: Reader) -> str:
    digest = hashlib.sha256(msgspec.json.encode([training.seed, training.minutes, net.shape, net.symbols]))
    digest.update(msgspec.json.encode([list(training.text), [text for _, text in lines]]))
    for array in [*(image for image, _ in lines), *([state["graph"]] if state else [])]:
        digest.update(array.tobytes())
    for font in training.fonts:
        digest.update(font.read_bytes())
    return digest.hexdigest()


def _calibration_rows(rng: np.random.Generator, mix: Mix) -> list[hwr.Floats]:
    """Clean rows and worn ones, so that the integers' ranges also suit paper and pens that the data lacks."""
    count = 1 + _CALIBRATION_COLUMNS // mix.width
    pixels = torch.from_numpy(np.stack([mix.row(rng)[0] for _ in range(count)]))
    return list(torch.cat([pixels[: count // 2] / LEVELS, augmented(pixels, mix.is_ink)[:, 0]]).numpy())
