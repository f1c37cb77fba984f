"""From files and folders to the pixels of each page."""
