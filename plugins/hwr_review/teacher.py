"""The process that fine-tunes a model for the server. Each line that it prints has new values for its `Job`."""

import json
import pickle
import sys
from pathlib import Path

import hwr


def teach(start: hwr.Recognizer, profile: str, dataset: Path, output: Path, minutes: float) -> None:
    samples = hwr.read_dataset(dataset)
    cores = max(1, hwr.usable_cores() - 1)  # correcting goes on meanwhile
    training = hwr.Training(minutes=minutes, jobs=cores, progress=lambda doing, share: _tell(doing=doing, share=share))
    model = hwr.train(start.profile, samples, training, start.model, {"taught_from": profile})
    model.save(output)
    scores = model.card["scores"]
    name = "validation_cer" if "validation_cer" in scores else "training_cer"
    rates = {"before": scores.get(f"{name}_before", 0), "after": scores.get(name, 0)}
    _tell(lines=len(samples), held_out=scores.get("validation_lines", 0), **rates)


def _tell(**news: object) -> None:
    print(json.dumps(news), flush=True)


if __name__ == "__main__":
    try:
        teach(*pickle.load(sys.stdin.buffer))
    except hwr.HwrError as error:
        cause = str(error).partition("; the same command")[0].replace("--minutes", "minutes")  # there is no command
        _tell(problem=f"{cause[:1].upper()}{cause[1:]}.")
    except (BrokenPipeError, KeyboardInterrupt):
        sys.exit(1)  # the server has stopped
