"""What the steps and the scikit-learn transformer both do with a learnt subspace."""

import numpy as np

import hwr


def project(samples: hwr.Floats, mean: hwr.Floats, components: hwr.Floats) -> hwr.Floats:
    """Centred samples along each row of `components`."""
    return np.asarray((samples - mean) @ components.T)
