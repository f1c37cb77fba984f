"""`hwr topics`"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import hwr
from hwr_topics.options import Classifier, Options, Reducer, Terms, Weight

command = Typer(no_args_is_help=True, help="Sort Vietnamese documents by topic.")

DatasetArgument = Annotated[
    Path,
    Argument(metavar="DATASET", help="A folder of .txt files for each topic, or JSON Lines with `label` and `text`."),
]
ModelOption = Annotated[
    Path | None, Option("--model", metavar="FILE.hwr", help="A topic model; by default, ten news topics.")
]
USUAL = Options()
ON_ONE_LINE = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r"})


@command.command()
def train(
    dataset: DatasetArgument,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.hwr", help="The model file to write.")],
    terms: Annotated[Terms, Option(help="Syllables alone, or with their common pairs as words.")] = USUAL.terms,
    vocabulary: Annotated[int, Option(min=2, help="The most terms to keep.")] = USUAL.vocabulary,
    weight: Annotated[Weight, Option(help="How a term in a document is weighed.")] = USUAL.weight,
    reducer: Annotated[Reducer, Option(help="How vectors are shortened.")] = USUAL.reducer,
    dimensions: Annotated[int, Option(min=1, help="How many dimensions LSI keeps.")] = USUAL.dimensions,
    classifier: Annotated[Classifier, Option(help="What tells the topics apart.")] = USUAL.classifier,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")] = USUAL.seed,
) -> None:
    """Learn topics from labelled documents, and write one model file."""
    from hwr_topics import training
    from hwr_topics.datasets import read_documents

    hwr.Protected([dataset]).check_model(output)
    options = Options(terms, vocabulary, weight, reducer, dimensions, classifier, seed)
    with hwr.progress_bar() as progress:
        trained = training.train(read_documents(dataset), options, progress, {"data": [dataset.absolute().name]})
    trained.model.save(output)
    card = trained.model.card
    scores = "".join(f", {name} {value:.1%}" for name, value in card["scores"].items())
    print(f"Wrote {output}: {card['documents']} documents, {len(trained.topics)} topics{scores}", file=sys.stderr)


@command.command("eval")
def evaluate(dataset: DatasetArgument, model: ModelOption = None) -> None:
    """Print a model's accuracy on labelled documents, and each topic's precision and recall."""
    from hwr_topics import evaluation
    from hwr_topics.datasets import read_documents
    from hwr_topics.model import TopicModel

    sorter, documents = TopicModel.open(model), read_documents(dataset)
    scores = evaluation.evaluate(sorter, documents)
    print(f"accuracy {scores.accuracy:.2%} on {len(documents)} documents\n\ntopic\tprecision\trecall\tdocuments")
    for topic, (*shares, count) in scores.topics.items():
        print(topic, *("-" if share is None else f"{share:.2%}" for share in shares), count, sep="\t")


@command.command()
def run(
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Text files, images, PDFs, folders of them, or - for text.")
    ],
    model: ModelOption = None,
    profile: Annotated[str, Option("--profile", "-p", help="The profile that reads images and PDFs.")] = "vietnamese",
) -> None:
    """Print a line for each document: its source, its topic and the confidence, separated by tabs."""
    from hwr_topics.model import TopicModel

    sorter = TopicModel.open(model)
    reader = cache(lambda: hwr.load(profile))  # text files should not wait for it
    failed = False
    for source in _sources(inputs):
        try:
            [(topic, confidence)] = sorter.sort([_text_of(source, reader)])
        except hwr.InputError as error:
            print(f"hwr: {error}", file=sys.stderr)
            failed = True
        else:
            print(source.translate(ON_ONE_LINE), topic or "", f"{confidence:.3f}", sep="\t", flush=True)
    if failed:
        raise Exit(hwr.InputError.exit_code)


def _sources(inputs: Sequence[str]) -> Iterator[str]:
    """A folder with no documents is passed on, to be named as a bad input."""
    from hwr_topics.datasets import TEXT_SUFFIXES

    for source in inputs:
        yield from list(hwr.find_inputs([source], TEXT_SUFFIXES | _scan_suffixes())) or [source]


def _text_of(source: str, reader: Callable[[], "hwr.Recognizer"]) -> str:
    if source == "-":
        try:
            return sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise hwr.InputError("standard input is not UTF-8 text") from error
    path = Path(source)
    if path.is_dir():
        raise hwr.InputError(f"{source}: no text files, images or PDFs can be read there")
    if path.suffix.lower() in _scan_suffixes():
        return "\n".join(page.text for page in reader().read_all(source))
    return hwr.read_text(path)


def _scan_suffixes() -> frozenset[str]:
    return hwr.IMAGE_SUFFIXES | {".pdf"}
