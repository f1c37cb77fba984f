"""Teaching a model the confirmed lines, and reading the others again with it."""

import secrets

from fastapi import APIRouter
from pydantic import BaseModel, Field

import hwr
from hwr_review.routes import Edit, Work
from hwr_review.routes.views import BatchView
from hwr_review.store import ConflictError
from hwr_review.workspace import Workspace

router = APIRouter(prefix="/batches/{batch}", tags=["teaching"])


class Teaching(BaseModel):
    name: str = Field(pattern=r"^\w[\w-]*$", max_length=60, description="The new model's.")
    minutes: float = Field(3, gt=0, le=24 * 60)


class Rereading(BaseModel):
    model: str = Field(description="One that was taught from the batch's profile, or that profile.")


@router.post("/teaching", status_code=202)
def teach(work: Work, batch: str, teaching: Teaching) -> BatchView:
    """Fine-tune the batch's profile on the lines confirmed in all its batches. The batch's `job` tells how it goes."""
    profile = _profile_of(work, batch)
    if teaching.name.casefold() in map(str.casefold, work.readers.profiles):
        raise ConflictError(f"There is a model named {teaching.name} already. Choose another name.")
    if not any((dataset := work.lessons.folder / profile).glob("*.gt.txt")):
        raise hwr.UsageError("No line has been confirmed yet, so there is nothing to learn from.")
    output = work.readers.models_folder / f"{teaching.name}.hwr"
    work.jobs.teach(batch, work.readers.recognizer(profile), profile, dataset, output, teaching.minutes)
    return BatchView.of(work, work.store.batch(batch))


@router.post("/rereading", status_code=202)
def reread(work: Work, editor: Edit, batch: str, rereading: Rereading) -> BatchView:
    """Read again the lines that nobody has confirmed or typed in, as one step. The batch keeps to this model."""
    profile = _profile_of(work, batch)
    if profile not in (rereading.model, work.readers.models.get(rereading.model)):
        raise hwr.UsageError(f"{rereading.model} is no model that was taught from {profile}")
    work.jobs.reread(batch, rereading.model, editor._replace(author=editor.author._replace(step=secrets.token_hex(8))))
    return BatchView.of(work, work.store.batch(batch))


@router.delete("/job", status_code=204)
def stop_job(work: Work, batch: str) -> None:
    work.jobs.stop(batch)


def _profile_of(work: Workspace, batch: str) -> str:
    setup = work.store.batch(batch).setup
    if setup.field_profiles or setup.columns:
        raise hwr.UsageError("A form names its own profiles: teach those with hwr train.")
    return setup.reader
