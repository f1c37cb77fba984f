"""What plugins may offer, and how the core finds it."""
