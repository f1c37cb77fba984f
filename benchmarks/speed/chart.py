"""The speed ratios as a bar chart."""

from collections.abc import Mapping
from pathlib import Path


def draw(ratios: Mapping[str, float], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.3 * len(ratios) + 1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([name.replace("`", "") for name in ratios], list(ratios.values()), color="#2b6cb0")
    axes.bar_label(bars, fmt="%.1f×", padding=3)
    axes.axvline(1, color="#c53030")
    axes.set(xlabel="hwr's speed, where the faster of Tesseract and RapidOCR is 1", ylim=(len(ratios) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
