"""Reads labelled documents: class folders of text files, or JSON Lines."""

import lzma
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

import hwr

TEXT_SUFFIXES = frozenset({".txt", ".text", ".md"})


class Document(NamedTuple):
    label: str
    text: str


class _Row(msgspec.Struct):
    label: str | int
    text: str


def read_documents(path: str | os.PathLike[str]) -> list[Document]:
    """Labels that differ only in letter case, spacing or Unicode form are one, spelt as it first appears."""
    path = Path(path)
    spellings: dict[str, str] = {}
    documents = []
    for label, text in _of_folders(path) if path.is_dir() else _of_lines(path):
        label = " ".join(unicodedata.normalize("NFC", label).split())
        documents.append(Document(spellings.setdefault(label.casefold(), label), text))
    if not documents:
        raise hwr.DatasetError(f"{path}: no documents; give a folder with one folder for each topic, or JSON Lines")
    return documents


def _of_folders(folder: Path) -> Iterator[Document]:
    for topic in sorted(folder.iterdir()):
        if topic.is_dir() and not topic.name.startswith((".", "__MACOSX")):
            if not (files := list(map(Path, hwr.find_inputs([topic], TEXT_SUFFIXES)))):
                raise hwr.DatasetError(f"{topic}: this topic has no .txt files")
            yield from (Document(topic.name, hwr.read_text(file, hwr.DatasetError)) for file in files)


def _of_lines(path: Path) -> Iterator[Document]:
    opener: Any = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from (_of_line(line, f"{path}, line {number}") for number, line in enumerate(file, 1) if line.strip())
    except OSError as error:
        raise hwr.DatasetError(f"{path}: {error.strerror}") from error
    except (lzma.LZMAError, EOFError) as error:
        raise hwr.DatasetError(f"{path}: not a whole xz file: {error}") from error
    except UnicodeDecodeError as error:
        raise hwr.DatasetError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def _of_line(line: str, where: str) -> Document:
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        row = msgspec.convert({key.strip().lower(): value for key, value in fields.items()}, _Row)
    except (msgspec.DecodeError, RecursionError) as error:
        raise hwr.DatasetError(f"{where}: each line must be a JSON object with `label` and `text`: {error}") from error
    if not str(row.label).strip():
        raise hwr.DatasetError(f"{where}: the label is empty")
    return Document(str(row.label), row.text)
