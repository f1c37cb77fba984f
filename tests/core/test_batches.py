import contextlib
import itertools
import json
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from msgspec import structs
from PIL import Image

import hwr
from tests.core.toy.toy_script import CRASH, FAULT, write

TEXTS = ["".join(letters) for letters in itertools.product("abc", repeat=4)]


@pytest.fixture
def folder(toy, save):
    for number, text in enumerate(TEXTS):
        save(f"scans/Page {number}.PNG" if number % 2 else f"scans/page {number}.png", text)
    Path("scans/._page 1.png").write_text("a Mac's resource fork")
    Path("scans/notes.txt").write_text("no image")
    return "scans"


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_folder_is_read_in_natural_order(folder, cli, jobs):
    result = cli("run", "-p", "toy.toml", "--jobs", jobs, folder)
    assert (result.exit_code, result.stdout.split()) == (0, TEXTS)


@pytest.mark.parametrize(("shade", "cause"), [(CRASH, "died"), (FAULT, "ZeroDivisionError")])
def test_a_page_that_breaks_its_worker_costs_only_itself(folder, cli, shade, cause):
    image = write("a")
    image[0, 0] = shade
    Image.fromarray(image).save("scans/page 40b.png")
    result = cli("run", "-p", "toy.toml", "--jobs", 2, folder)
    assert result.stdout.split() == TEXTS and result.exit_code != 0
    assert "page 40b.png" in result.stderr and cause in result.stderr


def test_equal_names_do_not_collide(toy, cli, save):
    inputs = [
        save("x/a.png", "a"),
        save("x/a.bmp", "b"),
        save("y/a.png", "c"),
        save("z/A.png", "aa"),
        save("deep/er/a.png", "bb"),
    ]
    cli("run", "-p", toy, "--output", "out", *inputs[:4], "deep")
    written = {path.relative_to("out").as_posix(): path.read_text().strip() for path in Path("out").rglob("*.txt")}
    assert written == {"a.txt": "a", "a.bmp.txt": "b", "a.png.txt": "c", "A-2.txt": "aa", "er/a.txt": "bb"}


def test_a_format_of_one_page_gets_a_file_for_each(toy, cli, save):
    save("two.tif", "a", "b")
    assert "holds one page" in cli("run", "-p", toy, "--output", "two.page.xml", "two.tif").stderr
    cli("run", "-p", toy, "--format", "page", "--output", "out/", "two.tif")
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == ["two-0001.page.xml", "two-0002.page.xml"]


@pytest.mark.posix
def test_an_input_is_never_overwritten(toy, cli, save):
    before = Path(save("in/a.pdf", "a")).read_bytes()
    Path("link.pdf").symlink_to("in/a.pdf")
    for output in ("in/a.pdf", "in/../in/a.pdf", "link.pdf", "in", "toy.hwr", toy):
        result = cli("run", "-p", toy, "--format", "pdf", "--output", output, "in")
        assert result.exit_code == 2 and "is an input" in result.stderr
    assert Path("in/a.pdf").read_bytes() == before


def test_outputs_inside_an_input_folder_are_not_read_next_time(toy, cli, save):
    save("in/a.png", "a")
    for _ in range(2):
        assert "1 page read" in cli("run", "-p", toy, "--format", "overlay", "--output", "in/out/", "in").stderr


def test_a_run_that_reads_nothing_leaves_the_old_output(toy, cli):
    Path("out.txt").write_text("yesterday's work")
    assert cli("run", "-p", toy, "--output", "out.txt", "gone.png").exit_code == 3
    assert Path("out.txt").read_text() == "yesterday's work"


SLOWLY = ["run", "-p", "toy.toml", "--set", "preprocess.0.seconds=0.02", "--output", "out.jsonl", "scans"]


def texts_in(path):
    return [json.loads(line)["text"] for line in Path(path).read_text().splitlines()]


def pages_begun():
    return any(partial.read_bytes().count(b"\n") >= 5 for partial in Path().glob(".out.jsonl*.part"))


@pytest.fixture
def killed(folder, command):
    with subprocess.Popen([*command, *SLOWLY, "--jobs", "1"]) as process:
        wait_until(pages_begun)
        process.kill()
    assert not Path("out.jsonl").exists()


def test_a_killed_run_goes_on_but_reads_a_changed_input_again(killed, cli, save):
    save("scans/page 0.png", "ệệ")
    assert "by an earlier run" in cli(*SLOWLY).stderr
    assert texts_in("out.jsonl") == ["ệệ", *TEXTS[1:]]
    assert not list(Path().glob(".out*"))


def test_a_killed_run_starts_afresh_under_other_settings(killed, cli):
    assert "earlier run" not in cli(*SLOWLY, "--allow", "b").stderr
    assert set(texts_in("out.jsonl")) == {"bbbb"}


def test_a_killed_run_starts_afresh_with_other_weights_in_the_same_model_file(killed, cli):
    model = hwr.Model.open("toy.hwr")
    swapped = {"toy.nearest/means": model.arrays["toy.nearest/means"][[1, 0, 2, 3]]}
    structs.replace(model, arrays={**model.arrays, **swapped}).save("toy.hwr")
    assert "earlier run" not in cli(*SLOWLY).stderr
    assert texts_in("out.jsonl") == [text.translate(str.maketrans("ab", "ba")) for text in TEXTS]


@pytest.mark.parametrize("damage", ["all", "tables", "text"])
def test_a_damaged_progress_file_costs_only_a_second_reading(killed, cli, damage):
    with contextlib.closing(sqlite3.connect(journal := Path(".out.jsonl.progress"))) as database:
        database.execute("PRAGMA wal_checkpoint")
    whole = journal.read_bytes()
    spoilt = {"all": b"junk" * 999, "tables": whole[:4096].ljust(len(whole), b"U"), "text": whole.replace(b"aa", b"cc")}
    journal.write_bytes(spoilt[damage])
    assert cli(*SLOWLY, "--jobs", 1).exit_code == 0
    assert texts_in("out.jsonl") == TEXTS


@pytest.mark.posix
def test_a_full_disk_leaves_no_output_and_the_run_goes_on(folder, cli, command):
    def limit_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    failed = subprocess.run([*command, *SLOWLY], preexec_fn=limit_files, capture_output=True, text=True)
    assert failed.returncode == 9 and "Traceback" not in failed.stderr
    assert not Path("out.jsonl").exists() and not list(Path().glob(".*.part"))
    assert "by an earlier run" in cli(*SLOWLY).stderr
    assert texts_in("out.jsonl") == TEXTS


def test_a_cluster_with_no_shared_disk_survives_a_killed_worker(toy, save, command, tmp_path):
    distributed = pytest.importorskip("distributed")
    save("scans/1.tif", *TEXTS[:40])
    save("scans/2.pdf", *TEXTS[40:80], quality=100)
    save("scans/3.png", TEXTS[80])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    (elsewhere := tmp_path / "elsewhere").mkdir()

    def dask(*arguments):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *quiet], cwd=elsewhere, stderr=subprocess.DEVNULL
        )

    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    processes = [dask("scheduler", "--port", str(port)), *workers]
    try:
        with distributed.Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        processes.append(
            run := subprocess.Popen([*command, *SLOWLY, "--set", "preprocess.0.seconds=0.05", "--scheduler", address])
        )
        wait_until(pages_begun)
        Path("toy.hwr").unlink()  # the inputs' paths are relative, so the workers cannot see those either
        workers[0].kill()
        assert run.poll() is None
        assert run.wait(90) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert texts_in("out.jsonl") == TEXTS
