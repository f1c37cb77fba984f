"""The model of the `digits` profile."""
