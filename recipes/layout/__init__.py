"""The nets of `imaging.lines`."""
