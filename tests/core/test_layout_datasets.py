"""PAGE and ALTO as transcription platforms export them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import hwr

SHADES = {"a": 30, "b": 90, "c": 150}
"""Each line is a sloping bar of its own shade, and their boxes overlap."""


def path(row, *offsets):
    points = [(x, 60 + 40 * row + x // 5 + down) for down in offsets for x in (20, 380)]
    return points[:2] + points[:1:-1]


def listed(points, mark=","):
    return " ".join(f"{x}{mark}{y}" for x, y in points)


def page_xml(line, name="scan.png"):
    lines = "".join(
        f'<TextLine id="l{row}">{line(row)}<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>'
        for row, text in enumerate(SHADES)
    )
    empty = '<TextLine id="empty"><TextEquiv><Unicode/></TextEquiv></TextLine>'
    page = f'<Page imageFilename="{name}" imageWidth="400" imageHeight="260">{lines}{empty}</Page>'
    return f'<PcGts xmlns="p">{page}</PcGts>'


def coords(row):
    return f'<Coords points="{listed(path(row, -25, 10))}"/>'


def baseline(row):
    return f'<Coords points=""/><Baseline points="{listed(path(row, 0))}"/>'


def alto_xml():
    lines = "".join(
        f'<TextLine BASELINE="{listed(path(row, 0), " ")}"><Shape><Polygon POINTS="{listed(path(row, -25, 10), " ")}"/>'
        f'</Shape><String CONTENT="{text}"/></TextLine>'
        for row, text in enumerate(SHADES)
    )
    return f'<alto xmlns="a"><Layout><Page WIDTH="400" HEIGHT="260">{lines}</Page></Layout></alto>'


@pytest.fixture
def dataset(tmp_path):
    def written(files, size=(400, 260)):
        scan = Image.new("L", (400, 260), 240)
        for row, shade in enumerate(SHADES.values()):
            ImageDraw.Draw(scan).polygon(path(row, -14, -2), shade)
        scan.resize(size, Image.Resampling.NEAREST).save(tmp_path / "scan.png")
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return hwr.read_dataset(tmp_path)

    return written


@pytest.mark.parametrize("size", [(400, 260), (800, 520)])
@pytest.mark.parametrize(
    "files",
    [
        {"scan.xml": page_xml(coords)},
        {"scan.xml": page_xml(baseline)},
        {"scan.xml": page_xml(lambda row: (baseline if row else coords)(row))},
        {"scan.xml": alto_xml(), "METS.xml": "<mets/>"},
        {"page/scan.xml": page_xml(coords, "as uploaded.jpg"), "alto/scan.xml": alto_xml()},
        {"page/0001.xml": page_xml(coords)},
    ],
)
def test_each_line_is_cut_level_and_alone(dataset, files, size):
    samples = dataset(files, size)
    assert [sample.text for sample in samples] == list(SHADES)
    for sample in samples:
        image = sample.region().image
        assert image.shape[1] > 8 * len(image)
        inked = (image < 200).mean(axis=1)
        assert inked[0] == inked[-1] == 0
        assert np.median(image[inked > 0.9]) == SHADES[sample.text]


def test_a_line_that_cannot_be_placed_is_named(dataset, caplog):
    assert len(dataset({"scan.xml": page_xml(lambda row: coords(row) * bool(row))})) == 2
    assert "'l0' is left out" in caplog.text


def test_an_image_that_lies_the_other_way_is_refused(dataset):
    with pytest.raises(hwr.DatasetError, match="turn the image"):
        dataset({"scan.xml": page_xml(coords)}, (260, 400))[0].region()


@given(turn=st.sampled_from([0, 90, 180, 270]), mirrored=st.booleans())
def test_a_cut_stands_upright_however_the_page_lies(turn, mirrored):
    writing = np.random.default_rng(0).integers(0, 256, (12, 50), np.uint8)
    source = np.rot90(np.pad(writing, 5), -turn // 90)[:, :: -1 if mirrored else 1]
    box = hwr.Box(5, 5, source.shape[1] - 5, len(source) - 5)
    page = hwr.Page("", 1, *source.shape[::-1], (), turn, mirrored=mirrored)
    cut = hwr.Outline(box.corners, page.baseline_of(hwr.Line("", 1, box, ())), mirrored).cut(hwr.load_image(source))
    assert np.array_equal(cut.image, writing)
    assert cut.box == box
