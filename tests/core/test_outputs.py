import os
import stat
import subprocess
from pathlib import Path

import pikepdf
import pytest

import hwr


def test_in_an_output_folder_only_own_unchanged_results_are_replaced(toy, cli, save):
    for name in "abc":
        save(f"scans/{name}.png", name)
    Path("scans/a.txt").write_text("typed")
    first = cli("run", "-p", toy, "-o", "scans/", "scans")
    assert first.exit_code == 2 and "a.txt" in first.stderr
    Path("scans/b.txt").write_text("corrected")
    save("scans/c.png", "cc")
    assert "1 page read, 2 failed" in cli("run", "-p", toy, "-o", "scans/", "scans").stderr
    assert [Path(f"scans/{name}.txt").read_text() for name in "abc"] == ["typed", "corrected", "cc\n"]


def test_a_page_of_a_document_does_not_replace_a_corrected_file(toy, cli, save):
    command = ("run", "-p", toy, "-f", "page", "-o", "out/", save("two.tif", "a", "b"))
    cli(*command)
    Path("out/two-0002.page.xml").write_text("corrected")
    assert "1 page read, 1 failed" in cli(*command).stderr
    assert Path("out/two-0002.page.xml").read_text() == "corrected"


WRITERS = {
    "run": ("run", "-p", "toy.toml", "-f", "text", "set/a.png", "-o"),
    "eval": ("eval", "-p", "toy.toml", "set", "--report"),
    "train": ("train", "-p", "toy.toml", "set", "-o"),
    "topics": ("topics", "train", "set", "-o"),
    "language-model": ("language-model", "-p", "digits", "set/a.gt.txt", "-o"),
}


@pytest.fixture
def dataset(toy, save):
    for name in "ab":
        save(f"set/{name}.png", name)
        Path(f"set/{name}.gt.txt").write_text(name)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("victim", ["g/1.TIF", "g/1.pdf", "g/scan", "set/b.gt.txt"])
def test_no_command_replaces_a_picture_or_a_label(dataset, cli, save, writer, victim):
    if victim.startswith("g/"):
        save(victim, "a", **({} if "." in victim else {"format": "PNG"}))
    before = Path(victim).read_bytes()
    result = cli(*WRITERS[writer], victim)
    assert (result.exit_code, Path(victim).read_bytes()) == (2, before) and victim in result.stderr


def test_a_named_file_is_guarded_below_an_input_folder_and_not_elsewhere(toy, cli, save):
    save("scans/inner/a.png", "a")
    for name in ("scans/inner/notes.txt", "notes.txt"):
        Path(name).write_text("typed")
    assert [
        cli("run", "-p", toy, "-o", name, "scans").exit_code for name in ("scans/inner/notes.txt", "notes.txt")
    ] == [2, 0]


def test_a_report_does_not_replace_the_profiles_model(dataset, cli):
    assert cli(*WRITERS["eval"], "toy.hwr").exit_code == 2


def test_sheets_do_not_replace_a_scan(toy, cli, save):
    assert cli("sheet", "make", "1", "-o", save("scan.pdf", "a")).exit_code == 2


@pytest.mark.parametrize(
    "command",
    [
        (*WRITERS["eval"], "set/report.html"),
        (*WRITERS["train"], "set/mine.hwr"),
        ("run", "-p", "toy.toml", "set/a.png", "-o", "out.pdf"),
        ("run", "-p", "toy.toml", "set/a.png", "-o", "out.png"),
        ("run", "-p", "toy.toml", "set", "-o", "set/all.txt"),
        ("sheet", "make", "1", "-o", "sheets.pdf"),
    ],
)
def test_a_command_can_be_given_again(dataset, cli, command):
    assert [cli(*command).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.posix
def test_a_replaced_file_keeps_its_mode(toy, cli, save):
    (output := Path("out.txt")).write_text("old")
    output.chmod(0o600)
    cli("run", "-p", toy, "-o", output, save("a.png", "a"))
    assert (output.read_text(), stat.S_IMODE(output.stat().st_mode)) == ("a\n", 0o600)


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    with hwr.atomic_write(path := tmp_path / "out") as slow:
        with hwr.atomic_write(path) as quick:
            quick.write(b"the quick one")
        slow.write(b"slow")
    assert path.read_bytes() == b"slow" and list(tmp_path.iterdir()) == [path]


@pytest.mark.posix
def test_dev_stdout_is_written_to(toy, save, command):
    with Path("log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        inputs = [save("a.png", "a"), save("b.png", "b")]
        subprocess.run([*command, "run", "-p", toy, "-j", "1", "-o", "/dev/stdout", *inputs], stdout=log, check=True)
        log.write(b"after\n")
    assert Path("log").read_text().split() == ["before", "a", "b", "after"]


@pytest.mark.parametrize("name", ["pdf", "xlsx", "alto"])
@pytest.mark.posix
def test_a_full_temporary_folder_is_an_error(toy, cli, save, command, name):
    arguments = ["run", "-p", toy, "-j", "1", "-f", name, *(save(f"{n}.png", "abc") for n in range(20))]
    whole = subprocess.run([*command, *arguments], capture_output=True).stdout
    room = len(whole) * 3 // 4  # enough for each part of a PDF, but not for them all

    def limit_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = subprocess.run([*command, *arguments], preexec_fn=limit_files, capture_output=True)
    assert (failed.returncode, failed.stdout) == (9, b"")
    assert b"temporary folder" in failed.stderr and b"Traceback" not in failed.stderr


@pytest.mark.parametrize("name", ["text", "overlay", "pdf"])
@pytest.mark.posix
def test_odd_names_do_not_end_a_batch(toy, cli, save, name):
    for stem in ("m" * 251, "m" * 250 + "n", "ệ" * 83, os.fsdecode(b"caf\xe9"), "z"):
        Path(save("scans/new.pdf", "a")).rename(f"scans/{stem}.pdf")
    assert cli("run", "-p", toy, "-j", 1, "-f", name, "-o", "out/", "scans").exit_code == 0
    assert len(list(Path("out").glob("[!.]*"))) == 5
    assert cli("run", "-p", toy, "-j", 1, "-o", "a" * 251 + ".pdf", "scans").exit_code == 0
    assert len(pikepdf.open("a" * 251 + ".pdf").pages) == 5


@pytest.mark.parametrize("output", ["out/", "out.pdf"])
@pytest.mark.parametrize("victim", ["b.pdf", "b.png"])
def test_a_source_that_goes_once_it_is_read_costs_only_itself(toy, cli, save, monkeypatch, output, victim):
    read = hwr.Recognizer.read

    def read_and_remove(recognizer, scan):
        page = read(recognizer, scan)
        if scan.source == victim:
            Path(victim).unlink()
        return page

    monkeypatch.setattr(hwr.Recognizer, "read", read_and_remove)
    inputs = [save(name, "a") for name in ("a.png", victim, "c.png")]
    result = cli("run", "-p", toy, "-j", 1, "-f", "pdf", "-o", output, *inputs)
    assert result.exit_code == 3 and f"{victim}: No such file" in result.stderr
    assert sum(len(pikepdf.open(path).pages) for path in Path().rglob("*.pdf")) == 2


def test_a_signed_pdf_is_not_rewritten(toy, cli, save):
    with pikepdf.open(save("plain.pdf", "a")) as pdf:
        field = pdf.make_indirect(pikepdf.Dictionary(FT=pikepdf.Name.Sig, T="Signature"))
        pdf.Root.AcroForm = pikepdf.Dictionary(Fields=[field], SigFlags=1)
        pdf.save("unsigned.pdf")
        field.V = pikepdf.Dictionary(ByteRange=[0, 0, 0, 0], Contents=bytes(8))
        pdf.save("signed.pdf")
    refused = cli("run", "-p", toy, "-o", "out.pdf", "signed.pdf")
    assert refused.exit_code == 3 and "is signed" in refused.stderr and not Path("out.pdf").exists()
    assert cli("run", "-p", toy, "-o", "out.pdf", "unsigned.pdf").exit_code == 0


@pytest.mark.parametrize("name", ["letter.txt", "letter.PNG.txt"])
def test_a_transcript_beside_its_scan_stays_even_if_it_is_named(toy, cli, save, name):
    command = ("run", "-p", toy, "-o", name, save("letter.PNG", "a"))
    assert [cli(*command).exit_code for _ in range(2)] == [0, 0]
    Path(name).write_text("corrected")
    assert cli(*command).exit_code == 2 and Path(name).read_text() == "corrected"
