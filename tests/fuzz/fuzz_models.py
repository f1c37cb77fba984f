"""Fuzzes model files, by damaging the shipped ones: python tests/fuzz/fuzz_models.py -max_total_time=60 -timeout=20"""

import json
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

with atheris.instrument_imports(include=["hwr"]):
    import hwr
    import hwr.reading.recognizer

PROFILES = ["digits", "tibetan-hknn", "doorplate-odlltsa", "digits-rodt", "vietnamese-svm", "tibetan"]
VALUES = [None, -1, 0, 1, 3, 0.5, 10**6, 10**30, 1e300, "", "svm.svm", [], [0], {}, {"use": "imaging.pixels"}, True]
DAMAGE = [
    lambda array: array.ravel()[:0],
    lambda array: array.ravel()[:-1],
    lambda array: array.T,
    lambda array: array.astype(np.float32) * np.nan,
    lambda array: array.astype(np.int64) << 20,
    np.zeros_like,
    np.flip,
]


def shipped(name):
    profile = hwr.load_profile(name)
    with safe_open(profile.model, "np") as file:
        arrays = {key: file.get_tensor(key) for key in file.keys() if "/net/" not in key}  # noqa: SIM118
        return file.metadata()["hwr"], arrays, profile.sample.image


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        if key != "card":
            yield value, key
            yield from places(value[key])


def check(raw):
    data = atheris.FuzzedDataProvider(raw)
    text, arrays, image = data.PickValueInList(models)
    header, arrays = json.loads(text), dict(arrays)
    if data.ConsumeBool():
        holder, key = data.PickValueInList(list(places(header)))
        holder[key] = data.PickValueInList(VALUES)
    else:
        array = arrays.pop(key := data.PickValueInList(list(arrays)))
        if damage := data.PickValueInList([*DAMAGE, None]):
            arrays[key] = np.ascontiguousarray(damage(array))
    save_file(arrays, path, {"hwr": json.dumps(header)})
    with suppress(hwr.HwrError):
        hwr.load(model=path).read(image)


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)
    models = list(map(shipped, PROFILES))
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "damaged.hwr")
        atheris.Setup(sys.argv, check)
        atheris.Fuzz()
