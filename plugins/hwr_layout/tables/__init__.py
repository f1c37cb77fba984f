"""From the rules and lines that the finder marks to the cells of tables."""
