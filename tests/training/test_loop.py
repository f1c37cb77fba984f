import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from hwr_reader.training.loop import Plan, Task, train  # noqa: E402
from hwr_reader.training.rows import Mix, Source, stacks  # noqa: E402
from hwr_reader.training.task import reading  # noqa: E402

pytestmark = pytest.mark.usefixtures("second_a_step")


def doubling(rng):
    number = rng.normal(size=1).astype(np.float32)
    return number, 2 * number


DOUBLING = Task(doubling, lambda net, batch: (net(batch[0]) - batch[1]).square().mean())


@pytest.mark.parametrize("workers", [0, 2] if sys.platform == "linux" else [0])
def test_a_net_learns_until_its_time_is_up(workers):
    plan = Plan(seconds=200, batch=8, rate=0.1, workers=workers, pool=64)
    net, progress = train(torch.nn.Linear(1, 1), DOUBLING, plan)
    assert progress.steps == 200
    assert net.weight.item() == pytest.approx(2, abs=0.1)


def test_the_best_weights_are_kept_not_the_last():
    seen, errors = [], iter([0.5, 0.1, 0.3, 0.2])
    task = DOUBLING._replace(error=lambda net: seen.append(net.weight.item()) or next(errors))
    net, progress = train(torch.nn.Linear(1, 1), task, Plan(seconds=8, batch=8, rate=0.1, checks=4))
    assert net.weight.item() == seen[1] != seen[3]
    assert progress.least_error == 0.1


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")
def test_a_failure_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        train(torch.nn.Linear(1, 1), DOUBLING._replace(draw=lambda rng: 1 / 0), Plan(seconds=9, batch=2, workers=1))


@given(st.text("aก่ิསྒྲུ \u0301"))
def test_symbols_are_characters_with_their_marks(text):
    assert "".join(stacks(text)) == text
    assert stacks(f"{text} กิ่สྒྲུ")[-3:] == [" ", "กิ่", "สྒྲུ"]


@given(st.integers(0, 1000), st.integers(8, 300))
def test_a_row_is_labelled_with_just_the_lines_that_it_shows(seed, columns):
    block = np.full((48, columns), 255, np.uint8)
    mix = Mix(symbols=" a", sources=[Source(1, lambda rng: (block, "a"))], width=400)
    pixels, classes, _ = mix.row(np.random.default_rng(seed))
    blocks = np.count_nonzero(np.diff(pixels.any(0).astype(int), prepend=0) == 1)
    assert classes[classes > 0].tolist() == ([2, 1] * blocks)[:-1] != []


@pytest.mark.parametrize(("fold", "is_forgiven"), [(None, False), (lambda symbol: symbol.lower().strip("."), True)])
def test_loose_labels_forgive_case_and_punctuation(fold, is_forgiven):
    line = np.full((48, 60), 255, np.uint8), "a"
    task = reading(Mix(symbols=" .Aa", sources=[Source(1, lambda rng: line, fold)], width=64))
    batch = [torch.as_tensor(field)[None] for field in task.draw(np.random.default_rng(0))]
    says_capital_and_stop = 30.0 * torch.nn.functional.one_hot(torch.tensor([[3, 2] + [0] * 14]), 5)
    assert (task.loss(lambda rows: says_capital_and_stop, batch) < 0.01) == is_forgiven
