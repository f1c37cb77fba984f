"""Scripture as the scribes of other times and hands would have spelt it."""

import re

from hwr_imaging.chance import Random, happens, pick

_OLD = [
    ("\u0f72", "\u0f80", 0.45),  # the vowel i faces either way
    ("(?<=མ)(?=[\u0f72\u0f80\u0f7a])", "\u0fb1", 0.9),
    ("(?<=[ཀ-ཨ\u0f72-\u0f80][ནརལ])(?=[་།])", "ད", 0.15),
    ("(?<=[\u0f72-\u0f80])(?=[་།])", "འ", 0.06),
    ("(?<=[^་། ])(?= ?།)", "་", 0.5),
    ("། ", "། །", 0.4),
]
_HASTY = [
    ("(?<=[ཀ-ཨ\u0f72-\u0f7c\u0f90-\u0fb8])མ(?=ས?[་།])", "\u0f7e", 0.3),
    ("(?<=[^་། ])གས(?=[་།])", "ཊ", 0.2),
    ("(?<=[^་། ])(?= ?།)", "་", 0.3),
    ("་", "", 0.03),
    ("། །", "། ", 0.7),
]


def archaic(rng: Random, text: str) -> str:
    """As in the Old Tibetan of the ninth century."""
    return _changed(rng, text, _OLD)


def hasty(rng: Random, text: str) -> str:
    """With the commonest contractions of ume."""
    return _changed(rng, text, _HASTY)


def shuffled(rng: Random, syllables: list[str], count: int) -> str:
    """Text that no language model could foresee."""
    endings = [*"་" * 12, "། ", "༔ ", "། །", "།། "]
    return "".join(pick(rng, syllables) + pick(rng, endings) for _ in range(count))


def _changed(rng: Random, text: str, changes: list[tuple[str, str, float]]) -> str:
    for pattern, replacement, chance in changes:
        for found in reversed(list(re.finditer(pattern, text))):
            if happens(rng, chance):
                text = text[: found.start()] + replacement + text[found.end() :]
    return text
