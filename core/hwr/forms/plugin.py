"""The entry point that offers `--form`."""

import hwr

HWR_API = 1

FORM = hwr.ReaderOption("hwr.forms.reader:open_form", "FILE.toml", "Read the fields of this form.")


@hwr.hookimpl
def readers() -> hwr.Offers:
    return {"form": "hwr.forms.plugin:FORM"}
