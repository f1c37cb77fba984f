"""An evaluation as one HTML file, with the worst cases as pictures."""

import base64
import io
from html import escape

from PIL import Image
from rapidfuzz.distance import Levenshtein

from hwr.learning.evaluation import Case, Scores, visible

_CASES, _CONFUSIONS = 50, 25
_PICTURE_SIZE = (1400, 700)
_STYLE = """
body { font: 16px/1.6 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
th, td { padding: 0 1rem 0 0; text-align: left } th, figcaption { color: #666; font-weight: normal }
figure { margin: 0; padding: 1rem 0; border-top: 1px solid #ddd } img { max-width: 100%; min-height: 48px }
mark { background: #fdd }
"""


def report_of(title: str, scores: Scores) -> str:
    confusions = "".join(
        f"<tr><td>{count}<td>{escape(visible(truth))}<td>{escape(visible(reading))}"
        for (truth, reading), count in scores.confusions.most_common(_CONFUSIONS)
    )
    cases = "\n".join(map(_figure, scores.worst(_CASES))) or "<p>Every sample was read right."
    return f"""<!doctype html>
<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>
<h1>{escape(title)}</h1><p>{scores}
<h2>Commonest confusions</h2><table><tr><th>count<th>label<th>read as{confusions}</table>
<h2>Worst cases</h2>
{cases}
"""


def _figure(case: Case) -> str:
    picture = Image.fromarray(case.sample.region().image)
    picture.thumbnail(_PICTURE_SIZE)
    picture.save(buffer := io.BytesIO(), "PNG")
    truth = reading = ""
    for edit in Levenshtein.opcodes(case.truth, case.reading):
        template = "{}" if edit.tag == "equal" else "<mark>{}</mark>"
        truth += template.format(escape(case.truth[edit.src_start : edit.src_end]))
        reading += template.format(escape(case.reading[edit.dest_start : edit.dest_end]))
    return f"""<figure><figcaption>{escape(case.sample.name)}: {case.errors} wrong</figcaption>
<img alt="" src="data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}">
<table><tr><th>label<td>{truth}<tr><th>read as<td>{reading}</table></figure>"""
