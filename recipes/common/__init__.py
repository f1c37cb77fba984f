"""What the recipes share: the packed sets, pens, fonts and ways to vary a line."""
