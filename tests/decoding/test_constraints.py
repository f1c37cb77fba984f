import pickle
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwr
from hwr.constraints.spelling import spell

ATOMS = ["a", "b", "B", "ệ", "1", "{", "-", ".", r"\.", r"\d", r"\w", r"\W", "[ab]", "[^a]", "[]a]", "[a-ệ]", r"\x61"]
REPEATS = ["*", "+", "?", "*?", "{2}", "{,2}", "{1,}", "{0}", "{1,3}?", "{,}"]
TONES = [("oà", "òa"), ("uỷ", "ủy")]

expressions = st.recursive(
    st.sampled_from([*ATOMS, "^", "$", "()"]),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=3).map("".join),
        st.lists(inner, min_size=2, max_size=3).map("|".join),
        st.builds("({}{}){}".format, st.sampled_from(["", "?:", "?i:", "?a:"]), inner, st.sampled_from(["", *REPEATS])),
        st.builds("{}{}".format, st.sampled_from(ATOMS), st.sampled_from(REPEATS)),
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(expressions, st.sampled_from(["", "(?i)"]), st.lists(st.text("abABệ1.{]-", max_size=4), min_size=8))
def test_a_pattern_accepts_what_re_matches(expression, flags, texts):
    constraint = hwr.constrain(pattern=flags + expression)
    for text in [*texts, "", "a", "aa", "ab"]:
        assert constraint.matches(text) == bool(re.fullmatch(flags + expression, text))


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"\p{Lu}\p{Ll}+", "Đức", "đức"),
        (r"[\p{L}\p{M}་]+", "བཀྲ་ཤིས", "བཀྲ།"),
        (r"[^\p{N} ]\P{L}", "a༡", "༡༡"),
        (r"\\p{2}", r"\pp", "p"),
        (unicodedata.normalize("NFD", "Việ?t"), "Vit", "Viet"),
    ],
)
def test_patterns_know_unicode(pattern, good, bad):
    constraint = hwr.constrain(pattern=pattern)
    assert constraint.matches(good)
    assert not constraint.matches(bad)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(12", "missing \\)"),
        ("", "empty"),
        (r"(a)\1", "back-references"),
        ("a(?=b)", "look-arounds"),
        (r"\bword", "word boundaries"),
        ("a++", "possessive"),
        (r"\p{Tibetan}", "not a Unicode category"),
        ("[[:digit:]]+", "POSIX"),
        ("((a{100}){100}){100}", "too large"),
        ("((){9999}){99999}", "too large"),
        ("a{99999999999999999999}", "not a valid"),
        ("(" * 60 + ")" * 60, "nested"),
        ("(" * 4000 + ")" * 4000, "not a valid"),
        ("a" * 20_000, "lexicon"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, cause):
    with pytest.raises(hwr.UsageError, match=cause):
        hwr.constrain(pattern=pattern)


def test_a_pattern_with_exponentially_many_states_is_followed():
    constraint = hwr.constrain(pattern="([ab]*)*a[ab]{200}")
    assert constraint.matches("ab" * 200 + "b")
    assert not constraint.matches("ab" * 200)


def test_an_allow_list_keeps_gaps():
    digits = hwr.constrain(allow="0123456789")
    assert digits.matches("12 34")
    assert not digits.matches("12a")


@pytest.mark.parametrize("limit", [{"allow": ""}, {"lexicon": []}, {"lexicon": ["", " "]}])
def test_an_empty_limit_is_refused(limit):
    with pytest.raises(hwr.UsageError, match=r"empty|no entries"):
        hwr.constrain(**limit)


def test_a_glyph_is_one_character_with_its_marks():
    glyph = hwr.constrain(glyph=True)
    assert all(map(glyph.matches, ["ệ", "7", "སྒྲུ"]))
    assert not any(map(glyph.matches, ["", " ", "ab", "a ", "ཀ་", "\u0f72"]))


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("Hà Nội", True),
        ("HÀ NỘI", True),
        ("Phố", True),
        ("phố Hà Nội", True),
        ('"phố", Hà Nội.', True),
        ("hòa", True),
        ("Hoà", True),
        ("HÒA THUỶ", True),
        ("thuỷ", True),
        ("བཀྲ་ཤིས་བདེ།", True),
        ("Hà", False),
        ("hà nội", False),
        ("phỐ", False),
        ("PHố", False),
        ("phốphố", False),
        ("Hà Nội.", False),
        ("-phố", False),
        ("hò", False),
        ("hóa", False),
        (", ", False),
        ("", False),
    ],
)
def test_a_line_is_one_entry_or_several(text, accepted):
    entries = [unicodedata.normalize("NFD", " Hà \u00a0Nội"), "phố", "hoà", "thủy", "བཀྲ་ཤིས་", "བདེ"]
    assert hwr.constrain(lexicon=entries, same=TONES).matches(text) == accepted


@given(st.sets(st.text("abc", min_size=1, max_size=4), min_size=1), st.text("abc ", max_size=7))
def test_a_lexicon_accepts_its_entries_and_no_other_words(entries, text):
    words = text.split()
    expected = set(words) <= entries and (len(words) > 1 or text in entries)
    assert hwr.constrain(lexicon=entries).matches(text) == expected


@given(
    st.sets(st.text("hoòaàH ", min_size=1, max_size=4).filter(str.strip), min_size=1), st.text("hoòaàHOÒ .", max_size=4)
)
def test_following_never_hides_a_possible_character(entries, text):
    constraint = hwr.constrain(lexicon=entries, same=TONES)
    state = constraint.start
    for char in text:
        following = constraint.following(state, frozenset("hoòaàHOÒ ."))
        if (state := constraint.step(state, char)) is None:
            break
        assert char in following


def test_limits_combine_and_pickle():
    made = hwr.constrain(allow="0123456789A", pattern=r"\d+[A-Z]", lexicon=["12A", "12B", "13", "7A"])
    constraint = pickle.loads(pickle.dumps(made))
    assert [text for text in ["12A", "12B", "13", "7A", "8A"] if constraint.matches(text)] == ["12A", "7A"]


def glyphs(*choices):
    return [hwr.Symbol(*first, alternatives=tuple(rest)) for first, *rest in choices]


def test_spelling_takes_the_likeliest_line_that_fits():
    symbols = glyphs([("1", 0.6), ("7", 0.4)], [(" ", 1.0)], [("2", 0.9), ("3", 0.1)])
    spelt = spell(symbols, hwr.constrain(lexicon=["13", "72"]))
    assert [(symbol.text, symbol.confidence) for symbol in spelt] == [("7", 0.4), ("", 1.0), ("2", 0.9)]
    assert "".join(symbol.text for symbol in spell(symbols, hwr.constrain(allow="123"))) == "1 2"


def test_glyphs_that_cannot_fit_are_unreadable():
    spelt = spell(glyphs([("1", 1.0)], [("2", 1.0)]), hwr.constrain(pattern=r"\d{3}"))
    assert [(symbol.text, symbol.confidence) for symbol in spelt] == [(hwr.UNREADABLE, 0.0)] * 2


def test_a_lexicon_ignores_what_cannot_be_seen():
    assert hwr.constrain(lexicon=["Hà\u200b Nội\u200e", "\ufeffHu\xadế\x1a"]).matches("Hà Nội, Huế")
