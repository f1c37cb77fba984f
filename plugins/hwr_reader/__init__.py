"""The reader plugin."""

HWR_API = 1
