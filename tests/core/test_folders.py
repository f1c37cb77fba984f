import os
import sys
from pathlib import Path

import pytest

import hwr
from hwr.batch import processes


@pytest.mark.posix
def test_links_to_folders_are_followed_but_not_back_up(toy, cli, save):
    save("scans/1.png", "a")
    save("elsewhere/2.png", "b")
    for link, target in {"scans/linked": "../elsewhere", "scans/up": "..", "elsewhere/back": "../scans"}.items():
        Path(link).symlink_to(target)
    assert cli("run", "-p", toy, "-j", 1, "scans")[:2] == (0, "a\nb\n")


def test_every_file_of_a_folder_is_read_or_named(toy, cli, save):
    save("scans/1.jp2", "a")
    save("scans/2.AVIF", "b", quality=100)
    save("scans/3.tga", "c")
    result = cli("run", "-p", toy, "-j", 1, "scans")
    assert result[:2] == (0, "a\nb\n") and "left out 1" in result.stderr and "3.tga" in result.stderr


@pytest.fixture
def locked(toy, save, monkeypatch):
    """Permissions would not stop root, so listing the folder is made to fail."""
    for name in "abc":
        save(f"scans/{name}/1.png", name)
    scandir = os.scandir

    def refusing(path):
        if str(path) == "scans/b":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)


@pytest.mark.posix
def test_a_folder_that_cannot_be_read_is_named_and_the_rest_are_read(locked, cli):
    result = cli("run", "-p", "toy.toml", "-j", 1, "scans")
    assert result[:2] == (3, "a\nc\n") and "scans/b: this folder cannot be read" in result.stderr
    with pytest.raises(hwr.HwrError, match="scans/b: this folder cannot be read"):
        hwr.read_dataset("scans")


@pytest.mark.posix
def test_an_impossible_name_costs_only_itself(toy, cli, save):
    result = cli("run", "-p", toy, "-j", 1, "-o", "out/", "x" * 300, save("a.png", "a"))
    assert result.exit_code == 3 and Path("out/a.txt").read_text() == "a\n"


def test_wildcards_that_the_shell_left_are_expanded(toy, cli, save):
    for name, text in {"in [1]/10.png": "c", "in [1]/9.png": "b", "in [1]/.0.png": "a", "in [1]/1.bmp": "a"}.items():
        save(name, text)
    assert cli("run", "-p", toy, "-j", 1, "--pattern", ".*", "in [1]/*.png")[:2] == (0, "b\nc\n")
    assert "*.gif: No such file" in cli("run", "-p", toy, "*.gif").stderr
    for name in "ab":
        save(f"set {name}/{name}_1.png", name)
    assert "2 samples" in cli("train", "-p", toy, "-o", "new.hwr", "set *").stderr


def test_windows_gets_no_more_workers_than_it_allows(toy, monkeypatch):
    recognizer, asked = hwr.load(toy), []
    monkeypatch.setattr(processes, "ProcessPoolExecutor", lambda jobs, **options: asked.append(jobs))
    monkeypatch.setattr(sys, "platform", "win32")
    processes.Processes(recognizer, 128)
    assert asked == [61]


@pytest.mark.parametrize("command", [("topics", "run"), ("sheet", "cut", "-o", "cut")])
def test_other_commands_name_what_they_leave_out_too(toy, cli, save, command):
    save("scans/3.tga", "c")
    assert "3.tga" in cli(*command, "scans").stderr


@pytest.mark.posix
def test_a_pipe_in_a_folder_is_not_waited_for(toy, cli, save):
    save("scans/1.png", "a")
    os.mkfifo("scans/2.png")
    result = cli("run", "-p", toy, "-j", 1, "scans")
    assert result[:2] == (0, "a\n") and "2.png" in result.stderr
