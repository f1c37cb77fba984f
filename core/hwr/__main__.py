"""The `hwr` program."""

import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Imports make many objects and no garbage. Searching them, on the way and again at exit, is a sixth of a short run.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from hwr import cli

    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
