"""Trains the shipped topic model: python -m recipes.topics.build DATA"""

from pathlib import Path

import typer

from hwr_topics.datasets import read_documents
from hwr_topics.evaluation import evaluate
from hwr_topics.model import SHIPPED
from hwr_topics.training import train

CARD = {
    "data": ["VNTC's ten topics (Hoang, Dinh, Nguyen and Ngo, 2007), training part"],
    "terms": "Research only: the corpus is under the MIT licence, but the rights of its newspapers are not addressed.",
}


def main(packed: Path, output: Path = SHIPPED) -> None:
    trained = train(read_documents(packed / "text/vntc-train.jsonl.xz"), card=CARD)
    scores = trained.model.card["scores"]
    scores["vntc-test accuracy"] = round(
        evaluate(trained, read_documents(packed / "text/vntc-test.jsonl.xz")).accuracy, 4
    )
    trained.model.save(output)
    print(f"{output}: {scores}")


if __name__ == "__main__":
    typer.run(main)
