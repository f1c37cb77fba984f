"""The `hwr` program: the command, less two costs of Python's own that make up a fifth of a short run."""

import atexit
import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)  # imports make many objects, and no garbage
    status: object = None

    @atexit.register  # first, so that it runs after every other exit handler
    def leave_without_unloading() -> None:
        if isinstance(status, int):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)

    from hwr import cli

    try:
        cli.main()
    except SystemExit as ending:
        status = ending.code
        raise


if __name__ == "__main__":
    main()
