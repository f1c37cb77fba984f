"""The topics plugin."""

HWR_API = 1
