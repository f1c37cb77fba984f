"""Batches, pages and lines as the API shows them."""

import shlex
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

import hwr
from hwr_review.corrections import corrected_field, current_words
from hwr_review.cutting import is_crowded
from hwr_review.records import Batch, Entry, Setup, Sheet, State
from hwr_review.workspace import Workspace

Edges = tuple[int, int, int, int]
"""Left, top, right and bottom, in the source's pixels."""


class BatchView(BaseModel):
    id: str
    name: str
    profile: str
    language: str
    pages: int
    doubts: int = Field(description="Lines that are unconfirmed and have a doubtful word.")
    confirmed: int
    complete: bool = Field(description="False while pages are still being taken from the batch's file.")
    problem: str
    training: list[str] = Field(description="The commands that fine-tune its profiles on the confirmed lines.")

    @classmethod
    def of(cls, work: Workspace, batch: Batch) -> Self:
        return cls(
            id=batch.id,
            name=batch.name,
            profile=batch.setup.reader,
            language=batch.setup.language,
            **work.store.counts(batch.id)._asdict(),
            complete=batch.complete,
            problem=batch.problem,
            training=[_training_command(work, profile) for profile in batch.setup.profiles],
        )


def _training_command(work: Workspace, profile: str) -> str:
    origin = work.readers.origin(profile)
    output = f"{Path(origin).stem}-tuned.hwr"
    return shlex.join(["hwr", "train", "--from", origin, "--output", output, str(work.dataset(profile))])


class PageHead(BaseModel):
    batch: str
    number: int = Field(description="Its place in the batch, from 1.")
    source: str
    page: int = Field(description="Its place in the source, from 1.")
    width: int
    height: int
    turn: int = Field(description="Degrees anticlockwise that stand its writing upright.")

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        page = sheet.page
        size = {"width": page.width, "height": page.height}
        return cls(batch=sheet.batch, number=sheet.number, source=page.source, page=page.page, **size, turn=page.turn)


class WordView(BaseModel):
    text: str
    confidence: float
    box: Edges
    alternatives: tuple[str, ...]

    @classmethod
    def of(cls, word: hwr.Word) -> Self:
        return cls(text=word.text, confidence=word.confidence, box=word.box, alternatives=word.alternatives)


class LineView(BaseModel):
    page: PageHead
    number: int
    text: str
    box: Edges
    words: list[WordView]
    state: State
    revision: int
    sureness: float = Field(description="The confidence of the least sure word as it was read.")
    crowded: bool = Field(description="Its box holds much of another line's, as on a sloping page.")
    field: str = Field(description="On a form, the field that the line is in.")
    problem: str = Field(description="What is wrong with that field's value.")

    @classmethod
    def of(cls, setup: Setup, sheet: Sheet, entry: Entry) -> Self:
        name, problem = "", "in no field, so not in a spreadsheet" if sheet.page.side else ""
        if sheet.field_of(entry):
            field = corrected_field(setup, sheet, entry.block)
            name, problem = f"{field.name}, row {field.row}" if field.row else field.name, field.problem
        return cls(
            page=PageHead.of(sheet),
            number=entry.number,
            text=entry.text,
            box=entry.box,
            words=[WordView.of(word) for word in current_words(setup, sheet, entry)],
            state=entry.state,
            revision=entry.revision,
            sureness=entry.sureness,
            crowded=is_crowded(sheet, entry),
            field=name,
            problem=problem,
        )


class PageView(BaseModel):
    page: PageHead
    lines: list[LineView]
