"""What a whole profile promises to those who read with it."""

import multiprocessing
import re
import unicodedata
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, get_args

from hwr.choice.choosing import Chooser
from hwr.errors import InputError
from hwr.inputs.images import load_image
from hwr.loading import default_recognizers, load
from hwr.pictures.arrays import Grey
from hwr.reading.recognizer import Recognizer
from hwr.reading.views import View
from hwr.results import Box, Level, Page
from hwr.steps.chain import family
from hwr.steps.models import Model
from hwr.steps.profiles import Profile
from hwr.testing import strategies
from hwr.testing.comparing import alike, require_spelling
from hwr.testing.search import CheckFailed, require, search

_THREADS = 3
_ITSELF = "this profile"


class Trial(NamedTuple):
    """A loaded profile, and how many images to try it on."""

    recognizer: Recognizer
    examples: int

    @property
    def known(self) -> list[Grey]:
        sample = self.recognizer.profile.sample
        return [load_image(sample.image).image] if sample else []

    def on_each_image(self, rule: Callable[[Grey], None]) -> None:
        search(lambda images: rule(*images), strategies.images().map(_alone), self.examples, self.known)

    def compare(self, how: str, read: Callable[[Grey], list[Page]]) -> None:
        """Another way of reading must give what the plain one does."""

        def agrees(image: Grey) -> None:
            plain = self.recognizer.read(image)
            for other in read(image):
                require(alike(plain, other), f"{how}, the result differs: {other.text!r} against {plain.text!r}")

        self.on_each_image(agrees)


def _alone(image: Grey) -> list[Grey]:
    return [image]


def sample_is_read(trial: Trial) -> None:
    if sample := trial.recognizer.profile.sample:
        text = trial.recognizer.read(sample.image).text
        if text != sample.text:
            raise CheckFailed(f"{sample.image} reads as {text!r}, not {sample.text!r}", trial.known)


def direction_round_trips(trial: Trial) -> None:
    """The sample's words stand the way that its letters run, and a pattern in logical order finds its text."""
    recognizer, direction = trial.recognizer, trial.recognizer.profile.direction
    sample = recognizer.profile.sample
    own = _direction_of(sample.text if sample else recognizer.profile.alphabet)
    require(own in (direction, ""), f'its letters run the other way: say direction = "{own}"')
    if not sample:
        return
    page = recognizer.read(sample.image)
    for line in page.lines if not (page.turn or page.mirrored) else ():
        places = [word.box.left for word in line.words if _direction_of(word.text) == direction]
        if places != sorted(places, reverse=direction == "rtl"):
            raise CheckFailed(f"the words of {line.text!r} do not stand in the direction {direction}", trial.known)
    text = recognizer.constrained(pattern="|".join(map(re.escape, sample.text.splitlines()))).read(sample.image).text
    if text != sample.text:
        raise CheckFailed(f"with its own text as the pattern, {sample.image} reads as {text!r}", trial.known)


def _direction_of(text: str) -> str:
    """A right-to-left script often comes with Latin letters, and hardly ever the other way round."""
    kinds = set(map(unicodedata.bidirectional, text))
    return "rtl" if kinds & {"R", "AL"} else "ltr" if "L" in kinds else ""


def claims_only_its_script(trial: Trial) -> None:
    """Among the installed default profiles, it is chosen for its own sample and takes no other's."""
    own = trial.recognizer
    others = {name: each for name, each in default_recognizers().items() if not _are_rivals(each.profile, own.profile)}
    chooser = Chooser({**others, _ITSELF: own})
    for name, each in chooser.recognizers.items():
        if sample := each.profile.sample:
            chosen = ""
            with suppress(InputError):
                chosen = chooser.choose(View(sample.image))
            if (chosen == _ITSELF) != (each is own):
                fault = f"its sample goes to {chosen or 'no profile'}" if each is own else f"it claims {name}'s sample"
                raise CheckFailed(f"with no --profile, {fault}", [load_image(sample.image).image])


def _are_rivals(one: Profile, other: Profile) -> bool:
    return one.origin == other.origin or one.language == other.language != "und"


def blank_gives_nothing(trial: Trial) -> None:
    recognizers = {level: trial.recognizer.constrained(level=level) for level in get_args(Level)}

    def reads_nothing(images: list[Grey]) -> None:
        for level, recognizer in recognizers.items():
            text = recognizer.read(images[0]).text
            require(not text, f"with --as {level}, blank paper reads as {text!r}")

    search(reads_nothing, strategies.blanks().map(_alone), trial.examples)


def boxes_inside_page(trial: Trial) -> None:
    def has_boxes_inside(image: Grey) -> None:
        page = trial.recognizer.read(image)
        for word in (word for line in page.lines for word in line.words):
            inside = word.box.within(Box(0, 0, page.width, page.height))
            require(inside.area and inside == word.box, f"the word {word.text!r} is off the page, at {word.box}")

    trial.on_each_image(has_boxes_inside)


def text_in_alphabet(trial: Trial) -> None:
    recognizer = trial.recognizer
    trial.on_each_image(lambda image: require_spelling(recognizer.read(image).text, recognizer.alphabet))


def same_in_every_mode(trial: Trial) -> None:
    trial.compare("in another image mode", lambda image: list(map(trial.recognizer.read, strategies.in_modes(image))))


def survives_threads(trial: Trial) -> None:
    with ThreadPoolExecutor(_THREADS) as pool:

        def read_beside_another(image: Grey) -> list[Page]:
            first, _, last = pool.map(trial.recognizer.read, [image, image.T.copy(), image])
            return [first, last]

        trial.compare("beside another thread", read_beside_another)


def survives_saving(trial: Trial) -> None:
    recognizer = trial.recognizer
    states = {key: step.state for link in recognizer.chain.links for key, step in family(link.key, link.step)}
    with TemporaryDirectory() as folder:
        Model.of(recognizer.profile, states, recognizer.alphabet).save(path := Path(folder, "saved.hwr"))
        restored = load(model=path)
        trial.compare("from a saved model", lambda image: [restored.read(image)])


def survives_worker_process(trial: Trial) -> None:
    # Spawned, as on Windows and macOS: a forked worker would inherit whatever was set up in this process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _keep, (trial.recognizer,)) as pool:
        trial.compare("in a worker process", lambda image: [pool.submit(_read_with_kept, image).result()])


_kept: list[Recognizer] = []


def _keep(recognizer: Recognizer) -> None:
    _kept.append(recognizer)


def _read_with_kept(image: Grey) -> Page:
    return _kept[0].read(image)


PROFILE_CHECKS = (
    sample_is_read,
    direction_round_trips,
    blank_gives_nothing,
    boxes_inside_page,
    text_in_alphabet,
    same_in_every_mode,
    survives_threads,
    survives_saving,
    survives_worker_process,
)
