"""`python make.py demo|test|lint`, on any system. Each task makes the virtual environment that it needs."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"

INSTALLS = {
    "installed": ["--editable", "."],
    "installed-dev": ["--constraint", "constraints.txt", "--editable", ".[dev,train]"],
}
TASKS = {
    "demo": ("installed", ["hwr run --profile vietnamese examples/vietnamese.jpg"]),
    "test": ("installed-dev", ["pytest --numprocesses auto --dist loadfile"]),
    "lint": ("installed-dev", ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]),
}
SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}


def run(program: str | Path, *arguments: str | Path) -> None:
    if status := subprocess.run([program, *arguments], cwd=ROOT, env=os.environ | SETTINGS).returncode:
        sys.exit(status)


def main(task: str) -> None:
    install, commands = TASKS[task]
    programs, stamp = VENV / ("Scripts" if sys.platform == "win32" else "bin"), VENV / install
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        if not (VENV / "pyvenv.cfg").exists():
            run(sys.executable, "-m", "venv", VENV)
        run(programs / "python", "-m", "pip", "install", "--quiet", *INSTALLS[install])
        stamp.touch()
    for program, *arguments in map(str.split, commands):
        run(programs / program, *arguments)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    main(sys.argv[1])
