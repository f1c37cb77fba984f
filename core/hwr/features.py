"""What extract steps give and take. A batch holds one item for each region, in order."""

from typing import Literal, NamedTuple, TypeAlias

from hwr.arrays import Floats

Kind: TypeAlias = Literal["regions", "vectors", "strips", "parts"]
"""A batch is a list of `Region`, a float32 matrix with a row each, a list of `Strip` or a list of `Parts`."""

Parts: TypeAlias = dict[str, Floats]
"""Named pieces of one glyph, such as its body and its marks."""


class Strip(NamedTuple):
    """A line at a fixed height. Column `x` shows what is at `left + x * scale` in its region."""

    image: Floats
    """float32. It has no columns where the region has no ink."""
    left: float
    scale: float
