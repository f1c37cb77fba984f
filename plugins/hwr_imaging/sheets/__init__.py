"""Collection sheets: print them, have them filled in, and cut them into a dataset. See docs/sheets.md."""
