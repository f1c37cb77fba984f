import shutil
from pathlib import Path

import pytest

from hwr.forms import FormReader, load_form

EXAMPLE = Path(__file__).parents[2] / "examples" / "form"


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def reader():
    return FormReader(load_form(EXAMPLE / "form.toml"))


@pytest.fixture
def form_file(tmp_path):
    """Writes a form that has the example's front for its blank."""

    def form_file(fields, head='version = 1\nblank = "front.png"\nprofile = "vietnamese"\n'):
        shutil.copy(EXAMPLE / "front.png", tmp_path)
        (tmp_path / "form.toml").write_text(f"{head}\nfields = [{fields}]", encoding="utf-8")
        return tmp_path / "form.toml"

    return form_file
