"""The model of the `tibetan` profile."""
