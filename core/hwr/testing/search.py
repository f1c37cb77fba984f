"""Looks for the smallest images on which a rule is broken."""

from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis.strategies import SearchStrategy

from hwr.pictures.arrays import Grey


class CheckFailed(AssertionError):
    def __init__(self, message: str, images: Sequence[Grey] = ()) -> None:
        super().__init__(message)
        self.images = images
        """The smallest input found that shows the fault."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise CheckFailed(complaint)


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, CheckFailed) else f"{type(error).__name__}: {error}"


def search(
    rule: Callable[[list[Grey]], Any], inputs: SearchStrategy[list[Grey]], examples: int, known: Sequence[Grey] = ()
) -> None:
    """Try `rule` on drawn inputs, the same ones each time, and then on the `known` images. Any exception fails it."""
    failures: list[tuple[list[Grey], Exception]] = []

    def attempt(images: list[Grey]) -> None:
        try:
            rule([image.copy() for image in images])
        except Exception as error:
            failures.append((images, error))
            raise

    quietly = settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    try:
        quietly(given(inputs)(attempt))()
        if known:
            attempt(list(known))
    except Exception:
        if not failures:
            raise
    if failures:
        images, error = failures[-1]  # Hypothesis ends by replaying the smallest
        sizes = ", ".join(f"{image.shape[1]}×{image.shape[0]}" for image in images)
        raise CheckFailed(f"{describe(error)} (on {sizes} pixels)", images) from error
