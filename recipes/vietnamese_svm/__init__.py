"""The model of `vietnamese-svm`."""
