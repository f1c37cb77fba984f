"""The model of `tibetan-hknn`."""
