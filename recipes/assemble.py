"""Makes a profile's model file out of what recipes.train wrote."""

from pathlib import Path
from typing import Annotated

import typer
from safetensors.numpy import load_file

import hwr
from hwr_reader import expert
from recipes.calibration import Name, calibrated, with_language

_FONTS = "text set in open-licence fonts"
_STROKES = "pen strokes of VNOnDB's training writers (Nguyen and others, 2018) and of Chars74K (de Campos and others)"
_DIGITS = "MNIST (LeCun, Cortes and Burges) and USPS (Hull, 1994)"
_DATA = {
    "vietnamese": [
        _STROKES,
        "addresses from the Cinnamon AI Marathon 2018 and the Kalapa Challenge 2023",
        _DIGITS,
        "VNTC news text (Hoang and others, 2007)",
        _FONTS,
    ],
    "tibetan": [
        "woodblock lines (mura4k, OpenPecha), printed lines (BDRC, Norbu Ketaka), manuscripts (OpenPecha, TibSchol)",
        "Omniglot's Tibetan letters (Lake and others) and TibetanMNIST (Minzu University of China)",
        "the Derge Kangyur (Esukhia)",
        _FONTS,
    ],
    "digits": [_DIGITS, "cheques from ORAND-CAR-A (ORAND S.A., 2014)", _STROKES, _FONTS],
    "doorplate": [
        "SVHN (Netzer and others, 2011), with most of its test split",
        "Chars74K (de Campos and others)",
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
        arrays = load_file(trained / f"{name}-expert.safetensors")
        states["reader.ctc"] |= {expert.PREFIX + key: arrays[key] for key in ("graph", "symbols")}
    characters = set("".join(hwr.unpack_texts(states["reader.ctc"]["symbols"]))) - {" ", hwr.UNREADABLE}
    card = {"data": _DATA[name], "terms": _TERMS}
    return hwr.Model.of(hwr.load_profile(name), states, "".join(sorted(characters)), card)


def main(
    name: Name,
    data: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    trained: Annotated[Path, typer.Argument(help="The folder that recipes.train wrote to.")],
    output: Annotated[Path, typer.Argument(help="The model file to write.")],
) -> None:
    calibrated(name, with_language(name, bare_model(name, trained), data), sets).save(output)


if __name__ == "__main__":
    typer.run(main)
