"""Teaching a model the confirmed lines, and reading the others again with it."""

import secrets

from fastapi import APIRouter
from pydantic import BaseModel, Field

import hwr
from hwr_review.readers import AUTO
from hwr_review.routes import Edit, Work
from hwr_review.routes.views import BatchView
from hwr_review.store import ConflictError

router = APIRouter(prefix="/batches/{batch}", tags=["teaching"])


class Teaching(BaseModel):
    name: str = Field(pattern=r"^\w[\w-]*$", max_length=60, description="The new model's.")
    profile: str = Field("", description="Which of the batch's is to be taught, where it has several.")
    minutes: float = Field(3, gt=0, le=24 * 60)


class Rereading(BaseModel):
    model: str = Field(description="One that was taught from one of the batch's profiles, or such a profile.")


@router.post("/teaching", status_code=202)
def teach(work: Work, batch: str, teaching: Teaching) -> BatchView:
    """Fine-tune a profile on the lines confirmed in all its batches. The batch's `job` tells how it goes."""
    profiles = work.store.batch(batch).setup.profiles
    if (profile := teaching.profile or "+".join(profiles)) not in profiles:
        raise hwr.UsageError(f"Say which profile is to be taught: {' or '.join(profiles)}.")
    if teaching.name.casefold() in map(str.casefold, [*work.readers.profiles, AUTO]):
        raise ConflictError(f"There is a model named {teaching.name} already. Choose another name.")
    if not any((dataset := work.lessons.folder / profile).glob("*.gt.txt")):
        raise hwr.UsageError(f"No line has been confirmed yet for {profile}, so there is nothing to learn from.")
    output = work.readers.models_folder / f"{teaching.name}.hwr"
    work.jobs.teach(batch, work.readers.recognizer(profile), profile, dataset, output, teaching.minutes)
    return BatchView.of(work, work.store.batch(batch))


@router.post("/rereading", status_code=202)
def reread(work: Work, editor: Edit, batch: str, rereading: Rereading) -> BatchView:
    """Read again the lines that nobody has confirmed or typed in, as one step. The batch keeps to this model."""
    profiles, profile = work.store.batch(batch).setup.profiles, work.readers.taught_from(rereading.model)
    if rereading.model in profiles:
        profile = rereading.model
    elif profile not in profiles:
        raise hwr.UsageError(f"{rereading.model} is no model that was taught from {' or '.join(profiles)}")
    in_one_step = editor._replace(author=editor.author._replace(step=secrets.token_hex(8)))
    work.jobs.reread(batch, rereading.model, profile, in_one_step)
    return BatchView.of(work, work.store.batch(batch))


@router.delete("/job", status_code=204)
def stop_job(work: Work, batch: str) -> None:
    work.jobs.stop(batch)
