"""What a run tells of itself on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest

from hwr.batch.reading import Item
from hwr.errors import HwrError
from hwr.results import Page

_WORST = 3
_TELLING, _MOST_DOUBTS = 20, 0.5
"""From so many words on, a larger share in doubt means that the reader does not know this kind of writing."""
_UNSUITED = (
    "Most words are in doubt, so this material suits the profile badly. Check the profile and the sharpness of the "
    "scans, or teach the reader a few typed pages with `hwr train --from`."
)


class Tally:
    """Counts pages as they pass, and names those that failed."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.exit_code = 0
        self._worst: list[tuple[float, str]] = []
        self._chosen = ""

    def watch(self, items: Iterable[Item], progress: Callable[[Item], None]) -> Iterator[Item]:
        for item in items:
            if isinstance(item.result, Page):
                self.counts.update(read=1, recalled=int(item.recalled))
                self._count_doubts(item.result.doubts, item.scan.name if item.scan else item.result.source)
                if item.scan and item.result.profile not in ("", self._chosen):  # named again only when it changes
                    self._chosen = item.result.profile
                    print(f"{item.scan.name}: read with the profile {self._chosen}", file=sys.stderr)
            elif item.result:
                self.fail(item.result)
            progress(item)
            yield item

    def fail(self, failure: HwrError) -> None:
        print(f"hwr: {failure}", file=sys.stderr)
        self.counts["failed"] += 1
        self.exit_code = self.exit_code or failure.exit_code

    def summary(self) -> list[str]:
        worst = ", ".join(f"{name} ({share:.0%})" for share, name in self._worst)
        return [str(self), *[f"Most in doubt: {worst}"] * (bool(worst) and self.counts["read"] > 1), *self.advice()]

    def advice(self) -> list[str]:
        words, doubts = self.counts["words"], self.counts["doubts"]
        return [_UNSUITED] if words >= _TELLING and doubts > _MOST_DOUBTS * words else []

    def _count_doubts(self, doubts: list[bool], name: str) -> None:
        self.counts.update(words=len(doubts), doubts=sum(doubts))
        if any(doubts):
            self._worst = nlargest(_WORST, [*self._worst, (sum(doubts) / len(doubts), name)])

    def __str__(self) -> str:
        read, failed, recalled, words = (self.counts[name] for name in ("read", "failed", "recalled", "words"))
        resumed = f" ({recalled} of them by an earlier run)" if recalled else ""
        doubts = f", {self.counts['doubts'] / words:.0%} of the words in doubt" if words else ""
        return f"{read} page{'s' * (read != 1)} read{resumed}, {failed} failed{doubts}"
