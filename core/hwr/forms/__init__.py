"""Reads filled copies of a known form. docs/forms.md describes the form's TOML file."""

from hwr.forms.form import Form, load_form
from hwr.forms.reader import FormReader
from hwr.forms.values import filled

__all__ = ["Form", "FormReader", "filled", "load_form"]
