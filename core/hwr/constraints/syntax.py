"""Parses the regular part of Python's regular expressions into a tree.

`re` checks the syntax first and later says which characters each class holds, so only the structure is parsed here.
"""

import re
import unicodedata
from typing import NamedTuple, TypeAlias

from hwr.errors import UsageError

LONGEST = 10_000
DEEPEST = 50

_PROPERTY = r"\\(?P<sense>[pP])\{(?P<category>\w*)\}"
_PROPERTY_OR_ESCAPE = re.compile(rf"{_PROPERTY}|\\.", re.DOTALL)
_CATEGORY = re.compile("L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfson]?")
_TOKEN = re.compile(
    r"""(?P<flags>    \(\? [aimsu]+ \) )
      | (?P<open>     \( (?: \?P<[^>]*> | \? (?P<scoped> [aimsu]* (?:-[ims]+)? ) : | (?!\?) ) )
      | (?P<close>    \) )
      | (?P<bar>      \| )
      | (?P<repeat>   (?P<count> [*+?] | \{ (?: [0-9]+ | [0-9]*,[0-9]* ) \} ) (?!\+) \?? )
      | (?P<start>    \^ | \\A )
      | (?P<end>      \$ | \\[Zz] )
      | (?P<class>    \[ \^?+ \]?+ (?: \\. | [^\]\\] )* \]
                    | \\ (?: [pPN]\{[^}]*\} | x.. | u.{4} | U.{8} | 0[0-7]{0,2} | [0-7]{3} ) )
      | (?P<refused>  \(\?.{1,2} | \\[bB1-9] | [*+?]\+ | \{ (?: [0-9]+ | [0-9]*,[0-9]* ) \}\+ )
      | (?P<single>   \\?. )""",
    re.VERBOSE | re.DOTALL,
)
_NONCHARACTER = 0x10FFFF
_SHORTHANDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class CharacterClass(NamedTuple):
    """An expression that matches one character."""

    source: str

    def holds(self, char: str) -> bool:
        def settled(escape: re.Match[str]) -> str:
            """`re` lacks \\p{...}, so that becomes this very character, or one that is never read."""
            if escape["sense"] is None:
                return escape[0]
            inside = unicodedata.category(char).startswith(escape["category"]) == (escape["sense"] == "p")
            return rf"\U{ord(char) if inside else _NONCHARACTER:08x}"

        return bool(re.fullmatch(_PROPERTY_OR_ESCAPE.sub(settled, self.source), char))


class Anchor(NamedTuple):
    at_start: bool


class Choice(NamedTuple):
    branches: list[list["Tree"]]
    """Each is a sequence."""


class Repeat(NamedTuple):
    body: "Tree"
    least: int
    most: int | None


Tree: TypeAlias = CharacterClass | Anchor | Choice | Repeat


def parse(pattern: str) -> Choice:
    _check(pattern)
    flags = ""
    groups = [Choice([[]])]
    scopes: list[str] = []
    for token in _TOKEN.finditer(pattern):
        sequence = groups[-1].branches[-1]
        match token.lastgroup:
            case "flags":
                flags += token[0]
            case "open":
                if len(groups) > DEEPEST:
                    raise UsageError(f"the pattern has groups nested over {DEEPEST} deep")
                sequence.append(group := Choice([[]]))
                groups.append(group)
                scopes.append(f"(?{token['scoped'] or ''}:")
            case "close":
                del groups[-1], scopes[-1]
            case "bar":
                groups[-1].branches.append([])
            case "repeat":
                sequence.append(Repeat(sequence.pop(), *_bounds(token["count"])))
            case "start" | "end":
                sequence.append(Anchor(token.lastgroup == "start"))
            case "class" | "single":
                sequence.append(CharacterClass(flags + "".join(scopes) + token[0] + ")" * len(scopes)))
            case _:
                raise UsageError(
                    f"the pattern cannot use '{token[0]}' (at position {token.start()}): a search cannot follow "
                    "look-arounds, word boundaries, back-references or possessive repeats, and takes no comments"
                )
    return groups[0]


def _check(pattern: str) -> None:
    def as_shorthand(escape: re.Match[str]) -> str:
        if escape["sense"] and not _CATEGORY.fullmatch(escape["category"]):
            raise UsageError(f"the pattern has '{escape[0]}', which is not a Unicode category such as \\p{{Lu}}")
        return r"\w" if escape["sense"] else escape[0]

    if posix := re.search(r"\[:[a-z]{4,6}:\]", pattern):
        raise UsageError(f"the pattern has the POSIX class {posix[0]}: write \\d, \\p{{L}} or a range such as [A-Z]")
    if not pattern:
        raise UsageError("the pattern is empty")
    if len(pattern) > LONGEST:
        raise UsageError(f"the pattern is over {LONGEST:,} characters long; give a long list as a lexicon")
    try:
        re.compile(_PROPERTY_OR_ESCAPE.sub(as_shorthand, pattern))
    except (re.error, OverflowError, RecursionError, ValueError) as cause:
        raise UsageError(f"the pattern is not a valid regular expression: {cause}") from cause


def _bounds(count: str) -> tuple[int, int | None]:
    if count in _SHORTHANDS:
        return _SHORTHANDS[count]
    least, comma, most = count.strip("{}").partition(",")
    return int(least or 0), int(most) if most else None if comma else int(least)
