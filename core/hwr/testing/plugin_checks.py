"""What a plugin's package owes to every other command."""

import os
import subprocess
import sys
from itertools import chain

from hwr.hooks.plugins import STAGES, Plugin
from hwr.offers import problems_of
from hwr.steps.chain import step_class
from hwr.testing.search import require

_HEAVY = {"numpy", "cv2", "PIL", "onnxruntime", "scipy", "sklearn", "torch"}
_LIST_IMPORTS = """
import pkgutil, sys
for reference in sys.argv[1:]:
    pkgutil.resolve_name(reference)
print(*sys.modules)
"""


def offers_load(plugin: Plugin) -> None:
    for stage in STAGES:
        for name in plugin.offers[stage]:
            require(step_class(stage, f"{plugin.name}.{name}").__doc__, f"the step '{name}' has no docstring for help")
    require(not (problems := list(problems_of(plugin))), "; ".join(problems))


def entry_point_is_light(plugin: Plugin) -> None:
    """`hwr --help` imports every plugin's entry point, commands, formats and readers."""
    offers = (plugin.offers[hook].values() for hook in ("commands", "formats", "readers"))
    references = [plugin.entry.module, *chain(*offers)]
    same_path = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", _LIST_IMPORTS, *references]
    listing = subprocess.run(command, env=same_path, capture_output=True, text=True)
    require(listing.returncode == 0, "it cannot be imported in a new process")
    heavy = ", ".join(sorted(_HEAVY.intersection(listing.stdout.split())))
    require(not heavy, f"its entry point or an offer's module imports {heavy}, which slows down every command")


PLUGIN_CHECKS = (offers_load, entry_point_is_light)
