"""Reading lines, as a task for the training loop: the CTC loss, and the error on validation lines."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch.nn import functional

import hwr
from hwr_reader.network import FRAME_WIDTH, MARGIN, Network
from hwr_reader.training.augmentation import augment, augment_lightly, two_views
from hwr_reader.training.loop import Task, best_device
from hwr_reader.training.net import Reader, with_margins
from hwr_reader.training.pool import Batch
from hwr_reader.training.rows import LEVELS, Example, Fold, Mix

_WIDTH_STEP = 128
"""Validation lines are padded to a multiple of this, because each new shape costs the device a new plan."""
_COLUMNS_AT_ONCE = 16_384


class Validation(NamedTuple):
    lines: Sequence[Example]
    """With float32 strips, as the net takes them."""
    fold: Fold | None = None


def reading(
    mix: Mix, validations: Sequence[Validation] = (), agreement: float = 0.0, teacher: hwr.State | None = None
) -> Task[Reader]:
    """Its error is the mean of the validation sets' character error rates.

    With `agreement`, each row is read twice, worn differently, and this is the weight of the two readings' divergence
    (consistency-regularised CTC). It is for runs that are long enough to learn their real lines by heart.

    With a `teacher`, that is the weight of the divergence from its reading, on the sources that are not worn. This
    costs a tenth as much, and keeps what the teacher knows through a short run on new kinds of line.
    """
    folds = torch.from_numpy(mix.folds).to(best_device())
    is_loose = any(source.fold for source in mix.sources)
    is_degraded = torch.tensor([source.is_degraded for source in mix.sources], device=best_device())
    taught = _divergence_from(teacher, mix.symbols) if teacher else None
    is_twice = bool(agreement) and not teacher

    def loss(net: Reader, batch: Batch) -> torch.Tensor:
        pixels, classes, sources = batch
        rows = augmented(pixels, mix.is_ink, is_twice, is_degraded[sources])
        logits = net(rows).float()
        divergence = taught(rows[~is_degraded[sources]], logits[~is_degraded[sources]]) if taught else 0.0
        if is_twice:
            divergence = _divergence(logits)
            classes, sources = classes.repeat(2, 1), sources.repeat(2)
        if is_loose:
            chances = logits.softmax(2)
            counted_as = folds[sources, None].expand_as(chances)
            logits = torch.full_like(chances, 1e-30).scatter_add(2, counted_as, chances).log()
        # torch's gradient for CTC is right only behind a log_softmax.
        scores, lengths = logits.log_softmax(2).transpose(0, 1), classes.count_nonzero(1)
        frames = torch.full_like(lengths, len(scores))
        total = functional.ctc_loss(scores, classes.long(), frames, lengths, reduction="sum", zero_infinity=True)
        return (total + agreement * divergence) / lengths.sum().clamp(min=len(lengths))

    def error(net: Reader) -> float:
        return sum(error_rate(net, mix, validation) for validation in validations) / max(1, len(validations))

    return Task(mix.row, loss, error)


def augmented(
    pixels: torch.Tensor, is_ink: bool, twice: bool = False, is_degraded: torch.Tensor | None = None
) -> torch.Tensor:
    """Rows as a mix packs them, to rows as a net takes them."""
    with torch.autocast(pixels.device.type, enabled=False):
        rows = pixels[:, None] / LEVELS
        views = rows.repeat(1 + twice, 1, 1, 1)
        is_degraded = rows.new_zeros(len(rows), dtype=torch.bool) if is_degraded is None else is_degraded
        if not is_degraded.all():
            views[~is_degraded.repeat(1 + twice)] = (two_views if twice else augment)(rows[~is_degraded], is_ink)
        if is_degraded.any():
            views[is_degraded.repeat(1 + twice)] = augment_lightly(rows[is_degraded]).repeat(1 + twice, 1, 1, 1)
        return views.to(memory_format=torch.channels_last)


def _divergence_from(
    teacher: hwr.State, symbols: Sequence[str]
) -> Callable[[torch.Tensor, torch.Tensor], torch.Tensor]:
    """Of a net's logits for some rows. Symbols that the teacher lacks count as its U+FFFD."""
    network, known = Network(teacher["graph"]), ["", *hwr.unpack_texts(teacher["symbols"])]
    counted_as = torch.tensor([known.index(s if s in known else hwr.UNREADABLE) for s in ["", *symbols]])
    merging = functional.one_hot(counted_as, len(known)).float().to(best_device())

    def divergence(rows: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        if not len(rows):
            return logits.sum()
        wanted = torch.from_numpy(network(rows.cpu().contiguous().numpy())).to(logits.device).softmax(2)
        return functional.kl_div((logits.softmax(2) @ merging + 1e-20).log(), wanted, reduction="sum")

    return divergence


def _divergence(logits: torch.Tensor) -> torch.Tensor:
    """Of every frame from the same frame in the other half of the batch, which is taken as its teacher."""
    scores = logits.log_softmax(2)
    teachers = scores.detach().roll(len(scores) // 2, 0)
    return functional.kl_div(scores, teachers, reduction="sum", log_target=True)


def error_rate(net: Reader, mix: Mix, validation: Validation) -> float:
    """The character error rate of greedy decoding."""
    edits = length = 0
    for text, (_, label) in zip(_read(net, validation.lines), validation.lines, strict=True):
        found, truth = ("".join(mix.label(each, validation.fold)) for each in (text, label))
        edits, length = edits + Levenshtein.distance(found, truth), length + len(truth)
    return edits / max(1, length)


@torch.no_grad()
def _read(net: Reader, lines: Sequence[Example]) -> list[str]:
    strips = [with_margins(strip, _WIDTH_STEP) for strip, _ in lines]
    by_width = defaultdict(list)
    for index, strip in enumerate(strips):
        by_width[strip.shape[1]].append(index)
    symbols, texts = ["", *net.symbols], [""] * len(lines)
    with torch.backends.cudnn.flags(enabled=True, benchmark=False):
        for width, indices in by_width.items():
            for together in np.array_split(indices, min(len(indices), 1 + len(indices) * width // _COLUMNS_AT_ONCE)):
                batch = torch.from_numpy(np.stack([strips[index] for index in together]))[:, None]
                for index, best in zip(together, net(batch.to(net.bias.device)).argmax(2).cpu(), strict=True):
                    frames = (lines[index][0].shape[1] + 2 * MARGIN) // FRAME_WIDTH
                    texts[index] = "".join(symbols[label] for label in best[:frames].unique_consecutive().tolist())
    return texts
