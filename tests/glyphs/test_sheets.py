import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

import hwr
from hwr_imaging.sheets import layout

PIXELS_PER_MM = 6
CHARACTERS = "2Ẩệཀ7"


def pages_of(pdf):
    scale = PIXELS_PER_MM * 25.4 / 72
    return [np.array(page.render(scale).to_pil().convert("L")) for page in pypdfium2.PdfDocument(pdf)]


def put(page, number, image):
    box = layout.cell(number)
    top = (box.top + box.bottom) * PIXELS_PER_MM // 2 - len(image) // 2
    left = (box.left + box.right) * PIXELS_PER_MM // 2 - image.shape[1] // 2
    spot = page[top : top + len(image), left : left + image.shape[1]]
    np.minimum(spot, image, out=spot)


def photographed(page):
    """At a slant on a dark desk, a little curled, with a shadow and grain."""
    height, width = page.shape
    rows, columns = np.indices(page.shape, np.float32)
    curled = cv2.remap(page, columns + 7 * np.sin(np.pi * rows / height), rows + 5 * np.sin(np.pi * columns / width), 1)
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    move = cv2.getPerspectiveTransform(corners, np.float32([[330, 90], [1380, 260], [1450, 1850], [60, 1640]]))
    photo = cv2.GaussianBlur(cv2.warpPerspective(curled, move, (1500, 1900), borderValue=70), (0, 0), 0.9)
    light = np.interp(np.arange(1500), [0, 600, 660, 1500], [0.5, 0.55, 0.85, 0.9])
    return (20 + photo * light + np.random.default_rng(0).normal(0, 4, photo.shape)).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def blank(cli, tmp_path_factory):
    pdf = tmp_path_factory.mktemp("sheets") / "sheet.pdf"
    assert cli("sheet", "make", CHARACTERS, "--output", pdf).exit_code == 0
    return pages_of(pdf)[0]


@pytest.fixture(scope="module")
def filled(blank, write):
    """Thirty cells written, then one with a speck and one cancelled."""
    page = blank.copy()
    for number in range(30):
        put(page, number, np.maximum(write(CHARACTERS[number % 5], margin=0), 120 * (number % 2)))
    put(page, 30, np.zeros((3, 3), np.uint8))
    put(page, 31, np.zeros((110, 125), np.uint8))
    return page


@pytest.fixture
def cut(cli, tmp_path):
    def run(picture, *options, name="scan.png"):
        Image.fromarray(picture).save(tmp_path / name)
        return cli("sheet", "cut", tmp_path / name, "--output", tmp_path / "set", *options)

    return run


VIEWS = {
    "scan": lambda page: page,
    "at 100 dpi": lambda page: cv2.resize(page, None, fx=0.656, fy=0.656, interpolation=cv2.INTER_AREA),
    "upside down": lambda page: np.rot90(page, 2),
    "sideways photo": lambda page: np.rot90(photographed(page)),
    "corner torn off": lambda page: cv2.rectangle(page.copy(), (0, 1625), (200, 1800), 255, -1),
}


@pytest.mark.parametrize("view", VIEWS)
def test_cuts_the_written_cells_upright_with_their_labels(view, filled, cut, tmp_path):
    assert cut(VIEWS[view](filled), name="hoa.jpg").exit_code == 0
    samples = hwr.read_dataset(tmp_path / "set")
    assert [(sample.text, sample.writer) for sample in samples] == [(label, "hoa") for label in CHARACTERS * 6]
    digits = [sample for sample in samples if sample.text in "27"]
    assert hwr.evaluate(hwr.load("vietnamese-svm", level="glyph"), digits).exact == 1
    for sample in samples:
        image = sample.region().image
        assert min(image[:8].min(), image[-8:].min(), image[:, :8].min(), image[:, -8:].min()) > 180, (
            "a line of the grid"
        )


@pytest.mark.parametrize("profile", ["vietnamese-svm", "tibetan-hknn"])
def test_a_cut_sheet_trains_a_model(profile, filled, cut, cli, write, tmp_path):
    cut(filled)
    assert cli("train", "--profile", profile, "--output", tmp_path / "own.hwr", tmp_path / "set").exit_code == 0
    recognizer = hwr.load(model=tmp_path / "own.hwr", level="glyph")
    assert "".join(recognizer.read(write(character)).text for character in CHARACTERS) == CHARACTERS


def test_later_cuts_add_to_earlier_ones_and_a_repeat_adds_nothing(filled, cut, tmp_path):
    cut(filled, "--writer", "hoa")
    before = {path: path.read_bytes() for path in (tmp_path / "set").rglob("*.png")}
    assert "already" in cut(filled).stderr
    cut(photographed(filled), "--writer", "minh")
    assert [sample.writer for sample in hwr.read_dataset(tmp_path / "set")] == ["hoa"] * 30 + ["minh"] * 30
    assert before == {path: path.read_bytes() for path in before}


def test_an_unfilled_sheet_gives_nothing(blank, cut, tmp_path):
    assert "nothing is written" in cut(photographed(blank)).stderr
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize("other", ["a_1.png", "labels.tsv"])
def test_another_kind_of_dataset_is_left_alone(other, filled, cut, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / other).write_text("text;path\n")
    assert cut(filled).exit_code == hwr.DatasetError.exit_code
    assert [(path.name, path.read_text()) for path in (tmp_path / "set").iterdir()] == [(other, "text;path\n")]


def test_each_bad_picture_is_named_and_the_others_are_cut(filled, cli, tmp_path):
    smudged = cv2.rectangle(filled.copy(), (800, 60), (1080, 250), 255, -1)
    for name, picture in {
        "half": filled[:900],
        "smudged": smudged,
        "two": np.hstack([filled] * 2),
        "z": filled,
    }.items():
        Image.fromarray(picture).save(tmp_path / f"{name}.png")
    (tmp_path / "empty.png").touch()
    for _ in range(2):  # the second time, the dataset lies among the inputs
        result = cli("sheet", "cut", tmp_path, "--output", tmp_path / "set")
        assert result.exit_code == hwr.InputError.exit_code
        causes = [
            "empty.png: the file is empty",
            "half.png: only 2",
            "smudged.png: the sheet's QR",
            "two.png: there is more",
        ]
        said = [line for line in result.stderr.splitlines() if "labels.tsv" not in line]
        assert all(cause in line for cause, line in zip([*causes, "z.png"], said, strict=True))
    assert len(hwr.read_dataset(tmp_path / "set")) == 30


def test_every_character_of_a_profile_is_asked_for_and_comes_back(cli, cut, write, tmp_path):
    cli("sheet", "make", "--profile", "vietnamese-svm", '"ཀ', "--output", tmp_path / "all.pdf")
    stroke = write("7", margin=0)
    for page in pages_of(tmp_path / "all.pdf"):
        for number in range(layout.CELLS):
            put(page, number, stroke[:, : len(stroke) - number // 7])
        assert cut(photographed(page)).exit_code == 0
    labels = {sample.text for sample in hwr.read_dataset(tmp_path / "set")}
    assert labels == {*hwr.load_profile("vietnamese-svm").alphabet, '"', "ཀ"}


def test_repeats_run_on_and_stacks_stay_whole():
    first, second = layout.paginate(["ཀྲ", *"abcdefg"], 7)
    assert layout.Sheet.decode(first.encode()).labels[:8] == ["ཀྲ"] * 7 + ["a"]
    assert second.labels == ["g"] * 49


def test_a_newer_sheet_is_refused():
    with pytest.raises(hwr.InputError, match="upgrade"):
        layout.Sheet.decode("hwr-sheet 2 1 a")


@pytest.mark.parametrize(("arguments", "cause"), [(["漢"], "--font"), ([" "], "give the characters")])
def test_make_names_what_it_cannot_print(arguments, cause, cli, tmp_path):
    result = cli("sheet", "make", *arguments, "--output", tmp_path / "sheet.pdf")
    assert result.exit_code == hwr.UsageError.exit_code
    assert cause in result.stderr
