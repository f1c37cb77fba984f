"""Fuzzes the pattern parser against `re`: python tests/fuzz/fuzz_pattern.py -max_total_time=60 -max_len=48"""

import re
import sys
import unicodedata
import warnings

import atheris

with atheris.instrument_imports(include=["hwr"]):
    import hwr
    import hwr.constraints.pattern

PIECES = [*r"ab1ệ ()[]{}|*+?^$.,-\:<>=!#0289xuPpiAZdw", "(?", "(?:", "(?i)", "(?P<n>", r"\p{L}", "{2}", "{,3}", "[^"]
TEXTS = ["", "a", "b", "1", "ệ", "A", "{", "]", "-", "aa", "ab", "a1", "a b", "a{}"]


def check(data):
    pattern = unicodedata.normalize("NFC", "".join(PIECES[byte % len(PIECES)] for byte in data))
    try:
        constraint = hwr.constrain(pattern=pattern)
    except hwr.UsageError:
        return
    for text in TEXTS:
        accepted = constraint.matches(text)
        if not re.search(r"\\[pP]", pattern):
            assert accepted == bool(re.fullmatch(pattern, text)), (pattern, text)


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
