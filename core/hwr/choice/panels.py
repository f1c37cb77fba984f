"""Several recognizers that act as one reader."""

from collections.abc import Mapping
from typing import Self

from hwr.reading.recognizer import ImageReader, Lexicon, Recognizer, entries_of
from hwr.results import Level


class Panel(ImageReader):
    def __init__(self, recognizers: Mapping[str, Recognizer]) -> None:
        self.recognizers = dict(recognizers)
        """By the names of their profiles."""
        self.word_ends = "".join(dict.fromkeys("".join(each.word_ends for each in recognizers.values())))
        self.files = tuple(file for each in recognizers.values() for file in each.files)

    @property
    def fingerprint(self) -> str:
        return " ".join([type(self).__name__, *(name + each.fingerprint for name, each in self.recognizers.items())])

    def constrained(
        self,
        *,
        level: Level = "auto",
        allow: str | None = None,
        pattern: str | None = None,
        lexicon: Lexicon | None = None,
    ) -> Self:
        entries = entries_of(lexicon)
        return type(self)(
            {
                name: each.constrained(level=level, allow=allow, pattern=pattern, lexicon=entries)
                for name, each in self.recognizers.items()
            }
        )

    def portable(self) -> Self:
        return type(self)({name: each.portable() for name, each in self.recognizers.items()})
