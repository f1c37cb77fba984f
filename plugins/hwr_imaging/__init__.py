"""The imaging plugin."""

HWR_API = 1
