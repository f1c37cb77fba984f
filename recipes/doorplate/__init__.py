"""The model of the `doorplate` profile."""
