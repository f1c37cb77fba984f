"""From `--form` and `--profile` to a reader."""

from pathlib import Path

from msgspec import structs

from hwr.forms.form import Slot, load_form
from hwr.forms.reader import FormReader
from hwr.reading.recognizer import Recognizer


def open_form(path: str, recognizer: Recognizer | None) -> FormReader:
    """`recognizer` reads the fields that name no profile, and those that name the one its model was taught from."""
    form = load_form(path)
    origin = recognizer and recognizer.model and recognizer.model.card.get("taught_from")

    def handed_over(slot: Slot) -> Slot:
        is_taught = slot.rules.profile and Path(slot.rules.profile).stem.lower() == str(origin).lower()
        return structs.replace(slot, rules=structs.replace(slot.rules, profile=None)) if origin and is_taught else slot

    return FormReader(structs.replace(form, slots=tuple(map(handed_over, form.slots))), recognizer)
