"""The model of `doorplate-odlltsa`."""
