"""Find and replace over a whole batch."""

from functools import cache, partial
from typing import Annotated

from fastapi import APIRouter
from fastapi import Query as InQuery
from pydantic import BaseModel, Field

from hwr_review.corrections import tidied
from hwr_review.editing import Passage
from hwr_review.routes import LONGEST_LINE, Edit, Number, Work
from hwr_review.routes.views import Changed, LineView
from hwr_review.searching import Kind, Query

router = APIRouter(prefix="/batches/{batch}", tags=["corrections"])


class HitView(BaseModel):
    line: LineView
    start: int
    end: int = Field(description="With `start`, the code points of the line's text that were found.")
    kind: Kind


class Found(BaseModel):
    hits: list[HitView]
    total: int


class Place(BaseModel):
    page: Number
    line: Number
    revision: int
    start: Number
    end: Number


class Replacement(BaseModel):
    text: str = Field(max_length=LONGEST_LINE)
    places: list[Place]


@router.get("/search")
def search(
    work: Work,
    batch: str,
    text: str,
    whole_words: bool = False,
    same_mistake: Annotated[bool, InQuery(description="Only this very word, in unconfirmed lines.")] = False,
    count: Annotated[int, InQuery(ge=0)] = 200,
) -> Found:
    """The places that have a text, whatever its accents and case, or where it is another reading of a word."""
    setup, query = work.store.batch(batch).setup, Query(tidied(text), whole_words, same_mistake)
    entries = work.store.holding(batch, query.clue) if query.text else ()
    hits = [(page, entry, hit) for page, entry in entries for hit in query.hits(entry)]
    sheet = cache(partial(work.store.sheet, batch))
    views = [HitView(line=LineView.of(setup, sheet(page), entry), **hit._asdict()) for page, entry, hit in hits[:count]]
    return Found(hits=views, total=len(hits))


@router.post("/replace")
def replace(editor: Edit, batch: str, replacement: Replacement) -> Changed:
    """Put a text in some places, as one step. A line that has changed since its `revision` is skipped."""
    passages = (Passage(**place.model_dump()) for place in replacement.places)
    return Changed.of(editor.replace(batch, passages, replacement.text))
