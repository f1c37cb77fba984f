"""Prints the tables in docs/methods: python -m benchmarks.methods SETS [PROFILE...]"""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer


def main(
    sets: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder of unpacked sets.")],
    profiles: Annotated[list[str] | None, typer.Argument(help="Such as digits-rodt; all of them by default.")] = None,
) -> None:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
    modules = {name.replace("_", "-"): import_module(f"{__package__}.{name}") for name in names}
    reports = {profile: module.report for profile, module in modules.items() if hasattr(module, "report")}
    for profile in profiles or reports:
        if not (report := reports.get(profile.replace("_", "-"))):
            raise typer.BadParameter(f"'{profile}' is not one of {', '.join(reports)}")
        print(f"\n## {profile}\n", flush=True)
        print(report(sets), flush=True)


if __name__ == "__main__":
    typer.run(main)
