"""GIST and the random oblique forest, as steps."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Annotated

from msgspec import Meta

import hwr
from hwr_digits.gabor import gist
from hwr_digits.voting import Forest
from hwr_imaging.glyphs.features import stack_ink
from hwr_imaging.glyphs.normalising import Normalise


class Gist(hwr.Extractor):
    """The energy of 20 Gabor filters in each cell of a square `grid`: 320 values by default.

    The glyph is first centred and scaled by its moments in a square of `size` pixels, and with `deslant` set upright.
    """

    size: Annotated[int, Meta(ge=16, le=128)] = 32
    grid: Annotated[int, Meta(ge=1, le=8)] = 4
    deslant: bool = True

    def extract(self, batch: Sequence[hwr.Region]) -> hwr.Floats:
        squares = Normalise(size=self.size, margin=self.size // 16, deslant=self.deslant).extract(batch)
        return gist(stack_ink(squares), self.grid)


class Rodt(hwr.GlyphClassifier):
    """A forest of random oblique decision trees. Confidence is the share of the `trees` that agree.

    Each node splits by LDA on a random choice of `features`; `ridge` steadies LDA where few samples are left.
    """

    trees: Annotated[int, Meta(ge=1, le=10_000)] = 40
    features: Annotated[int, Meta(ge=1)] = 160
    ridge: Annotated[float, Meta(gt=0)] = 3.0

    def fit(self, inputs: hwr.Floats, labels: Sequence[str], training: hwr.Training) -> None:
        from hwr_digits.forest import ObliqueForestClassifier

        estimator = ObliqueForestClassifier(
            self.trees, max_features=self.features, ridge=self.ridge, random_state=training.seed, n_jobs=training.jobs
        ).fit(inputs, labels, progress=partial(training.progress, "Growing trees"))
        self.state = estimator.state_ | {"classes": hwr.pack_texts(estimator.classes_.tolist())}

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.state, len(self.classes))

    def probabilities(self, batch: hwr.Floats) -> hwr.Floats:
        return self.forest.votes(batch)
