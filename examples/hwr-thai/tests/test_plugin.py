from importlib.resources import files

import hwr
from hwr.testing import plugin_tests

test_checks = plugin_tests("thai")


def test_the_sample_can_be_read_as_one_line():
    sample = files("hwr_thai").joinpath("sample.png").read_bytes()
    recognizer = hwr.load("thai", level="line")
    assert recognizer.read(sample).text == recognizer.profile.sample.text
