"""The way that writing lies in a picture. Points are complex numbers, x + iy, so that a turn is a product."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Points = TypeVar("_Points", bound="complex | NDArray[Any]")


class Frame(NamedTuple):
    """The directions in the picture in which writing runs and lines follow each other. Both have length 1."""

    across: complex = 1
    down: complex = 1j

    @classmethod
    def along(cls, across: complex) -> Self:
        return cls(across, 1j * across)

    def flipped(self, flips: int) -> Self:
        """1 reverses `down`, 2 reverses `across`, and 3, which is a half turn, both."""
        return type(self)(-self.across if flips & 2 else self.across, -self.down if flips & 1 else self.down)

    def crossing(self) -> Self:
        """That of a line which runs down this one's page."""
        return type(self)(self.down, -self.across)

    def own(self, points: _Points) -> _Points:
        """Points of the picture, as x across and y down this frame."""
        return cast(_Points, (points / self.across).real + 1j * (points / self.down).real)

    def in_picture(self, points: _Points) -> _Points:
        return cast(_Points, points.real * self.across + points.imag * self.down)
