"""What a fitted reducer does to a sample. The steps and the scikit-learn transformers both call this."""

from typing import Any

import numpy as np

import hwr


def project(samples: Any, components: hwr.Floats) -> hwr.Floats:
    """Sparse or dense rows along each row of `components`. Nothing is centred, so sparse rows stay sparse."""
    return np.asarray(samples @ components.T)
