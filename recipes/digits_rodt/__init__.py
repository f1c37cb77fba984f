"""The model of `digits-rodt`."""
