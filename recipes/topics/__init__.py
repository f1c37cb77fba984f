"""The model of `hwr topics`."""
