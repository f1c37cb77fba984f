"""One page of an input, decoded and searched no more often than its readers need."""

import os

from hwr.errors import InputError
from hwr.inputs.images import Source, load_image
from hwr.inputs.scans import Scan, scans_of
from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Region
from hwr.reading.pipeline import Survey
from hwr.results import Level


class View:
    def __init__(self, source: Source | Scan | Region) -> None:
        if isinstance(source, str | os.PathLike | bytes):
            source, *others = scans_of(source)
            if others:
                raise InputError(f"{source.source} has {len(others) + 1} pages: read it with read_all")
        self._source = source
        self.name, self.number = (source.source, source.page) if isinstance(source, Scan) else ("<image>", 1)
        self._surveys: list[tuple[int | None, Survey]] = []

    def survey(self, detail: int | None, level: Level) -> Survey:
        """Of the pixels that a profile with this `detail` is given."""
        for decoded_for, survey in self._surveys:
            if survey.whole.level == level and (decoded_for == detail or self._is_same(survey, detail)):
                return survey
        source = self._source
        if isinstance(source, Scan):
            whole = source.region(detail, square=True)
        else:
            whole = source if isinstance(source, Region) else load_image(source, square=True)
        self._surveys.append((detail, Survey(whole.replace(level=level))))
        return self._surveys[-1][1]

    @property
    def pixels(self) -> Grey:
        """As they were first decoded."""
        return self._surveys[0][1].whole.image

    def _is_same(self, survey: Survey, detail: int | None) -> bool:
        """A JPEG is halved for as long as its shorter side keeps `detail` pixels."""
        size, side = survey.whole.box, int(min(survey.whole.image.shape))
        is_full = side >= min(size.width, size.height)
        if not detail or not isinstance(self._source, Scan):
            return is_full
        return (is_full or side >= detail) and side < 2 * detail
