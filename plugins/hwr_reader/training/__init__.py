"""Trains line readers. Everything here needs the `train` extra."""
