"""The model of the `vietnamese` profile."""
