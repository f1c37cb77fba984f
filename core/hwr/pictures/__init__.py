"""Pixels as such: arrays, regions that know their place in the source, light and drawn type."""
