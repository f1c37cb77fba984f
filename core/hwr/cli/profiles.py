"""`hwr profiles`"""

from typing import Annotated

from typer import Argument

from hwr.errors import HwrError


def command(
    name: Annotated[str | None, Argument(help="Show this profile's steps and its model's card.")] = None,
) -> None:
    """List the installed profiles."""
    from hwr.steps.profiles import load_profile, profile_names

    if name:
        _describe(name)
        return
    names = profile_names()
    for listed in names:
        try:
            profile = load_profile(listed)
            description = profile.description + " (default)" * profile.default
        except HwrError as error:
            description = f"BROKEN: {error}"
        print(f"{listed:<{max(map(len, names))}}  {description}")


def _describe(name: str) -> None:
    import json

    from hwr.steps.chain import Chain
    from hwr.steps.models import Model
    from hwr.steps.profiles import load_profile

    profile = load_profile(name)
    print(f"{profile.description}\nfile: {profile.origin}")
    for link in Chain(profile).links:
        options = ", ".join(f"{key} = {json.dumps(value)}" for key, value in link.table.items() if key != "use")
        summary = (type(link.step).__doc__ or "").partition("\n")[0]
        print(f"{link.stage}: {link.key}({options})\n    {summary}")
    if profile.model:
        print(f"model: {profile.model}\n{json.dumps(Model.open(profile.model).card, indent=2, ensure_ascii=False)}")
