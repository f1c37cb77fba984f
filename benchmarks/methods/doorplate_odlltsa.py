"""doorplate-odlltsa: ODLLTSA against PCA on scene characters, and the shipped model on whole photos."""

from pathlib import Path

import hwr

PROFILE = "doorplate-odlltsa"
DIMENSIONS = (10, 20, 35)


def report(sets: Path) -> str:
    train, test, signs = (
        hwr.read_dataset(sets / "doorplate" / name) for name in ("chars74k-train", "chars74k-test", "signs-test")
    )

    def trained_with(step: str, dimensions: int) -> float:
        profile = hwr.load_profile(PROFILE).changed({"extract.1": {"use": step, "dimensions": dimensions}})
        return hwr.evaluate(hwr.load(model=hwr.train(profile, train), level="glyph"), test).exact

    rows = "".join(
        f"| {size} | {trained_with('doorplate.odlltsa', size):.1%} | {trained_with('doorplate.pca', size):.1%} |\n"
        for size in DIMENSIONS
    )
    characters = hwr.evaluate(hwr.load(PROFILE, level="glyph"), test)
    photos = hwr.evaluate(hwr.load(PROFILE), signs, hwr.Scoring(first_line=True))
    return f"""\
| dimensions | ODLLTSA | PCA |
|---|---|---|
{rows}
| the shipped model | right |
|---|---|
| Chars74K, {len(test):,} characters of 36 classes | {characters.exact:.1%} |
| photos of building signs, first line | {round(photos.exact * len(signs))} of {len(signs)} |"""
