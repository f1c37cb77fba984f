"""A progress bar on standard error, where that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_REFRESH_SECONDS = 0.1


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[str, float], None]]:
    """Gives a function to call with what is being done, and the share of it that is done."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda doing, share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # No thread refreshes it, since worker processes may be forked while it shows.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        shown = 0.0

        def show(doing: str, share: float) -> None:
            nonlocal shown
            if time.monotonic() - shown > _REFRESH_SECONDS:
                shown = time.monotonic()
                bar.update(task, description=escape(doing), completed=share, refresh=True)

        yield show
