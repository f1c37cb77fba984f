import os
import re
from pathlib import Path

import pytest
from PIL import Image

from hwr.testing import CheckFailed, checks_for

pytestmark = [pytest.mark.usefixtures("installed"), pytest.mark.filterwarnings("ignore::RuntimeWarning")]


def step(stage, name):
    return f'{stage} = [{{ use = "faulty.{name}" }}]'


def saying(option):
    return f'classify = {{ use = "faulty.Saying", shapes = {{}}, {option} }}'


FAULTS = [
    ("faulty", "input_not_mutated", step("preprocess", "Scribbles"), "wrote into its input"),
    ("faulty", "gives_grey_regions", step("preprocess", "GivesFloats"), "float64"),
    ("faulty", "movement_is_recorded", step("preprocess", "Enlarges"), "to_source"),
    ("faulty", "boxes_inside_page", step("segment", "Strays"), "outside the page"),
    ("faulty", "blank_gives_nothing", step("segment", "Imagines"), "blank paper"),
    ("faulty", "deterministic", step("extract", "Drifts"), "two different results"),
    ("faulty", "batch_equals_one_by_one", step("extract", "CentresTheBatch"), "another result alone"),
    ("faulty", "features_as_declared", step("extract", "Overflows"), "infinity"),
    ("faulty", "features_as_declared", step("extract", "GivesDoubles"), "not float32"),
    ("faulty", "confidences_are_probabilities", saying("confidence = 2.0"), "outside 0 to 1"),
    ("faulty", "text_in_alphabet", saying('text = "Z"'), "not among"),
    ("faulty", "text_in_alphabet", saying(r'text = "E\u0301"'), "not in NFC"),
    ("faulty", "obeys_constraint", saying('text = "E"'), "not among"),
    ("profile", "sample_is_read", saying('text = "E"'), "not 'HELLO HOTEL'"),
    ("profile", "direction_round_trips", 'direction = "rtl"', 'say direction = "ltr"'),
    ("profile", "direction_round_trips", step("segment", "Backwards"), "do not stand"),
    ("profile", "blank_gives_nothing", step("preprocess", "Gullible"), "blank paper"),
    ("profile", "boxes_inside_page", step("segment", "Strays"), "off the page"),
    ("profile", "text_in_alphabet", saying('text = "Z"'), "not among"),
    ("profile", "same_in_every_mode", step("extract", "Drifts"), "another image mode"),
    ("profile", "survives_threads", step("extract", "MainThreadOnly"), "another thread"),
    ("profile", "survives_saving", step("extract", "Unsavable"), "limit"),
    ("profile", "survives_worker_process", step("extract", "KeepsItsProcess"), "worker process"),
]


def profile_with(change, folder):
    (path := folder / "changed.toml").write_text(f'extends = "my-toy"\n{change}\n')
    return str(path)


def find(target, subject, name):
    [check] = [c for c in checks_for(target) if c.subject.startswith(subject) and c.name == name]
    return check


@pytest.mark.parametrize(("subject", "name", "change", "complaint"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_check_fails_on_its_fault(subject, name, change, complaint, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTY_PROCESS", str(os.getpid()))
    with pytest.raises(Exception, match=complaint):
        find(profile_with(change, tmp_path), subject, name).run()


def test_a_step_that_no_profile_names_is_checked_alone_or_skipped_with_a_reason():
    with pytest.raises(CheckFailed, match="declares strips"):
        find("faulty", "faulty.Misdeclares", "features_as_declared").run()
    assert "cannot run alone" in find("faulty", "faulty.Saying", "all").skipped


@pytest.mark.parametrize(
    ("plugin", "name", "complaint"),
    [
        ("unloadable", "offers_load", "no_such_package"),
        ("faulty", "offers_load", "no docstring"),
        ("faulty", "writes_to_a_pipe", "seek"),
        ("faulty", "reads_in_a_worker", "fingerprint changes"),
        ("heavy", "entry_point_is_light", "imports numpy"),
    ],
)
def test_a_check_fails_on_a_faulty_package(plugin, name, complaint):
    with pytest.raises(Exception, match=complaint):
        next(check for check in checks_for(plugin) if check.name == name).run()


def test_a_default_profile_must_not_claim_another_scripts_sample(tmp_path):
    greedy = profile_with("default = true\nsegment = []\n" + saying('text = "E"'), tmp_path)
    with pytest.raises(CheckFailed, match=r"it claims \w+'s sample"):
        find(greedy, "profile", "claims_only_its_script").run()


def test_every_check_is_shown_to_fail():
    shown = {name for _, name, _, _ in FAULTS} | {"offers_load", "entry_point_is_light", "loads"}
    shown |= {"writes_to_a_pipe", "reads_in_a_worker"}
    assert {check.name for check in checks_for("my-toy")} == shown


def test_a_profile_that_does_not_load_fails_once(cli, tmp_path):
    result = cli("check", profile_with(step("extract", "Missing"), tmp_path))
    assert "FAIL  loads" in result.stdout
    assert (result.exit_code, result.stderr) == (7, "hwr: 0 passed, 1 failed, 0 skipped\n")


def test_the_command_shows_the_smallest_failing_image(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    result = cli("check", profile_with(step("segment", "Imagines"), tmp_path), "--examples", 3)
    [saved] = re.findall(r"FAIL  blank_gives_nothing: it found.*\n.*smallest failing image: (.*)", result.stdout)
    with Image.open(saved) as image:
        assert image.size == (1, 1)
    assert result.exit_code == 7
    assert not Path(".hypothesis").exists()


def test_a_mistyped_name_gets_the_nearest(cli):
    assert "did you mean 'my-toy'" in cli("check", "mytoy").stderr
