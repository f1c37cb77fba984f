"""Inputs made to exhaust a reader. Each is read or refused, with no traceback, in 2 GB."""

import subprocess

import numpy as np
import pytest
from PIL import Image

import hwr


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    rng = np.random.default_rng(0)
    specks = np.full((3000, 2400), 255, np.uint8)
    specks.flat[rng.integers(specks.size, size=100_000)] = 0
    line = hwr.load_image(hwr.load_profile("digits").sample.image).image
    images = {
        "noise": rng.integers(256, size=(1600, 1200), dtype=np.uint8),
        "specks": np.minimum(specks, np.roll(specks, 1, 0)),
        "long": np.tile(line, 50_000 // line.shape[1] + 1),
        "dot": np.zeros((1, 1), np.uint8),
        "upright": specks[:36, :1] // np.arange(1, 37, dtype=np.uint8)[:, None],
        "level": specks[:1, :200] // np.arange(1, 201, dtype=np.uint8),
    }
    for name, image in images.items():
        Image.fromarray(image).save(folder / f"{name}.png", compress_level=1)
    Image.new("1", (20_000, 20_000)).save(folder / "bomb.png")
    return folder


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)


@pytest.mark.posix
@pytest.mark.parametrize("profile", hwr.profile_names())
def test_hostile_images_are_read_or_refused(hostile, command, profile):
    arguments = ["run", "--profile", profile, "--jobs", "1", hostile]
    done = subprocess.run([*command, *arguments], preexec_fn=capped, capture_output=True, text=True, timeout=120)
    assert done.returncode == hwr.InputError.exit_code
    assert "bomb.png: " in done.stderr and "200 megapixels" in done.stderr
    assert "failed with" not in done.stderr and "memory" not in done.stderr and "Traceback" not in done.stderr
