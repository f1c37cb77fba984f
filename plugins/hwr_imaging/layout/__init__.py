"""The parts of the page analysis behind `hwr_imaging.lines`. A size is the height of a typical letter."""
