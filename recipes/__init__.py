"""How each shipped model is trained. See docs/models.md."""
