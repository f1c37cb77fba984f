import itertools
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def second_a_step():
    """The trainer's clock moves one second at each step, so that a run is the same on a slow or busy machine."""
    clock = SimpleNamespace(monotonic=itertools.count().__next__)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hwr_reader.training.loop.time", clock)
        yield
