import numpy as np
import pytest

import hwr
from hwr_reader.decoding.counting import Corpus, build
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.leftward import LeftwardDecoder
from hwr_reader.network import FRAME_WIDTH, MARGIN

SYMBOLS = [*" (),0123Nwאבגדוכ"]


def read(shown, language=None, **limits):
    """Each symbol, from the left, is a text or a dict of probabilities, and has three frames."""
    margin = [""] * (MARGIN // FRAME_WIDTH)
    frames = [*margin, *(frame for symbol in shown for frame in ("", symbol, "")), *margin]
    chances = np.full((len(frames), 1 + len(SYMBOLS)), 1e-7, np.float32)
    for row, frame in zip(chances, frames, strict=True):
        for symbol, chance in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[["", *SYMBOLS].index(symbol)] = chance
    decoder = LeftwardDecoder(Decoder({"symbols": hwr.pack_texts(SYMBOLS), **(language or {})}))
    strip = hwr.Strip(np.ones((48, 3 * FRAME_WIDTH * len(shown)), np.float32), 0, 1)
    return decoder.read(np.log(chances), strip, hwr.constrain(**limits))


def text_of(reading):
    return "".join(symbol.text for symbol in reading)


@pytest.mark.parametrize("text", ["אבג", "120", "אב 120, גד", "12 אב", "אב (גד) Nw 30", "א Nw (ww) ב", ""])
def test_text_is_in_logical_order(text):
    assert text_of(read(hwr.as_shown(text))) == text


def test_each_symbol_lies_where_it_was_seen():
    reading = read(shown := hwr.as_shown("אב 120 גד"))
    letters = [symbol for symbol in reading if symbol.text != " "]
    assert [shown[int(sum(symbol.extent) / 2 // (3 * FRAME_WIDTH))] for symbol in letters] == list("אב120גד")


def test_a_lexicon_is_in_logical_order():
    assert text_of(read(["ד", {"כ": 0.6, "ב": 0.4}, "א"], lexicon=["אבד", "דכא"])) == "אבד"


def test_a_number_keeps_its_order_where_a_pattern_makes_a_digit_of_a_letter():
    assert text_of(read(["2", "3", {"ו": 0.7, "1": 0.3}, "0", " ", "א"], pattern=r"א \d{4}")) == "א 2310"


def test_the_language_model_is_of_logical_text():
    language = build([Corpus(["אבד דכא"] * 50)], 4, 1000, 2)
    doubt = {"כ": 0.55, "ב": 0.45}
    assert text_of(read(["ד", doubt, "א"])) == "אכד"
    assert text_of(read(["ד", doubt, "א"], language)) == "אבד"
