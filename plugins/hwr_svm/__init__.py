"""The svm plugin."""

HWR_API = 1
