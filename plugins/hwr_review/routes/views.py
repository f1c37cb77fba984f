"""Batches, pages and lines as the API shows them."""

import shlex
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Literal, Self

from msgspec import structs
from pydantic import BaseModel, Field

import hwr
from hwr_review.boxes import direction_of
from hwr_review.corrections import corrected_field, current_words, is_as_read, is_checked
from hwr_review.grids import Place, grids_of
from hwr_review.history import Outcome
from hwr_review.records import Batch, Entry, Setup, Sheet, State
from hwr_review.workspace import Workspace

Edges = tuple[int, int, int, int]
"""Left, top, right and bottom, in the source's pixels."""


class Changed(BaseModel):
    pages: list[int] = Field(description="Those that have changed.")
    page: int
    line: int = Field(description="With `page`, the first place that has; 0 if none.")
    count: int = Field(description="How many lines have.")
    skipped: int = Field(description="How many were left alone, because someone else had changed them.")

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(**structs.asdict(outcome))


class JobView(BaseModel):
    kind: Literal["teaching", "rereading"]
    model: str
    running: bool
    doing: str
    share: float
    problem: str
    lines: int = Field(description="How many were taught, or now read differently.")
    held_out: int
    before: float
    after: float = Field(description="With `before`, the CER on the held-out lines or, with none, on those taught.")


class BatchView(BaseModel):
    id: str
    name: str
    created: str = Field(description="In ISO 8601, or empty if it is not known.")
    profile: str
    model: str = Field(description="The taught model that reads for it, if any.")
    language: str
    languages: list[str] = Field(description="Those that its lines may be in.")
    profiles: list[str] = Field(description="Those that its lines are read with, and that can be taught.")
    has_fields: bool
    pages: int = Field(description="The number of its last page.")
    removed: int = Field(description="How many of its pages are removed.")
    unfinished: int = Field(description="Files that are awaited, being read or cut short.")
    refused: int = Field(description="Files that could not be read, in whole or in part.")
    doubts: int = Field(description="Lines that are unconfirmed and have a doubtful word.")
    confirmed: int
    complete: bool = Field(description="False while pages are still being taken from the batch's file.")
    problem: str
    earlier: str = Field(description="A batch that has corrections to the same scans, if any.")
    job: JobView | None
    training: list[str] = Field(description="The commands that fine-tune its profiles on the confirmed lines.")

    @classmethod
    def of(cls, work: Workspace, batch: Batch) -> Self:
        job = work.jobs.of(batch.id)
        return cls(
            id=batch.id,
            created=batch.created,
            model=batch.model,
            has_fields=bool(batch.setup.columns),
            profiles=batch.setup.profiles,
            languages=[batch.setup.language, *batch.setup.choices.values()],
            earlier=batch.earlier,
            job=JobView(**structs.asdict(job)) if job else None,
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
    return shlex.join(["hwr", "train", "--from", origin, "--output", output, str(work.lessons.folder / profile)])


class PageHead(BaseModel):
    batch: str
    number: int = Field(description="Its place in the batch, from 1.")
    source: str
    page: int = Field(description="Its place in the source, from 1.")
    width: int
    height: int
    turn: int = Field(description="Degrees anticlockwise that stand its writing upright.")
    mirrored: bool
    angle: float = Field(description="The way that most of its lines run, in degrees clockwise from the x axis.")
    removed: bool

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        page = sheet.page
        return cls(
            batch=sheet.batch,
            number=sheet.number,
            source=page.source,
            page=page.page,
            width=page.width,
            height=page.height,
            turn=page.turn,
            mirrored=page.mirrored,
            angle=direction_of(page) + sheet.slope,
            removed=sheet.removed,
        )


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
    polygon: tuple[hwr.Point, ...]
    baseline: tuple[hwr.Point, ...]
    cut: int = Field(description="Changes whenever its picture does.")
    words: list[WordView]
    state: State
    revision: int
    sureness: float = Field(description="The confidence of the least sure word as it was read.")
    changed: bool = Field(description="Its text or its box is no longer the model's.")
    is_checked: bool = Field(description="It is a date, amount, ID or tick, and can be confirmed only if valid.")
    field: str = Field(description="The field or the table's cell that the line is in, if any.")
    profile: str
    language: str
    rtl: bool
    problem: str = Field(description="What is wrong with that field's value.")

    @classmethod
    def of(cls, setup: Setup, sheet: Sheet, entry: Entry) -> Self:
        name, problem = "", "in no field, so not in a spreadsheet" if sheet.page.fields else ""
        if sheet.field_of(entry):
            field = corrected_field(setup, sheet, entry.block)
            name, problem = f"{field.name}, row {field.row}" if field.row else field.name, field.problem
        elif entry.cell:
            name = f"Row {entry.cell[0] + 1}, column {entry.cell[1] + 1}"
        outline = sheet.outline_of(entry)
        return cls(
            page=PageHead.of(sheet),
            number=entry.number,
            text=entry.text,
            box=entry.box,
            polygon=outline.polygon,
            baseline=outline.baseline,
            cut=zlib.crc32(repr(outline).encode()),
            words=[WordView.of(word) for word in current_words(setup, sheet, entry)],
            state=entry.state,
            revision=entry.revision,
            sureness=entry.sureness,
            changed=not (is_as_read(entry) and entry.box_is_as_read),
            is_checked=is_checked(setup, sheet, entry),
            field=name,
            profile=setup.profile_for(sheet, entry),
            language=entry.language or setup.language,
            rtl=entry.rtl,
            problem=problem,
        )


class CellView(BaseModel):
    lines: list[int] = Field(description="Their numbers.")
    row_span: int
    column_span: int


class GridView(BaseModel):
    name: str
    header: list[str] = Field(description="The names of its columns, where they are not in its first rows.")
    rows: list[list[CellView]]


class PageView(BaseModel):
    page: PageHead
    lines: list[LineView]
    grids: list[GridView]

    @classmethod
    def of(cls, setup: Setup, sheet: Sheet) -> Self:
        if sheet.removed:
            return cls(page=PageHead.of(sheet), lines=[], grids=[])
        seated = defaultdict(list)
        for entry in sheet.entries:
            seated[entry.seat].append(entry.number)

        def cell(place: Place) -> CellView:
            return CellView(lines=seated[place.seat], row_span=place.row_span, column_span=place.column_span)

        grids = [
            GridView(name=name, header=header, rows=[list(map(cell, row)) for row in rows])
            for name, header, rows in grids_of(setup, sheet.page)
        ]
        return cls(page=PageHead.of(sheet), lines=[LineView.of(setup, sheet, e) for e in sheet.entries], grids=grids)
