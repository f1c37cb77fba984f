"""hwr's speed beside its peers, and how it scales."""
