import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import hwr
from hwr.reading.placing import Placement
from hwr.reading.words import make_line
from hwr_reader.decoding.calibration import judge
from hwr_reader.decoding.counting import Corpus, build, build_words
from hwr_reader.decoding.language import ROOT, LanguageModel
from hwr_reader.decoding.word_ngrams import WordNgrams

VERSES = "Trăm năm trong cõi người ta,\nChữ tài chữ mệnh khéo là ghét nhau.\nTrải qua một cuộc bể dâu,\n" * 5


def cost(model, text):
    return model.advance(model.start, model.tokens(text))[0]


@given(st.text("abc ", min_size=1, max_size=40).filter(str.strip), st.text("abc ", max_size=5), st.integers(1, 60))
def test_the_next_characters_share_a_probability_of_one(line, context, ngrams):
    model = LanguageModel(build([Corpus([line] * 100), Corpus(["cab"], 3)], order=4, ngrams=ngrams))
    node = model.advance(ROOT, model.tokens(context))[1]
    total = sum(math.exp(-model.advance(node, model.tokens(char))[0]) for char in "abc ")
    assert total == pytest.approx(1, abs=0.1)  # costs are stored in steps of a sixteenth of a nat


def test_a_weighty_corpus_holds_its_own():
    common, apt = Corpus(["cat"] * 200), ["cot"] * 20
    light, heavy = (LanguageModel(build([common, Corpus(apt, weight)])) for weight in (1, 50))
    assert cost(light, "cat") < cost(light, "cot")
    assert cost(heavy, "cat") > cost(heavy, "cot")


def test_a_passage_that_occurs_once_is_not_stored():
    once, backwards = (build([Corpus([VERSES, secret])]) for secret in ("qwzx", "qzwx"))
    assert cost(LanguageModel(once), "qwzx") == cost(LanguageModel(backwards), "qwzx")


@pytest.mark.parametrize("name", ["shorter", "children", "costs", "weights"])
def test_a_damaged_language_model_is_refused(name):
    state = build([Corpus([VERSES])])
    array = state[f"lm/{name}"]
    state[f"lm/{name}"] = array + 10_000 if name in ("shorter", "children") else array[:-1]
    with pytest.raises(hwr.ModelError, match="damaged"):
        LanguageModel(state)


@pytest.mark.parametrize(("one", "other"), [("hoà bình", "hòa bình"), ("Thanh Hoá", "Thanh Hóa"), ("thuỷ", "thủy")])
def test_the_vietnamese_model_favours_neither_tone_placement(one, other):
    model = LanguageModel(hwr.load("vietnamese").model.state("reader.ctc"))
    assert cost(model, f"{one} ") == pytest.approx(cost(model, f"{other} "), abs=1)


def tie(model, text):
    """What the words before it say for the last word."""
    context = ()
    for word in text.split():
        gain, context = model.advance(context, word)
    return gain


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=20), st.text("abc", max_size=3), st.integers(1, 40))
def test_the_next_words_share_a_probability_of_one(words, before, ngrams):
    state = build_words([Corpus([" ".join(words)] * 30), Corpus(["c a b"] * 2)], ngrams)
    spellings = [word or "stranger" for word in hwr.unpack_texts(state["lm/words/spellings"])]
    alone = np.exp(state["lm/words/costs"][1:5] / -16)
    ties = [tie(WordNgrams(state), f"{' '.join(before)} {word}") for word in spellings]
    assert alone @ np.exp(ties) == pytest.approx(1, abs=0.1)


def test_words_further_back_than_the_characters_reach_settle_a_doubt(frames):
    corpora = [Corpus(["one little cat", "the little cot", "the hat"] * 30)]
    language = build(corpora, order=3) | build_words(corpora)
    for start, text in [("one", "one little cat"), ("the", "the little cot")]:
        assert frames.spell([*f"{start} little c", {"a": 0.5, "o": 0.5}, "t"], language)[0] == text
    assert frames.spell("one little cot", language)[0] == "one little cot"


def test_words_give_no_reason_to_part_a_number(frames):
    language = build([Corpus([VERSES])]) | {"lm/weights": np.zeros(2)}
    language |= build_words([Corpus(["the cat 1.5 the hat 3.2", "one little cot on a hill"] * 30)])
    assert frames.spell([*"the cat 3", {"_": 0.7, ".": 0.3}, *"7 the"], language)[0] == "the cat 37 the"


def test_equal_spellings_are_one_word():
    model = WordNgrams(build_words([Corpus(["Thanh Hóa", "bông hoa", "Hà Nội"] * 9)], same=[("oá", "óa")]))
    assert tie(model, "Thanh Hoá") == tie(model, "Thanh Hóa") > tie(model, "Thanh hoa")


def test_a_word_that_occurs_once_is_not_stored():
    assert "qwzx" not in hwr.unpack_texts(build_words([Corpus([VERSES]), Corpus(["qwzx"], 50)])["lm/words/spellings"])


@pytest.mark.parametrize("name", ["children", "costs", "backoffs", "weight"])
def test_a_damaged_word_model_is_refused(name):
    state = build_words([Corpus([VERSES])])
    array = state[f"lm/words/{name}"]
    state[f"lm/words/{name}"] = array + 10_000 if name == "children" else array[:-1]
    with pytest.raises(hwr.ModelError, match="damaged"):
        WordNgrams(state)


def test_a_word_is_wrong_if_any_edit_touches_it():
    words = ["Ha ", "Noi ", "Viet ", "Nam"]
    assert judge(words, "Ha Noi, Viet Nam", hwr.Scoring()) == [True, False, True, True]
    assert judge(words, "Ha Noi, Viet Nam", hwr.Scoring(as_space=",")) == [True] * 4
    assert judge(words, "Ha NoiViet Nam", hwr.Scoring()) == [True, False, False, True]
    assert judge(words, "Ha Noi TViet Nam", hwr.Scoring()) == [True, True, False, True]


def test_the_command_builds_the_same_model_however_the_text_was_saved(cli, tmp_path, printed):
    (tmp_path / "a.txt").write_text(VERSES, "utf-8")
    (tmp_path / "b.txt").write_text(unicodedata.normalize("NFD", VERSES).replace("\n", " \r\n\r\n"), "utf-8-sig")
    states = []
    for name in "ab":
        result = cli(
            "language-model", "--profile", "vietnamese", "-o", tmp_path / f"{name}.hwr", tmp_path / f"{name}.txt"
        )
        assert result.exit_code == 0
        states.append(hwr.Model.open(tmp_path / f"{name}.hwr").state("reader.ctc"))
    assert len(states[0]["lm/costs"]) < 1000
    assert np.array_equal(states[0]["lm/costs"], states[1]["lm/costs"])
    assert hwr.load(model=tmp_path / "a.hwr").read(printed("Xin chào")).text == "Xin chào"


@pytest.mark.parametrize(("options", "is_kept"), [((), False), (("--min-count", 2), True)])
def test_a_name_that_occurs_a_few_times_cannot_be_got_back(cli, tmp_path, options, is_kept):
    def built(name):
        (tmp_path / "text.txt").write_text(VERSES * 4 + f"ông {name} số 0912345678\n" * 9, "utf-8")
        cli("language-model", "-p", "vietnamese", "-o", tmp_path / "new.hwr", tmp_path / "text.txt", *options)
        model = hwr.Model.open(tmp_path / "new.hwr").in_memory()
        return model.state("reader.ctc"), model.card

    (state, card), (other, _) = built("Qwzxk"), built("Qzwxk")
    assert any(not np.array_equal(state[name], other[name]) for name in state) == is_kept
    assert "9" not in hwr.unpack_texts(state["lm/characters"])
    assert f"occur {2 if is_kept else 10} times or more" in card["language_model_holds"]


def test_a_text_with_nothing_common_still_gives_a_model(frames):
    corpora = [Corpus(["".join(map(chr, range(0x4E00, 0x4F00)))])]
    assert frames.spell("cat", build(corpora, min_count=10) | build_words(corpora, min_count=10))[0] == "cat"


@pytest.mark.parametrize(
    ("profile", "text", "cause"),
    [
        ("vietnamese", "ta", "200 characters"),
        ("tibetan", VERSES, "another script"),
        ("digits-rodt", VERSES, "reader.ctc"),
    ],
)
def test_the_command_refuses_what_cannot_help(cli, tmp_path, profile, text, cause):
    (tmp_path / "text.txt").write_text(text, "utf-8")
    result = cli("language-model", "--profile", profile, "-o", tmp_path / "new.hwr", tmp_path / "text.txt")
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not (tmp_path / "new.hwr").exists()


def test_the_command_never_overwrites_its_text(cli, tmp_path):
    (text := tmp_path / "text.txt").write_text(VERSES, "utf-8")
    assert cli("language-model", "--profile", "vietnamese", "-o", text, text).exit_code == 2
    assert text.read_text("utf-8") == VERSES


def test_calibration_learns_how_often_words_are_wrong(cli, tmp_path, printed):
    """Every other label differs from its picture, so a reading is right half the time."""
    numbers = [str(1000 + 137 * index) for index in range(60)]
    for index, number in enumerate(numbers):
        Image.fromarray(printed(number)).save(tmp_path / f"{index}.png")
        (tmp_path / f"{index}.gt.txt").write_text(number + "5" * (index % 2))
    assert cli("language-model", "-p", "digits", "--calibrate", tmp_path, "-o", tmp_path / "new.hwr").exit_code == 0
    before, after = (hwr.load("digits", model).read(printed("2468")).lines[0] for model in (None, tmp_path / "new.hwr"))
    assert before.confidence > 0.9
    assert after.confidence == pytest.approx(0.5, abs=0.15)


def test_a_sure_net_that_is_overruled_gives_the_first_alternative(frames):
    corpora = [Corpus(["con cat con"] * 300), Corpus(["one bit"])]
    language = build(corpora) | {"lm/weights": np.array([1.0, 1.0])}
    plainly = [frame for char in "con cbl con" for frame in (char, "_")]
    plainly[10], plainly[12] = {"b": 0.93, "a": 0.07}, {"l": 0.93, "t": 0.07}
    symbols = frames.read(plainly, language)
    placed = lambda spans: Placement([hwr.Box(0, 0, 1, 1)] * len(spans), (), ())  # noqa: E731
    first, word, _ = make_line(symbols, placed, "", 0).words
    assert (word.text, word.alternatives[0]) == ("cat", "cbl")
    assert word.confidence < hwr.DOUBTFUL < first.confidence


def test_a_line_in_another_language_is_left_as_the_net_read_it(frames):
    language = build([Corpus(["con cat"] * 300), Corpus(["xebil mh"])])
    unsure = [*"xebil mh c", {"o": 0.6, "a": 0.4}, "t"]
    assert frames.spell(unsure, language)[0] == "xebil mh cat"
    assert frames.spell(unsure, language | {"lm/strangest": np.array([2.0])})[0] == "xebil mh cot"


ARPA = """\\data\\
ngram 1=6
ngram 2=2

\\1-grams:
-99\t<s>\t-0.3
-1.0\t</s>
-0.6\t{0}\t-0.5
-0.6\t{1}\t-0.5
-0.7\t{2}
-0.7\t{3}

\\2-grams:
-0.05\t{0} {2}
-0.05\t{1} {3}

\\end\\
"""


@pytest.mark.parametrize(
    ("tokens", "texts"), [(["con", "em", "cat", "cot"], ["con cat", "em cot"]), ("cnao", ["cat", "not"])]
)
def test_an_arpa_file_of_words_or_characters_settles_a_doubt(cli, tmp_path, frames, tokens, texts):
    (tmp_path / "lm.arpa").write_text(ARPA.format(*tokens), "utf-8")
    assert cli("language-model", "-p", "vietnamese", "-o", tmp_path / "new.hwr", tmp_path / "lm.arpa").exit_code == 0
    state = hwr.Model.open(tmp_path / "new.hwr").state("reader.ctc")
    language = {name: state[name] for name in state if name.startswith("lm/")}
    assert ("lm/words/tokens" in language) == (len(tokens[0]) > 1)
    for text in texts:
        assert frames.spell([*text[:-2], {"a": 0.5, "o": 0.5}, "t"], language)[0] == text


@pytest.mark.parametrize(("old", "new", "cause"), [("\\end\\", "", "cut short"), ("-0.7\t", "x\t", "line 10")])
def test_a_damaged_arpa_file_is_refused(cli, tmp_path, old, new, cause):
    (tmp_path / "lm.arpa").write_text(ARPA.format(*"cnao").replace(old, new), "utf-8")
    result = cli("language-model", "-p", "vietnamese", "-o", tmp_path / "new.hwr", tmp_path / "lm.arpa")
    assert result.exit_code != 0
    assert cause in result.stderr
