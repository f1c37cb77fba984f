"""`hwr language-model`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hwr


def command(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.hwr", help="The model file to write.")],
    texts: Annotated[list[Path] | None, Argument(metavar="TEXT...", help="Running text, or one ARPA file.")] = None,
    profile: Annotated[str | None, Option("--profile", "-p", metavar="NAME|FILE.toml", help="A line reader.")] = None,
    model: Annotated[Path | None, Option(metavar="FILE.hwr", help="The model, if not the profile's own.")] = None,
    calibrate: Annotated[
        list[Path] | None,
        Option(
            metavar="DATASET", help="Labelled lines, new to the net and the text, to fit weights and confidences to."
        ),
    ] = None,
    order: Annotated[int, Option(min=1, max=16, help="Characters in the longest n-gram.")] = 7,
    ngrams: Annotated[int, Option(min=1, help="How many n-grams to keep, at 11 bytes each.")] = 350_000,
    word_ngrams: Annotated[int, Option(min=1, help="How many runs of words to keep, at 6 bytes each.")] = 700_000,
    min_count: Annotated[
        int, Option(min=2, help="Keep nothing rarer, so that private names cannot be got back. 2 suits public text.")
    ] = 10,
) -> None:
    """Copy a line reader's model, with a language model built from your text in place of any that it has."""
    from hwr_reader.decoding import arpa, calibration, counting, editing, language

    if not texts and not calibrate:
        raise hwr.UsageError("give files of text, a dataset to --calibrate on, or both")
    if not (profile or model) or not isinstance(recognizer := hwr.load(profile, model), hwr.Recognizer):
        raise hwr.UsageError("give the --profile or the --model of a line reader")
    old = editing.reader_model(recognizer)
    datasets = [hwr.read_dataset(folder) for folder in calibrate or ()]
    tables = [file for folder in calibrate or () for file in (folder, *folder.glob("labels.*"))]
    images = [sample.image for samples in datasets for sample in samples]
    hwr.Protected([old.origin, recognizer.profile.origin, *(texts or ()), *tables, *images]).check_model(output)

    state, card = dict(old.state(editing.READER)), dict[str, object]()
    if texts:
        state = {name: array for name, array in state.items() if not name.startswith(language.PREFIX)}
        contents = list(map(hwr.read_text, texts))
        if not any(map(arpa.is_arpa, contents)):
            corpora = [counting.Corpus(hwr.tidy(text).splitlines()) for text in contents]
            state |= counting.build(corpora, order, ngrams, min_count)
            state |= counting.build_words(corpora, word_ngrams, recognizer.profile.same, min_count)
            card["language_model_holds"] = counting.contents(order, min_count)
        elif len(texts) == 1:
            state |= arpa.from_arpa(texts[0], contents[0], order, ngrams, word_ngrams)
            card["language_model_holds"] = "the words and n-grams of an ARPA file; no number's digits"
        else:
            raise hwr.UsageError("an ARPA file is a whole language model: give it alone")
        editing.check_script(state)
        card["language_model"] = [file.name for file in texts]
    if calibrate:
        sets = [calibration.held_out(recognizer, samples) for samples in datasets]
        state = calibration.calibrate(state, sets, recognizer.profile.word_ends)
        card["calibration"] = [folder.absolute().name for folder in calibrate]
    editing.with_reader(old, state, card).save(output)
    print(f"Wrote {output}", file=sys.stderr)
