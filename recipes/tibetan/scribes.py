"""Fonts made to look written by hand or cut in wood: no two letters alike, and another pen for each line."""

import re
from pathlib import Path

import cv2
import numpy as np

from hwr import Grey, Typeface, clusters_of
from hwr_imaging.chance import Random, between, happens, spread
from hwr_imaging.drawing import paste
from hwr_layout.simulator.marks import clouds

HANDS = {
    "ume": "Khampa|Panchen|Riwoche|Sadri|Thonmi-|Rgyun.(Bri|Bru|tsug)|GangJie-[CD]|JMY-ML[CJZ]|Minam|Tsikmachok|Chouk"
    "|Uni Dutsa|PayTsik|TikTong|Myilam_(Fem|Man)|langma-(Be|Ch|Dr|Tsu[mt])|SGOBA|Sgoba|Kabree|Tendar (Du|Tsukt)"
    r"|Tseang|zhuca|Gardri Dri|yigchung\.",
    "early": "Dunhuang",
    "pen": "Danak|Gendun|Lagdrima|Wumchuma|Chungmigma|Yesang|Joyig|wangdi|Lakdi|gangbi|BM-QZT|Pearl|Khyungdri|OuChan4",
    "wood": "(?i)amdo|BabelStone|Bhozuk (Be|Ge?s|J|K|Lh|Pe|Sh|V)|Tembangma|DDC.R|Tsuig_04|GangJie-U|Jamyang|MLWJT"
    "|langma-(U|Wood)|Tendar O|YagpoS|wujin.[csl]|Gardri U|Atisha|Kham-style|Paramita|Shamling|jomolh|Uni OuChan[125]",
}
"""The names of the fonts of each kind. Those that are left out are ornamental, or build their stacks wrongly."""


def fonts_of(pools: Path, kind: str) -> list[Path]:
    paths = sorted(pools.glob("tibetan-fonts/Unicode [FI]*/**/*.[oOtT][tT][fF]"))
    files = {path.name: path for path in paths if path.parent.name != "Old Versions"}
    return [path for name, path in files.items() if re.search(HANDS[kind], name)]


def written(rng: Random, face: Typeface, text: str, looseness: float) -> Grey:
    """At a `looseness` of 1, stacks differ as much as in a quick hand."""
    stamps, pen, spacing, gap = [], 0.0, rng.uniform(-2.5, 4) * looseness, spread(rng, 4, 45)
    for cluster in clusters_of(text):
        (ink, left, top), advance = face.stamp(cluster)
        shape = np.eye(2) + rng.normal(0, looseness, (2, 2)) * [[0.09, 0.06], [0.05, 0.08]]
        corners = shape @ np.array([[left, left + ink.shape[1]] * 2, [top, top, top + len(ink), top + len(ink)]])
        (x, y), size = corners.min(1), np.ceil(np.ptp(corners, axis=1)).astype(int) + 1
        moved = cv2.warpAffine(ink, np.c_[shape, shape @ (left, top) - (x, y)], size.tolist())
        stamps.append((moved, round(pen + x), round(y + rng.normal(0, 1.3 * looseness))))
        pen += advance * shape[0, 0] + spacing + rng.normal(0, looseness) + gap * (cluster == " ")
    return _bent(rng, paste(stamps), looseness * rng.uniform(0.4, 1.5))


def reinked(rng: Random, ink: Grey, blotted: float = 0.2) -> Grey:
    """With a finer or a broader pen, or, for the share `blotted`, from a worn block with too much ink or too little."""
    if happens(rng, blotted):
        blur, level, roughness = rng.uniform(0.8, 1.7), rng.uniform(0.22, 0.55), rng.uniform(0.03, 0.11)
    else:
        blur, level, roughness = rng.uniform(0.7, 1.5), rng.uniform(0.4, 0.75), rng.uniform(0, 0.05)
    nib = blur * spread(rng, 0.7, 1.4)
    soft = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), nib, sigmaY=blur * blur / nib)
    # Against the darkest nearby, so that a hairline outlasts the thinning of a broad stroke.
    soft /= np.maximum(cv2.dilate(soft, np.ones((between(rng, 5, 9),) * 2, np.uint8)), 0.3 * soft.max() + 1)
    rows, columns = ink.shape
    grain = clouds(rng, ink.shape, (rows / 4, columns / 4)) * roughness + 0.05 * clouds(
        rng, ink.shape, (2, columns / 60)
    )
    return cv2.convertScaleAbs(((soft + grain * (soft > 0.03) - level) * 4 + 0.5).clip(0, 1) * (soft > 0.03), alpha=255)


def uneven(rng: Random, ink: Grey) -> Grey:
    """From a pen that is now full and now dry, so that hairlines fade first."""
    weight = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 2) / 255
    flow = clouds(rng, ink.shape, (len(ink) / 14, ink.shape[1] / 14)) * rng.uniform(0.08, 0.22)
    return (ink * (0.25 + weight + flow).clip(0.2, 1)).astype(np.uint8)


def _bent(rng: Random, ink: Grey, force: float) -> Grey:
    rows, columns = ink.shape
    places = np.indices(ink.shape, np.float32)
    ys, xs = (each + force * clouds(rng, ink.shape, (rows / 13, columns / 13)) for each in places)
    return cv2.remap(ink, xs, ys, cv2.INTER_LINEAR)
