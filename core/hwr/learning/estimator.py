"""A glyph profile as a scikit-learn classifier of images."""

import os
import unicodedata
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from hwr.datasets import Sample
from hwr.inputs.images import Source, load_image
from hwr.learning.training import train
from hwr.loading import load
from hwr.steps.kinds import Training
from hwr.steps.profiles import Profile, load_profile


class ProfileClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`X` holds one image for each glyph, in any form that `Recognizer.read` takes. `settings` are as in `hwr.load`."""

    def __init__(
        self, profile: str | os.PathLike[str] | Profile, settings: dict[str, Any] | None = None, random_state: int = 0
    ) -> None:
        self.profile = profile
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Sequence[Source], y: ArrayLike) -> Self:
        check_consistent_length(X, y)
        self.classes_, numbers = np.unique(np.asarray(y), return_inverse=True)
        profile = self.profile if isinstance(self.profile, Profile) else load_profile(self.profile)
        samples = [Sample(image, str(self.classes_[number])) for image, number in zip(X, numbers, strict=True)]
        self.model_ = train(profile.changed(self.settings or {}), samples, Training(seed=self.random_state))
        self.recognizer_ = load(model=self.model_, level="glyph", settings={"min_confidence": 0})
        return self

    def predict(self, X: Sequence[Source]) -> NDArray[Any]:
        """A blank image gets the first class, since scikit-learn has no way to give none."""
        check_is_fitted(self)
        number_of = {unicodedata.normalize("NFC", str(label)): number for number, label in enumerate(self.classes_)}
        readings = self.recognizer_.read_regions([load_image(image) for image in X])
        labels: NDArray[Any] = self.classes_[[number_of.get(lines[0].text, 0) if lines else 0 for lines in readings]]
        return labels


def as_estimator(profile: str | os.PathLike[str] | Profile) -> ProfileClassifier:
    """An untrained estimator, for `cross_val_score`, `GridSearchCV` and the like."""
    return ProfileClassifier(profile)
