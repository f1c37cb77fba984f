"""Finds the lines of a page with a net, puts them in reading order, and cuts them out."""
