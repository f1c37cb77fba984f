"""Simulated photos of pages and of their lines, with the truth about each, for nets to learn from."""
