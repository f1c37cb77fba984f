"""What hands, pens, paper and cameras do to a batch of rows. It runs on the device, and differs from row to row."""

import torch
from torch import Tensor
from torch.nn import functional


def augment(rows: Tensor, is_ink: bool, bending: float = 1.0) -> Tensor:
    """`rows` are (N, 1, 48, W): ink from 0 to 1, or photographs from -1 to 1."""
    rows = _blurred(_warped(rows, force=bending * (2.4 if is_ink else 1.2)))
    rows = _on_paper(_with_neighbours(_other_pen(rows))) if is_ink else _either_polarity(rows)
    grain = torch.randn_like(rows) * _amount(rows, 0.07, chance=0.5)
    rows = rows + (grain if is_ink else grain * (rows != 0))
    return _with_gaps(rows).clamp(0 if is_ink else -1, 1)


def two_views(rows: Tensor, is_ink: bool) -> Tensor:
    """The rows worn in one way, then all again in another, with more hidden. Their frames still line up."""
    rows = _warped(rows, force=2.0 if is_ink else 1.0).repeat(2, 1, 1, 1)
    return _with_patches_hidden(augment(rows, is_ink, bending=0.5))


def augment_lightly(rows: Tensor) -> Tensor:
    """For ink that was cut from a page, real or simulated, and has had its share of wear."""
    return _with_gaps(_warped(rows, force=1.6))


def augment_glyphs(squares: Tensor) -> Tensor:
    """Lone characters, (N, 1, 48, 48), each a little turned, slanted, bent and in another pen."""
    spread = squares.new_tensor([[0.09, 0.16, 0.05], [0.1, 0.06, 0.05]])
    maps = torch.eye(2, 3, device=squares.device) + spread * torch.randn_like(spread.expand(len(squares), 2, 3))
    grid = functional.affine_grid(maps, list(squares.shape), align_corners=False)
    bends = torch.cat([_field(squares, 5, 14), _field(squares, 5, 14)], dim=1) * _uniform(squares, 0, 0.16)
    squares = functional.grid_sample(squares, grid + bends.permute(0, 2, 3, 1), align_corners=False)
    return (_blurred(squares) + 1e-6) ** _uniform(squares, 0.6, 1.6) * _uniform(squares, 0.75, 1.3).clamp(max=1)


def _uniform(rows: Tensor, low: float = 0.0, high: float = 1.0) -> Tensor:
    """A random number for each row."""
    return rows.new_empty(len(rows), 1, 1, 1).uniform_(low, high)


def _sometimes(rows: Tensor, chance: float) -> Tensor:
    return _uniform(rows) < chance


def _amount(rows: Tensor, most: float, chance: float) -> Tensor:
    return _uniform(rows, 0, most) * _sometimes(rows, chance)


def _field(rows: Tensor, knots_down: int, columns_apart: int) -> Tensor:
    """Smooth noise from -1 to 1."""
    knots = rows.new_empty(len(rows), 1, knots_down, rows.shape[3] // columns_apart + 2).uniform_(-1, 1)
    return functional.interpolate(knots, rows.shape[2:], mode="bilinear")


def _coordinates(rows: Tensor) -> tuple[Tensor, Tensor]:
    ys, xs = (torch.arange(size, device=rows.device, dtype=rows.dtype) for size in rows.shape[2:])
    return ys[:, None], xs


def _warped(rows: Tensor, force: float) -> Tensor:
    """Bends strokes and letters by up to a few times `force` pixels."""
    height, width = rows.shape[2:]
    ys, xs = _coordinates(rows)
    strength = _uniform(rows, 0, force)
    xs = xs + 0.5 + strength * (_field(rows, 5, 10) + 1.5 * _field(rows, 2, 30))
    ys = ys + 0.5 + strength * (0.7 * _field(rows, 5, 10) + 0.8 * _field(rows, 2, 50))
    grid = torch.stack([xs[:, 0] * (2 / width) - 1, ys[:, 0] * (2 / height) - 1], dim=-1)
    return functional.grid_sample(rows, grid, align_corners=False)


def _blurred(rows: Tensor) -> Tensor:
    """Poor focus, or writing that was scanned at half the height."""
    halved = functional.interpolate(rows, scale_factor=0.5, mode="bilinear")
    coarse = functional.interpolate(halved, rows.shape[2:], mode="bilinear")
    return torch.lerp(rows, coarse, _amount(rows, 1.3, chance=0.45).clamp(max=1))


def _either_polarity(rows: Tensor) -> Tensor:
    return torch.where(_sometimes(rows, 0.5), -rows, rows)


def _other_pen(rows: Tensor) -> Tensor:
    """Uneven pressure, paler or darker edges, and scans in pure black and white."""
    rows = rows * (1 - _amount(rows, 0.28, chance=0.4) * (1 + _field(rows, 12, 4)))
    rows = rows.clamp(min=1e-6) ** _uniform(rows, 0.65, 1.45)
    darkest_near = functional.max_pool2d(functional.max_pool2d(rows, 2), 3, 1, 1)
    threshold = 0.06 + _uniform(rows, 0.2, 0.45) * functional.interpolate(darkest_near, rows.shape[2:])
    return torch.where(_sometimes(rows, 0.12), rows > threshold, rows)


def _with_neighbours(rows: Tensor) -> Tensor:
    """The tails of the line above and the heads of the line below, taken from other rows."""
    tails, heads = 13, 11
    above = rows[:, :, -tails:].roll(1, 0) * _sometimes(rows, 0.1)
    below = rows[:, :, :heads].roll(2, 0) * _sometimes(rows, 0.1)
    between = torch.zeros_like(rows[:, :, tails:-heads])
    return torch.maximum(rows, torch.cat([above, between, below], dim=2))


def _on_paper(rows: Tensor) -> Tensor:
    """A solid or dotted rule, squared paper, and stains."""
    height, width = rows.shape[2:]
    ys, xs = _coordinates(rows)
    rule = height * _uniform(rows, 0.5, 0.95) + (xs / width - 0.5) * _uniform(rows, -6, 6)
    dashes = (xs % _uniform(rows, 3, 8) < 2.2) | _sometimes(rows, 0.5)
    rows = torch.maximum(rows, (1 - (ys - rule).abs()) * (dashes * _amount(rows, 1, chance=0.25)))

    pitch, darkness = _uniform(rows, 8, 38), _amount(rows, 0.45, chance=0.1)
    level, upright = (ys + _uniform(rows, 0, 9)) % pitch < 1, xs % (1.25 * pitch) < 1
    rows = torch.maximum(rows, torch.maximum(level * darkness, upright * darkness))
    return rows + _amount(rows, 0.12, chance=0.3) * (1 + _field(rows, 16, 3))


def _with_gaps(rows: Tensor) -> Tensor:
    """Hides a few narrow bands, so that the net learns to use what lies around them."""
    bands = torch.rand(len(rows), 1, 1, rows.shape[3] // 3, device=rows.device) > _uniform(rows, 0, 0.02)
    return rows * functional.interpolate(bands.to(rows.dtype), (1, rows.shape[3]))


def _with_patches_hidden(rows: Tensor) -> Tensor:
    """Each patch is a third of the height and about half a letter wide."""
    patches = torch.rand(len(rows), 1, 3, rows.shape[3] // 8, device=rows.device) > _amount(rows, 0.08, chance=0.6)
    return rows * functional.interpolate(patches.to(rows.dtype), rows.shape[2:])
