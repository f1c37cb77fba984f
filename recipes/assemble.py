"""Makes a profile's model file out of what recipes.train wrote."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from safetensors.numpy import load_file

import hwr
from hwr_layout.lines import UNCLEANED
from hwr_reader import expert, strips
from hwr_reader.decoding.editing import reader_model
from recipes.calibration import Name, calibrated, with_language
from recipes.vietnamese.reader import FRAMED_STRETCH

_FONTS = "text set in open-licence fonts"
_STROKES = "pen strokes of VNOnDB's training writers (Nguyen and others, 2018) and of Chars74K (de Campos and others)"
_DIGITS = "MNIST (LeCun, Cortes and Burges) and USPS (Hull, 1994)"
_REGISTERS = (
    "numbers of Danish parish registers (Cabello Piqueras and others, 2022) and of DIDA (Kusetogullari and others)"
)
_DATA = {
    "vietnamese": [
        _STROKES,
        "addresses from the Cinnamon AI Marathon 2018 and the Kalapa Challenge 2023",
        _DIGITS,
        _REGISTERS,
        "French wills (CREMMA) and notebooks (Peraire), from HTR-United",
        "students' notebooks and a teacher's model pages, with model-labelled transcripts",
        "French hands of Copiste d'un jour (BAnQ), SROIE's receipts (ICDAR 2019) and Vietnamese official decisions",
        "VNTC news text (Hoang and others, 2007) and English words from wordfreq (Speer)",
        _FONTS,
    ],
    "tibetan": [
        "woodblock lines (mura4k, OpenPecha), printed lines (BDRC, Norbu Ketaka), manuscripts (OpenPecha, TibSchol)",
        "Omniglot's Tibetan letters (Lake and others) and TibetanMNIST (Minzu University of China)",
        "the Derge Kangyur (Esukhia), also set in fonts of OpenPecha's collection",
        _FONTS,
    ],
    "digits": [_DIGITS, _REGISTERS, "cheques from ORAND-CAR-A (ORAND S.A., 2014)", _STROKES, _FONTS],
    "doorplate": [
        "SVHN (Netzer and others, 2011), with most of its test split",
        "Chars74K (de Campos and others)",
        "doors and rooms of DoorDetect (Arduengo and others, 2021)",
        "English words from wordfreq (Speer)",
        _FONTS,
    ],
}
_TERMS = "Research use only: much of the data is non-commercial or states no terms. See MODEL-TERMS.md."


def bare_model(name: Name, trained: Path) -> hwr.Model:
    """Without a language model or calibration."""
    states = {"reader.ctc": load_file(trained / f"{name}.safetensors")}
    if name == "doorplate":
        states["doorplate.finder"] = load_file(trained / "finder.safetensors")
    else:
        states["reader.ctc"] |= _expert(name, trained / f"{name}-expert.safetensors")
        states["imaging.lines"] = {UNCLEANED: np.ones(1, np.uint8)}
    if name == "vietnamese":
        states["reader.strips"] = {strips.FRAMED_STRETCH: np.array([FRAMED_STRETCH], np.float32)}
    characters = set("".join(hwr.unpack_texts(states["reader.ctc"]["symbols"]))) - {" ", hwr.UNREADABLE}
    card = {"data": _DATA[name], "terms": _TERMS}
    return hwr.Model.of(hwr.load_profile(name), states, "".join(sorted(characters)), card)


def _expert(name: Name, trained: Path) -> hwr.State:
    """The shipped one, unless a new one was trained."""
    if trained.exists():
        return {expert.PREFIX + key: array for key, array in load_file(trained).items() if key in ("graph", "symbols")}
    state = reader_model(hwr.load(name)).state("reader.ctc")
    return {key: state[key] for key in state if key.startswith(expert.PREFIX)}


def main(
    name: Name,
    data: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    pools: Annotated[Path, typer.Argument(help="The folder of collections.")],
    trained: Annotated[Path, typer.Argument(help="The folder that recipes.train wrote to.")],
    output: Annotated[Path, typer.Argument(help="The model file to write.")],
) -> None:
    calibrated(name, with_language(name, bare_model(name, trained), data, pools), data, sets).save(output)


if __name__ == "__main__":
    typer.run(main)
