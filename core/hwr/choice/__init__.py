"""Reading with several profiles: which of them suits a page, or a line."""
