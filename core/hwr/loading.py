"""`hwr.load`: from what the user named to what reads."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias, overload

from hwr.errors import HwrError, UsageError
from hwr.reading.recognizer import ImageReader, Lexicon, Recognizer
from hwr.results import Level
from hwr.steps.models import Model
from hwr.steps.profiles import Profile, load_profile, profile_names

ProfileLike: TypeAlias = str | os.PathLike[str] | Profile
ModelLike: TypeAlias = str | os.PathLike[str] | Model
Several: TypeAlias = Sequence[ProfileLike]


@overload
def load(profile: ProfileLike, model: ModelLike | None = None, **options: Any) -> Recognizer: ...
@overload
def load(profile: None, model: ModelLike, **options: Any) -> Recognizer: ...
@overload
def load(*, model: ModelLike, **options: Any) -> Recognizer: ...
@overload
def load(
    profile: Several | ProfileLike | None = None, model: ModelLike | None = None, **options: Any
) -> ImageReader: ...
def load(  # type: ignore[misc]
    profile: Several | ProfileLike | None = None,
    model: ModelLike | None = None,
    *,
    level: Level = "auto",
    allow: str | None = None,
    pattern: str | None = None,
    lexicon: Lexicon | None = None,
    settings: Mapping[str, Any] | None = None,
) -> ImageReader:
    """A `Recognizer` for a profile (a name or a `.toml` file), for a model file, or for a profile with another model.

    With a list of profiles, each line is read by the one that suits it. With neither profile nor model, each page is
    read by the installed default profile that suits it.

    `settings` changes the profile's values by dotted key. The other options are those of `hwr run`.
    """
    given = list(profile) if isinstance(profile, Sequence) and not isinstance(profile, str) else [profile]
    named = _by_name([each for each in given if each is not None])
    reader: ImageReader
    if len(named) > 1:
        from hwr.choice.mixing import Mixer

        if model:
            raise UsageError("a model goes with one profile: among several, give a .toml file that names the model")
        reader = Mixer({name: _recognizer(each, None, settings) for name, each in named.items()})
    elif named or model:
        reader = _recognizer(next(iter(named.values()), None), model, settings)
    elif settings:
        raise UsageError("--set changes a profile: name one with --profile")
    elif defaults := default_recognizers():
        from hwr.choice.choosing import Chooser

        reader = Chooser(defaults)
    else:
        raise UsageError("no default profile loads: give a profile or a model; `hwr profiles` lists the profiles")
    if (level, allow, pattern, lexicon) == ("auto", None, None, None):
        return reader
    return reader.constrained(level=level, allow=allow, pattern=pattern, lexicon=lexicon)


def default_recognizers() -> dict[str, Recognizer]:
    """Of the profiles that offer themselves. One that does not load, as before its first training, stops no other."""
    recognizers = {}
    for name in profile_names():
        with suppress(HwrError):
            if (profile := load_profile(name)).default:
                recognizers[name] = _recognizer(profile, None, None)
    return recognizers


def _by_name(given: list[ProfileLike]) -> dict[str, Profile]:
    """A file goes by its stem."""
    named: dict[str, Profile] = {}
    for each in given:
        profile = each if isinstance(each, Profile) else load_profile(each)
        name = Path(profile.origin if isinstance(each, Profile) else each).stem.lower()
        if named.setdefault(name, profile) != profile:
            raise UsageError(f"two of the profiles are called '{name}': rename one of the files")
    return named


def _recognizer(profile: Profile | None, model: ModelLike | None, settings: Mapping[str, Any] | None) -> Recognizer:
    if model is not None and not isinstance(model, Model):
        model = Model.open(model)
    if profile is None:
        assert model
        profile = model.own_profile()
    if settings:
        profile = profile.changed(settings)
    return Recognizer(profile, model or (Model.open(profile.model) if profile.model else None))
