"""Training on labelled images, and scoring against them."""
