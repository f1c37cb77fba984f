"""The parts of page analysis, in the order that `hwr_imaging.lines` uses them."""
