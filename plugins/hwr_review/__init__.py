"""The review plugin."""

HWR_API = 1
