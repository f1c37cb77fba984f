import contextlib
import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from safetensors.numpy import save_file

import hwr
from hwr.hooks import plugins
from tests.core.toy.toy_script import SHADES, write


def extending(text):
    Path("mine.toml").write_text(f'extends = "toy.toml"\n{text}', encoding="utf-8")
    return "mine.toml"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extract = [{ use = "toy.shaed" }]', r"extract\.0\.use: .*'toy\.shade'"),
        ("classify = { sofness = 2 }", r"classify\.sofness: .*'softness'"),
        ('classify = { softness = "high" }', r"classify\.softness: Expected `float`"),
        (
            'classify = { use = "toy.wrapper", inner = { use = "toy.nerest" } }',
            r"classify\.inner\.use: .*'toy\.nearest'",
        ),
        ('classify = { use = "toy.wrapper" }', r"classify\.inner: .*must be given"),
        ('langauge = "vi"', r"langauge: .*'language'"),
        ("extract = []", r"toy\.nearest takes vectors, but the segment stage gives regions"),
        ("extract = [", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_name(toy, text, message):
    with pytest.raises(hwr.ProfileError, match=rf"mine\.toml: {message}"):
        hwr.load(extending(text))


def test_a_mistyped_profile_and_a_cycle(toy):
    with pytest.raises(hwr.ProfileError, match="did you mean 'vietnamese'"):
        hwr.load("vietnamise")
    Path("loop.toml").write_text('extends = "loop.toml"')
    with pytest.raises(hwr.ProfileError, match="extends itself"):
        hwr.load("loop.toml")


def test_extends_merges_tables_and_replaces_lists(toy):
    profile = hwr.load_profile(extending("classify = { softness = 9 }\npreprocess = []"))
    assert profile.classify == {"use": "toy.nearest", "softness": 9}
    assert (profile.preprocess, len(profile.segment)) == ((), 2)


def test_a_profile_wins_over_its_model_unless_training_depended_on_it(toy):
    assert hwr.load(extending("classify = { softness = 500 }")).read(write("a")).lines[0].confidence < 0.5
    with pytest.raises(hwr.ModelError, match=r"scale is 2\.0, but .* was trained with 1\.0"):
        hwr.load(toy, settings={"extract.0.scale": 2})


def test_a_model_needs_no_profile_and_holds_nested_steps(toy):
    nested = extending('classify = { use = "toy.wrapper", inner = { use = "toy.nearest" } }')
    hwr.train(nested, [hwr.Sample(write(char), char) for char in SHADES]).save("nested.hwr")
    for profile in Path().glob("*.toml"):
        profile.unlink()
    assert hwr.load(model="nested.hwr").read(write("cab")).text == "cab"


def survives_saving(model, save, path):
    save(model, path)
    opened = hwr.Model.open(path)
    assert (opened.profile, opened.alphabet, opened.card) == (model.profile, model.alphabet, model.card)
    assert opened.arrays.keys() == model.arrays.keys()
    for key, array in model.arrays.items():
        np.testing.assert_array_equal(opened.arrays[key], array, strict=True)


MODELS = st.builds(
    hwr.Model,
    profile=st.dictionaries(st.text(), st.text()),
    arrays=st.dictionaries(
        st.text("ab/.", min_size=1),
        arrays.arrays(
            st.sampled_from(["u1", "i4", "i8", "f2", "f4", "f8", "?"]), arrays.array_shapes(min_dims=0, min_side=0)
        ).map(np.transpose),
    ),
    alphabet=st.text(),
    card=st.dictionaries(st.text(), st.integers(0, 99)),
    origin=st.just("made up"),
)


@given(MODELS)
def test_any_model_survives_saving(tmp_path, model):
    survives_saving(model, hwr.Model.save, tmp_path / "any.hwr")


def test_that_property_catches_a_save_that_rounds(tmp_path):
    def save_rounded(model, path):
        rounded = {key: np.asarray(np.round(array)) for key, array in model.arrays.items()}
        hwr.Model(profile=model.profile, arrays=rounded, alphabet=model.alphabet, card=model.card).save(path)

    @settings(phases=[Phase.generate], report_multiple_bugs=False)
    @given(MODELS)
    def broken(model):
        survives_saving(model, save_rounded, tmp_path / "any.hwr")

    with pytest.raises(AssertionError):
        broken()


def test_a_model_stored_in_format_1_still_reads(toy, request):
    assert hwr.load(model=request.path.with_name("format-1.hwr")).read(write("bệ a")).text == "bệ a"


def test_no_flipped_bit_changes_a_model_in_silence(toy):
    whole = Path("toy.hwr").read_bytes()

    def content(model):
        return model.profile, model.alphabet, model.card, {k: (a.dtype, a.tolist()) for k, a in model.arrays.items()}

    sound = content(hwr.Model.open("toy.hwr"))
    for place in range(len(whole)):
        Path("flipped.hwr").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with contextlib.suppress(hwr.ModelError):
            assert content(hwr.Model.open("flipped.hwr")) == sound


def test_a_model_file_may_be_replaced_during_a_run(toy, command):
    script = "r = hwr.load('toy.toml'); open('toy.hwr', 'w').close(); print(r.read(toy_script.write('ab')).text)"
    done = subprocess.run([command[0], "-c", f"import hwr, toy_script; {script}"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "ab\n")


def test_a_pickled_recognizer_does_not_come_back_with_another_model(toy):
    pickled = pickle.dumps(hwr.load(toy))
    hwr.train(toy, [hwr.Sample(write("a"), "b"), hwr.Sample(write("b"), "a")]).save("toy.hwr")
    with pytest.raises(hwr.ModelError, match="has changed"):
        pickle.loads(pickled)


class Bomb:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_other_files_are_refused_as_models(toy):
    Path("pickled.hwr").write_bytes(pickle.dumps({"weights": Bomb()}))
    save_file({"a": np.zeros(1)}, "foreign.hwr")
    header = b'{"a":{"dtype":"F32","shape":[1000000,1000000],"data_offsets":[0,4000000000000]}}'
    Path("huge.hwr").write_bytes(len(header).to_bytes(8, "little") + header)
    for name in ("pickled.hwr", "foreign.hwr", "huge.hwr"):
        with pytest.raises(hwr.ModelError, match=f"{name} is not an hwr model"):
            hwr.load(model=name)
    assert not Path("unpickled").exists()
    save_file({}, "newer.hwr", {"hwr": '{"format": 2}'})
    with pytest.raises(hwr.ModelError, match="upgrade hwr"):
        hwr.load(model="newer.hwr")


@pytest.fixture
def install(toy, tmp_path, monkeypatch):
    def add(package, name, code):
        (info := tmp_path / "site" / f"{package}-1.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[hwr]\n{name} = {package}\n")
        (info.parent / f"{package}.py").write_text(f"import hwr\n{code}")
        monkeypatch.syspath_prepend(info.parent)
        plugins.installed.cache_clear()

    return add


HOOK = "HWR_API = 1\n@hwr.hookimpl\ndef {}():\n    return {}\n"


@pytest.mark.parametrize(
    ("package", "code", "problem"),
    [
        ("raises", "raise RuntimeError('no luck')", "RuntimeError: no luck"),
        ("exits", "raise SystemExit(3)", "SystemExit"),
        ("too_new", "HWR_API = 2", "HWR_API = 2"),
        ("mistyped", HOOK.format("segmnet", {}), "segmnet"),
        ("lost_step", HOOK.format("segment", {"x": "nowhere:X"}), "nowhere"),
        ("lost_command", HOOK.format("commands", {"x": "nowhere:x"}), "nowhere"),
    ],
)
def test_a_broken_plugin_is_named_and_stops_nothing_else(install, cli, save, package, code, problem):
    install(package, "other", code)
    assert re.search(rf"other \({package} 1.0\)\n(  .*\n)*  BROKEN: .*{problem}", cli("plugins").stdout)
    assert cli("run", "--profile", "toy.toml", save("a.png", "abc")) == (0, "abc\n", "")
    assert cli("--help").exit_code == cli("profiles").exit_code == 0


def test_two_plugins_or_profiles_of_one_name(install):
    install("rival", "rival", HOOK.format("profiles", {"digits": "rival:digits.toml"}))
    with pytest.raises(hwr.PluginError, match="digits and rival each have 'digits'"):
        hwr.load("digits")
    install("second_toy", "toy", "HWR_API = 1")
    with pytest.raises(hwr.PluginError, match="two packages"):
        hwr.load("toy.toml")


def imported_by(command, *arguments):
    done = subprocess.run([command[0], "-X", "importtime", *command[1:], *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-500:]
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_no_numpy(command):
    modules = imported_by(command, "--help")
    assert "typer" in modules and "numpy" not in modules


@pytest.mark.parametrize("profile", hwr.profile_names())
def test_reading_imports_nothing_that_only_training_needs(command, profile):
    modules = imported_by(command, "run", "--profile", profile, hwr.load_profile(profile).sample.image)
    assert "numpy" in modules and not modules & {"sklearn", "scipy", "torch", "onnx"}
