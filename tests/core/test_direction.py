from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hwr
from hwr.reading.columns import from_the_right, table_from_the_right
from tests.core.toy.toy_script import write

SHOWN_AS = {"a": "א", "b": "ב", "c": "1", "ệ": "2"}
NUMBERS = st.sampled_from(["7", "1948", "3.14", "12%", "14:35", "10-20", "1/2/2026"])
LATIN = st.sampled_from(["PDF", "New York", "Linux (x86) too"])


def logical(shown):
    symbols = hwr.clusters_of(shown)
    runs = hwr.runs_of(symbols)
    return "".join(hwr.mirrored(symbols[place]) if rtl else symbols[place] for places, rtl in runs for place in places)


def test_numbers_and_latin_words_keep_their_order_and_brackets_turn():
    assert hwr.as_shown("אב 12 (New York) גָד") == "דגָ (New York) 12 בא"


@pytest.mark.parametrize("words", [["שָׁלוֹם", "אב,", "(גד)", '"הו"'], ["سلام", "كتاب،", "(في)"]])
@given(st.data())
def test_a_line_comes_back_from_how_it_is_shown(words, data):
    word = st.sampled_from(words)
    phrases = data.draw(st.lists(word | st.tuples(word, NUMBERS | LATIN).map(" ".join), min_size=1, max_size=5))
    assert logical(hwr.as_shown(text := " ".join(phrases))) == text


@given(st.text("אבسلab12 .,-()%\u05b8", max_size=12))
def test_every_symbol_is_read_once(text):
    assert sorted(place for run in hwr.runs_of(list(text)) for place in run.places) == list(range(len(text)))


@pytest.fixture
def leftward(toy):
    Path("leftward.toml").write_text(f'extends = "{toy}"\ndirection = "rtl"\nmodel = "leftward.hwr"\n')
    samples = [hwr.Sample(write(shade), text) for shade, text in SHOWN_AS.items()]
    hwr.train("leftward.toml", samples).save("leftward.hwr")
    return "leftward.toml"


def test_glyphs_come_in_logical_order_with_their_own_boxes(leftward):
    [line] = hwr.load(leftward).read(write("aab cệ ab")).lines
    assert (line.text, line.rtl) == ("בא 12 באא", True)
    assert [word.box.left for word in line.words] == [105, 63, 7]
    assert line.baseline[0][0] > line.baseline[-1][0]


def test_patterns_and_lexicons_are_in_logical_order(leftward):
    assert hwr.load(leftward, pattern="בא 12").read(write("cệ ab")).lines[0].confidence > 0.9
    assert hwr.load(leftward, lexicon=["בא", "באא"]).read(write("aab")).lines[0].confidence > 0.9
    assert hwr.load(leftward, lexicon=["אאב"]).read(write("aab")).lines[0].confidence < 0.1


@given(st.sampled_from([1, 1j, -1, 0.96 + 0.28j]), st.booleans())
def test_columns_are_read_from_the_right_however_the_page_lies(turn, is_mirrored):
    def line(text, block, left, right, y):
        def points(*places):
            turned = ((-place.conjugate() if is_mirrored else place) * turn for place in places)
            return tuple((round(place.real), round(place.imag)) for place in turned)

        polygon = points(left + (y - 30) * 1j, right + (y - 30) * 1j, right + (y + 10) * 1j, left + (y + 10) * 1j)
        baseline = points(right + y * 1j, left + y * 1j)
        return hwr.Line(text, 1, hwr.Box(0, 0, 1, 1), (), block, polygon, baseline, rtl=True)

    columns = [
        line(f"{name}{row}", block, left, left + 280, 90 + 35 * row)
        for block, (name, left) in enumerate([("left", 0), ("middle", 310), ("right", 620)], 1)
        for row in range(2)
    ]
    lines = from_the_right([line("title", 0, 200, 700, 50), *columns, line("foot", 4, 0, 900, 170)])
    assert " ".join(line.text for line in lines) == "title right0 right1 middle0 middle1 left0 left1 foot"


def test_a_tables_columns_count_from_the_right():
    box = hwr.Box(0, 0, 1, 1)
    cells = [hwr.Cell(0, 0, box, column_span=2), hwr.Cell(0, 2, box), *(hwr.Cell(1, at, box) for at in range(3))]
    lines = [hwr.Line(text, 1, box, (), cell=(c.row, c.column)) for text, c in zip("abcde", cells, strict=True)]
    table, lines = table_from_the_right(hwr.Table(0, box, 2, 3, tuple(cells)), lines)
    page = hwr.Page("", 1, 1, 1, tuple(lines), tables=(table,))
    assert page.text == "b\ta\ne\td\tc"
    assert [(cell.column, cell.column_span) for cell in table.cells[:2]] == [(0, 1), (1, 2)]
