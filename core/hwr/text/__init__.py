"""Text as such: symbols, their direction, numbers, and what users type."""
