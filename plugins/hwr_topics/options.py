"""The choices that make a topic model. The command line imports this, so it stays light."""

from typing import Literal, TypeAlias

from msgspec import Struct

Terms: TypeAlias = Literal["syllables", "words"]
Weight: TypeAlias = Literal["boolean", "tf", "idf", "tfidf"]
Reducer: TypeAlias = Literal["none", "lsi", "centroid", "orthogonal-centroid", "lda-gsvd"]
Classifier: TypeAlias = Literal["svm", "svm-poly", "svm-rbf", "bayes", "centroid", "knn"]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    terms: Terms = "words"
    vocabulary: int = 200_000
    """The most terms to keep."""
    weight: Weight = "tfidf"
    reducer: Reducer = "none"
    dimensions: int = 300
    """How many LSI keeps. The other reducers keep one for each topic, and LDA/GSVD one fewer."""
    classifier: Classifier = "svm"
    seed: int = 0
