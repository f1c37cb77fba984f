"""Steps for separate characters of any script: cutting a line into them, normalising them and describing them."""
