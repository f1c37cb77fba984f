"""GIST: the energy of a bank of Gabor filters, averaged on a grid."""

from functools import cache

import numpy as np

import hwr

BANK = ((8, 5.0), (8, 8.0), (4, 14.0))
"""For each scale, the number of orientations and the wavelength in pixels of a 32-pixel glyph."""
ENVELOPE = 0.5
"""The Gaussian's deviation, in wavelengths."""
SAMPLES_PER_CELL = 3
"""Energy varies slowly, so a filter is applied at this many places along each side of a cell, not at every pixel."""
BATCH = 64
"""Images whose responses fit in the processor's cache together."""


def gist(images: hwr.Floats, grid: int = 4) -> hwr.Floats:
    """For each square image, the root of the mean energy of 20 filters in `grid` × `grid` cells."""
    size = images.shape[-1]
    down, across = _filters(size, grid * SAMPLES_PER_CELL)
    cell_means = np.kron(np.eye(grid), np.ones(SAMPLES_PER_CELL) / SAMPLES_PER_CELL)
    pool = np.kron(cell_means, cell_means).astype(np.float32)
    rows = []
    for start in range(0, len(images), BATCH):
        batch = images[start : start + BATCH]
        # A Gabor filter with a round envelope is separable: two matrix products stand in for a convolution.
        by_column = np.ascontiguousarray(batch.transpose(1, 0, 2), np.complex64).reshape(size, -1)
        half_done = (down.reshape(-1, size) @ by_column).reshape(len(down), -1, size)
        energy = np.abs(half_done @ across.transpose(0, 2, 1)).reshape(len(down), down.shape[1], len(batch), -1)
        pooled = energy.transpose(2, 0, 1, 3).reshape(-1, pool.shape[1]) @ pool.T
        rows.append(np.sqrt(pooled).reshape(len(batch), -1))
    return np.concatenate(rows)


@cache
def _filters(size: int, samples: int) -> tuple[hwr.Floats, hwr.Floats]:
    """The vertical and the horizontal factor of each filter at each place: filters × samples × size, complex."""
    angles = np.concatenate([np.arange(count) * np.pi / count for count, _ in BANK])[:, None, None]
    wavelengths = np.concatenate([np.full(count, length * size / 32) for count, length in BANK])[:, None, None]
    offsets = (np.arange(size) + 0.5) - (np.arange(samples)[:, None] + 0.5) * size / samples
    deviation = ENVELOPE * wavelengths
    envelope = np.exp(-0.5 * (offsets / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
    phase = 2j * np.pi * offsets / wavelengths
    down, across = envelope * np.exp(phase * np.sin(angles)), envelope * np.exp(phase * np.cos(angles))
    return down.astype(np.complex64), across.astype(np.complex64)
