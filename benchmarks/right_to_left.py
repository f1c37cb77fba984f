"""The tutorial's Hebrew reader from start to finish: gathers fonts, trains, and scores fonts that it never saw."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import new_script
from benchmarks.speed.measuring import HWR

EXAMPLE = Path(__file__).parents[1] / "examples/hebrew"


def main(
    folder: Annotated[Path, typer.Argument(help="For the fonts, the text and the model. What is there is kept.")],
    minutes: float = 20,
) -> None:
    profile, model = EXAMPLE / "hebrew.toml", folder / "hebrew.hwr"
    if not (folder / "unseen").exists():
        with_this_python = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(["sh", EXAMPLE / "gather.sh", folder], check=True, env=with_this_python)
    if not model.exists():
        data = ["--fonts", folder / "fonts", "--text", folder / "text.txt"]
        before = os.times().children_user
        subprocess.run([HWR, "train", "-p", profile, *data, "--minutes", str(minutes), "-o", model], check=True)
        print(f"{(os.times().children_user - before) / 60:.1f} minutes of processor time")
    new_script.main(str(profile), folder / "unseen", EXAMPLE / "sentences.txt", model)


if __name__ == "__main__":
    typer.run(main)
