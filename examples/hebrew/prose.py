"""Prints Hebrew words as often as they are used, with the numbers, Latin words and punctuation of ordinary prose."""

import random
import re

import wordfreq

LINES, WORDS = 20_000, 10
SHAPES = {"{}": 80, "{},": 7, "{}.": 6, "({})": 1.5, '"{}"': 1.5, "{}:": 1, "{}?": 1, "{}!": 0.5, "{} -": 1}
NUMBERS = ("{a}", "{a}", "{b}", "{a}%", "{a}.{c}", "{a}:{c}", "{a}/{c}/{b}", "ב-{b}", "{a}-{b}")


def words(language: str, letters: str, count: int) -> list[str]:
    own = [word for word in wordfreq.top_n_list(language, 30_000) if re.fullmatch(f"[{letters}]+", word)]
    return random.choices(own, [wordfreq.word_frequency(word, language) ** 0.8 for word in own], k=count)


def number() -> str:
    return random.choice(NUMBERS).format(a=random.randrange(100), b=random.randrange(3000), c=random.randrange(10, 60))


random.seed(0)
total = LINES * WORDS
latin = [random.choice((str, str.title, str.upper))(word) for word in words("en", "a-z", total // 25)]
tokens = [*words("he", "א-ת", total), *latin, *(number() for _ in range(total // 15))]
random.shuffle(tokens)
shaped = list(map(str.format, random.choices(list(SHAPES), list(SHAPES.values()), k=total), tokens))
for start in range(0, total, WORDS):
    print(*shaped[start : start + WORDS])
