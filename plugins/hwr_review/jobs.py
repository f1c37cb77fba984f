"""Work that takes minutes: teaching a model, and reading a batch again with it."""

import logging
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

import hwr
from hwr_review.editing import Editor
from hwr_review.store import ConflictError

log = logging.getLogger(__name__)


class Job(Struct):
    kind: Literal["teaching", "rereading"]
    model: str
    running: bool = True
    doing: str = "Starting"
    share: float = 0.0
    """Of the work that is done."""
    problem: str = ""
    lines: int = 0
    """How many were taught, or now read differently."""
    held_out: int = 0
    before: float = 0.0
    after: float = 0.0
    """Character error rates on the held-out lines or, with none, on those that were taught."""


class Jobs:
    """One runs at a time, since each takes most of the machine. A batch keeps its last one until the server stops."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._teacher: subprocess.Popen[bytes] | None = None

    def of(self, batch: str) -> Job | None:
        return self._jobs.get(batch)

    def stop(self, batch: str) -> None:
        if (job := self.of(batch)) and job.running:
            job.problem = "Stopped."
            if self._teacher:
                self._teacher.terminate()

    def teach(
        self, batch: str, start: hwr.Recognizer, profile: str, dataset: Path, output: Path, minutes: float
    ) -> None:
        """In a process of its own, which can be stopped, and gives back the memory that training takes."""

        def run(job: Job) -> None:
            command = [sys.executable, "-P", "-m", "hwr_review.teacher"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as teacher:
                assert teacher.stdin and teacher.stdout
                self._teacher = teacher
                with teacher.stdin:
                    pickle.dump((start, profile, dataset, output, minutes), teacher.stdin)
                for news in teacher.stdout:
                    for name, value in msgspec.json.decode(news).items():
                        setattr(job, name, value)
            if teacher.returncode and not job.problem:
                raise RuntimeError(f"the teacher ended with status {teacher.returncode}")

        self._start(batch, Job("teaching", output.stem), run)

    def reread(self, batch: str, model: str, profile: str, editor: Editor) -> None:
        def run(job: Job) -> None:
            editor.store.change_batch(batch, model=model)
            pages = editor.store.length(batch)
            for page in range(1, pages + 1):
                if job.problem:
                    return
                job.doing, job.share = f"Reading page {page} of {pages}", (page - 1) / pages
                job.lines += editor.reread_page(batch, page, profile)

        self._start(batch, Job("rereading", model), run)

    def _start(self, batch: str, job: Job, work: Callable[[Job], None]) -> None:
        def run() -> None:
            try:
                work(job)
            except hwr.HwrError as error:
                job.problem = job.problem or str(error)
            except Exception:
                log.exception("The %s failed", job.kind)
                job.problem = job.problem or "The server failed; its terminal says why."
            self._teacher, job.running = None, False

        with self._lock:
            if any(other.running for other in self._jobs.values()):
                raise ConflictError("A model is being taught or read with already. Wait for that, or stop it.")
            self._jobs[batch] = job
        threading.Thread(target=run, daemon=True).start()
