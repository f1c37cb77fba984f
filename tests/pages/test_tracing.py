"""From the finder's maps to lines, on maps that are drawn here."""

import numpy as np
import pytest

from hwr_layout import nets
from hwr_layout.centrelines import Frame
from hwr_layout.pyramid import Pyramid
from hwr_layout.tracing import look


@pytest.mark.parametrize("bridge", [-5, 2, 4])
def test_two_lines_whose_cores_are_joined_stay_two(monkeypatch, bridge):
    logits = np.full((48, 320), -5, np.float32)
    logits[10:15, 20:300] = logits[22:27, 20:300] = 6
    logits[10:27, 20:26] = bridge
    features = np.tile(np.float32([0, 1, 0, -5, -5, -5, -5]), (24, 160, 1))
    monkeypatch.setattr(nets, "maps_of", lambda view: (logits, features))
    lines = look(Pyramid(np.zeros((96, 640), np.uint8)), Frame(), 1)[0]
    assert sorted(line.path.imag.mean() for line in lines) == pytest.approx([25, 49], abs=1.5)
