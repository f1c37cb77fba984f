"""Reads scans and photos of one form."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
from msgspec import structs

from hwr.errors import InputError, ProfileError, UsageError
from hwr.forms.answers import Answer, TextReader, read_tick
from hwr.forms.form import Form, Slot, load_form
from hwr.forms.scaling import FULL_SIZE
from hwr.forms.sides import Side, Written, recognise
from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan
from hwr.loading import load
from hwr.reading.recognizer import Recognizer
from hwr.reading.values import filled
from hwr.results import Field, Page
from hwr.steps.profiles import Profile

Recognizers: TypeAlias = Mapping[str | None, Recognizer]
"""By the profile that a field names; None is for the fields that name none."""


class FormReader(Reader):
    """It can be shared between threads, and pickles with all that it needs: blanks, lexicons and models."""

    usual_format = "csv"

    def __init__(
        self, form: Form, default_profile: str | os.PathLike[str] | Profile | Recognizer | None = None
    ) -> None:
        recognizers: dict[str | None, Recognizer] = {}
        for slot in _written_slots(form):
            if (name := slot.rules.profile) in recognizers:
                continue
            profile = name or default_profile
            if profile is None:
                raise UsageError(
                    f"{form.origin}: '{slot.column.name}' has no profile; name one there or give --profile"
                )
            recognizers[name] = profile if isinstance(profile, Recognizer) else load(profile)
        self.__setstate__((form, recognizers))

    def __getstate__(self) -> tuple[Form, Recognizers]:
        return self.form, {name: recognizer.portable() for name, recognizer in self._recognizers.items()}

    def __setstate__(self, state: tuple[Form, Recognizers]) -> None:
        self.form, self._recognizers = state
        self._sides = [Side(self.form, number + 1) for number in range(len(self.form.blanks))]
        self._readers = {slot.column: self._reader(slot) for slot in _written_slots(self.form) if slot.row <= 1}
        recognizers = self._recognizers.values()
        self.language = next((each.language for each in recognizers if each.language != "und"), "und")
        self.files = (*self.form.files, *(file for each in recognizers for file in each.files))
        self.columns, self.sheet_name = self.form.columns, Path(self.form.origin).stem
        self.profiles = {slot.column.name: slot.rules.profile for slot in self.form.slots}

    @property
    def fingerprint(self) -> str:
        """Changes whenever a blank, a field, a lexicon, a profile or a model does."""
        blanks = [(blank.shape, hashlib.sha256(blank.tobytes()).digest()) for blank in self.form.blanks]
        settings: list[Any] = [blanks, self.form.slots, [each.fingerprint for each in self._recognizers.values()]]
        return hashlib.sha256(msgspec.json.encode(settings)).hexdigest()

    def read(self, scan: Scan) -> Page:
        """One side of one copy. Raises InputError for a page that is not this form."""
        whole = scan.region(FULL_SIZE * 3 // 4, square=True)
        try:
            side, aligned, likeness = recognise(whole, self._sides)
        except InputError as cause:
            raise InputError(f"{scan.name}: {cause}") from None
        picture = whole.box
        answers = [(written, self._answer(written)) for written in side.written(aligned, likeness, picture)]
        used_rows = {_table_row(written.slot) for written, _ in answers if any(written.parts) or written.problem}
        answers = [entry for entry in answers if not entry[0].slot.row or _table_row(entry[0].slot) in used_rows]
        fields = tuple(_field(written, answer) for written, answer in answers)
        lines = tuple(
            structs.replace(line, block=block, cell=None)
            for block, (_, answer) in enumerate(answers)
            for line in answer.lines
        )
        return Page(scan.source, scan.page, picture.width, picture.height, lines, aligned.turn, side.number, fields)

    def _answer(self, written: Written) -> Answer:
        column = written.slot.column
        return read_tick(written) if column.type == "tick" else self._readers[column].read(written)

    def _reader(self, slot: Slot) -> TextReader:
        try:
            return TextReader(slot.column, slot.rules, self._recognizers[slot.rules.profile], len(slot.parts) > 1)
        except (ProfileError, UsageError) as cause:
            raise ProfileError(f"{self.form.origin}: fields.{slot.column.name}: {cause}") from cause


def open_form(path: str, recognizer: Recognizer | None) -> FormReader:
    """`recognizer` reads the fields that name no profile, and those that name the one its model was taught from."""
    form = load_form(path)
    origin = recognizer and recognizer.model and recognizer.model.card.get("taught_from")

    def handed_over(slot: Slot) -> Slot:
        is_taught = slot.rules.profile and Path(slot.rules.profile).stem.lower() == str(origin).lower()
        return structs.replace(slot, rules=structs.replace(slot.rules, profile=None)) if origin and is_taught else slot

    return FormReader(structs.replace(form, slots=tuple(map(handed_over, form.slots))), recognizer)


def _written_slots(form: Form) -> list[Slot]:
    return [slot for slot in form.slots if slot.column.type != "tick"]


def _table_row(slot: Slot) -> tuple[str, int]:
    return slot.column.table, slot.row


def _field(written: Written, answer: Answer) -> Field:
    field = filled(written.slot.column, answer.text, answer.confidence, written.box, written.slot.row)
    problem = written.problem or answer.problem
    return structs.replace(field, confidence=0.0, problem=problem) if problem else field
