import json
import unicodedata
from pathlib import Path

import pytest

import hwr
from hwr.learning.evaluation import split_folds
from tests.core.toy.toy_script import write

NFD = unicodedata.normalize("NFD", "ệ")


def labels(folder):
    return sorted(sample.text for sample in hwr.read_dataset(folder))


def table(text, name="labels.tsv"):
    Path("set", name).write_bytes(text.encode())
    return "set"


@pytest.fixture
def images(toy, save):
    save("set/1.png", "a")
    save("set/2.png", "ệ")


@pytest.mark.parametrize(
    "text",
    [
        'path\ttext\n1.png\tSố 3, "A"\n2.png\tệ\n',
        f'\ufeffMy labels\r\n\r\nText\t PATH \tnote\r\nSố 3,  "A" \t1.png\t\r\n\t\t\r\n{NFD}\t.\\2.png\tfine',
        'path\ttext\n1.png\t"Số 3, ""A"""\n2.png\tệ\n',
        'path;text\n1.png;"Số 3, ""A"""\n2.png;ệ\n',
        '"path","text"\n"1.png","Số 3, ""A"""\n"2.png","ệ"\n',
    ],
)
def test_a_table_as_people_save_it(images, text):
    assert labels(table(text)) == ['Số 3, "A"', "ệ"]


def test_a_spreadsheet_quotes_a_label_with_a_line_break(images):
    assert labels(table('path\ttext\r\n1.png\t"a\n""b"""\r\n2.png\tc\r\n')) == ['a\n"b"', "c"]
    assert labels(table('path\ttext\n1.png\t"a\n2.png\tb"\n')) == ['"a', 'b"']


def test_quotation_marks_in_a_plain_table_are_text(images):
    assert labels(table('path\ttext\n1.png\t" giấy "\n2.png\t" a\\nb\n')) == ['" a\nb', '" giấy "']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.png\ta\n", "no header"),
        ("path,text\n1.png,Số 3, Huế\n", "line 2: more cells"),
        ("path\ttext\n1.png a\n", "line 2: a row needs"),
        ("path\ttext\n1.png\ta\n9.png\tb\n", r"missing image .*9\.png"),
    ],
)
def test_a_faulty_table_is_explained(images, text, message):
    with pytest.raises(hwr.DatasetError, match=message):
        hwr.read_dataset(table(text))


def test_class_folders_names_and_pairs(toy, save):
    for char in ("a", NFD):
        save(f"folders/{char}/1.png", "a")
        save(f"names/{char}_01.png", "a")
        save(f"pairs/{len(char)}.png", "a")
        Path(f"pairs/{len(char)}.gt.txt").write_text(f"{char}\n", encoding="utf-8")
    assert labels("folders") == labels("names") == labels("pairs") == ["a", "ệ"]
    Path("folders/b").mkdir()
    Path("pairs/1.png").unlink()
    for folder, message in (("folders", "empty class folders.b"), ("pairs", r"missing image for pairs.1\.gt")):
        with pytest.raises(hwr.DatasetError, match=message):
            hwr.read_dataset(folder)


@pytest.mark.parametrize("layout", ["page", "alto"])
def test_exported_layouts_are_datasets_of_lines(toy, cli, save, layout):
    cli("run", "-p", toy, "--format", layout, "--output", "set", save("set/p.png", "ab c\nệ"))
    samples = hwr.read_dataset("set")
    assert [(sample.text, sample.region().image.shape) for sample in samples] == [("ab c", (10, 54)), ("ệ", (10, 12))]
    assert hwr.evaluate(hwr.load(toy), samples).exact == 1


def test_train_writes_a_model_and_nfd_labels_train_as_nfc(images, cli):
    for name, label in (("nfc.hwr", "ệ"), ("nfd.hwr", NFD)):
        assert (
            cli("train", "-p", "toy.toml", "--output", name, table(f"path\ttext\n1.png\tx\n2.png\t{label}\n")).exit_code
            == 0
        )
    assert Path("nfc.hwr").read_bytes() == Path("nfd.hwr").read_bytes()
    assert cli("run", "--model", "nfd.hwr", "set").stdout.split() == ["x", "ệ"]
    assert "is an input" in cli("train", "--from", "nfc.hwr", "--output", "nfc.hwr", "set").stderr
    assert "train it afresh" in cli("train", "--from", "nfc.hwr", "--output", "more.hwr", "set").stderr


def test_eval_gives_rates_confusions_and_a_report(toy, cli, save):
    save("set/1.png", "ab ca")
    save("set/2.png", "ệ")
    table(f"path\ttext\n1.png\tab <ba\n2.png\t{NFD}\n")
    scores = json.loads(cli("eval", "-p", toy, "--format", "json", "--report", "r.html", "set").stdout)
    assert (scores["cer"], scores["wer"], scores["exact"]) == (2 / 7, 1 / 3, 1 / 2)
    assert sorted(row["label"] for row in scores["confusions"]) == ["<", "b"]
    report = Path("r.html").read_text()
    assert report.count("data:image/png") == 1 and "&lt;" in report
    assert "CER 16.67%" in cli("eval", "-p", toy, "--ignore", "<", "set").stdout


def test_scoring_leaves_out_what_labels_do():
    assert hwr.Scoring(ignore_case=True, as_space=",.-").clean("TP.Huế,\n Số-3") == "tp huế số 3"
    assert hwr.Scoring(only="0123456789", first_line=True).clean("12A-3\n45") == "123"
    assert hwr.Scoring(same=(("oà", "òa"),)).clean("hòa hoà") == "hoà hoà"


def test_folds_keep_a_writer_on_one_side():
    samples = [hwr.Sample(write("a"), "a", str(index % 5)) for index in range(23)]
    folds = list(split_folds(samples, 3, seed=0))
    assert sum(len(held) for _, held in folds) == 23
    assert not any({s.writer for s in rest} & {s.writer for s in held} for rest, held in folds)


def test_eval_with_folds_trains_afresh(toy, cli, save):
    for index in range(6):
        save(f"set/{'xy'[index % 2]}_{index}.png", "ac"[index % 2])
    scores = json.loads(cli("eval", "-p", toy, "--folds", 3, "--format", "json", "set").stdout)
    assert [(fold["samples"], fold["exact"]) for fold in scores["folds"]] == [(2, 1)] * 3


def test_a_profile_is_a_scikit_learn_estimator(toy):
    from sklearn.model_selection import cross_val_score

    images, classes = [write(char) for char in "abc" * 4], [7, 8, 9] * 4
    assert cross_val_score(hwr.as_estimator(toy), images, classes, cv=2).tolist() == [1, 1]
