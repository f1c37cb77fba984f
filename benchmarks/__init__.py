"""The commands behind every figure in the docs."""

from collections.abc import Sequence


def print_row(cells: Sequence[object], is_header: bool = False) -> None:
    """A row of a Markdown table."""
    if is_header:
        print()
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if is_header:
        print("|---" * len(cells) + "|")
