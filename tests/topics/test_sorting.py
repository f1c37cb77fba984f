import io
import json
import lzma
import subprocess
import sys
import unicodedata
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from PIL import Image, ImageDraw, ImageFont
from sklearn.svm import SVC

import hwr
from hwr.fonts import LATIN
from hwr_topics.datasets import Document, read_documents
from hwr_topics.evaluation import evaluate
from hwr_topics.fitting import Space, fit
from hwr_topics.model import TopicModel
from hwr_topics.options import Classifier, Options, Reducer
from hwr_topics.scoring import KERNELS, as_matrix, scores
from hwr_topics.terms import Vector, Vocabulary, syllables_of
from hwr_topics.training import train

VNTC = Path(__file__).resolve().parents[3] / "shared/data/text/vntc-test.jsonl.xz"
WORDS = {
    "Bếp": "nước mắm, rau thơm, nấu canh, thịt kho, gạo nếp, hành tỏi",
    "Thể thao": "bóng đá, cầu thủ, trọng tài, bàn thắng, sân cỏ, vô địch",
    "Thời tiết": "mưa rào, gió mùa, nhiệt độ, sương mù, nắng nóng, áp thấp",
}
COMMON = ["hôm nay", "rất nhiều", "chúng tôi", "đã có", "trong ngày"]
SPORT = """Đội tuyển bóng đá thắng trận chung kết
nhờ hai bàn của tiền đạo trong hiệp hai.
Huấn luyện viên khen các cầu thủ."""
HEALTH = "Bác sĩ khuyên bệnh nhân tiểu đường uống thuốc đều và đo huyết áp mỗi ngày."


def corpus(seed, count=12, topics=tuple(WORDS)):
    rng = np.random.default_rng(seed)
    return [
        Document(topic, " ".join([*rng.choice(WORDS[topic].split(", "), 6), *rng.choice(COMMON, 3)]))
        for topic in topics
        for _ in range(count)
    ]


def as_lines(documents):
    return "".join(json.dumps(document._asdict()) + "\n" for document in documents)


def rows(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    "spelling", ["HÒA THỦY ĐÔNG", "hoà thuỷ\nđông", unicodedata.normalize("NFD", "hòa thuỷ đông"), "hòa_thủy Ðông"]
)
def test_spellings_of_one_text_give_the_same_terms(spelling):
    assert syllables_of(spelling) == syllables_of("hòa thủy đông")


def test_tones_and_marks_tell_terms_apart():
    assert len(set(syllables_of("ma má mà mả mã mạ mâ mă mấ"))) == 9


@given(st.text("aăâeêoôơuưyđhnAÔ .,\n\u0300\u0301\u0303\u0309\u0323"))
def test_unicode_form_never_matters(text):
    assert syllables_of(unicodedata.normalize("NFD", text)) == syllables_of(unicodedata.normalize("NFC", text))


def test_words_are_pairs_that_no_punctuation_parts():
    documents = [syllables_of("học sinh, giỏi")]
    assert len(Vocabulary.learn(documents, "syllables", 99)) == 3
    assert len(Vocabulary.learn(documents * 5, "words", 99)) == 4


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        ("boolean", [1, 1]),
        ("tf", [1 + np.log(3), 1]),
        ("idf", [np.log(3 / 2), np.log(3)]),
        ("tfidf", [(1 + np.log(3)) * np.log(3 / 2), np.log(3)]),
    ],
)
def test_the_weights(weight, expected):
    vocabulary = Vocabulary.learn([["a", "b"], ["a"]], "syllables", 9)
    weights = vocabulary.weigh(["a", "a", "b", "a", "unknown"], weight).weights
    np.testing.assert_allclose(weights, expected / np.linalg.norm(expected), atol=1e-3)


@pytest.mark.parametrize("classifier", get_args(Classifier))
@pytest.mark.parametrize("reducer", get_args(Reducer))
@pytest.mark.parametrize("topics", [2, 3])
def test_every_combination_learns_and_survives_its_file(tmp_path, reducer, classifier, topics):
    names = tuple(WORDS)[:topics]
    trained = train(corpus(0, topics=names), Options(reducer=reducer, dimensions=5, classifier=classifier))
    trained.model.save(tmp_path / "own.hwr")
    opened, unseen = TopicModel.open(tmp_path / "own.hwr"), corpus(1, 4, names)
    assert evaluate(opened, unseen).accuracy == 1
    assert list(opened.sort(text for _, text in unseen)) == list(trained.sort(text for _, text in unseen))


@pytest.mark.parametrize("classifier", KERNELS)
def test_kernel_machines_decide_as_scikit_learn_does(classifier):
    vectors = [Vector(np.arange(4), weights) for weights in np.random.default_rng(0).uniform(size=(60, 4))]
    matrix, labels = as_matrix(vectors, 4), np.arange(60) % 4
    pairwise = SVC(decision_function_shape="ovo", **KERNELS[classifier]).fit(matrix, labels).decision_function(matrix)
    found = scores(vectors, 4, classifier, fit(Space(matrix), labels, classifier, 0))
    np.testing.assert_allclose(found[:, 0], pairwise[:, :3].min(axis=1), atol=1e-4)
    np.testing.assert_allclose(found[:, 3], (-pairwise[:, [2, 4, 5]]).min(axis=1), atol=1e-4)


def test_one_document_of_each_topic_is_enough():
    [verdict] = train([Document(*item) for item in WORDS.items()]).sort(["trọng tài thổi còi"])
    assert verdict.topic == "Thể thao"


def test_precision_and_recall():
    model, weather = train(corpus(0)), WORDS["Thời tiết"]
    found = evaluate(model, [Document("bếp", WORDS["Bếp"]), Document("Bếp", weather), Document("Thời tiết", weather)])
    assert found.accuracy == pytest.approx(2 / 3)
    assert found.topics == {"Bếp": (1, 0.5, 2), "Thể thao": (None, None, 0), "Thời tiết": (0.5, 1, 1)}


def test_every_form_of_a_dataset_reads_alike(tmp_path):
    documents = corpus(0, 2)
    for number, (label, text) in enumerate(documents):
        folder = tmp_path / "folders" / unicodedata.normalize("NFD", label)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.TXT").write_text(text, encoding="utf-8-sig")
        (folder / ".DS_Store").write_bytes(b"\xff")
    (tmp_path / "plain.jsonl").write_text(as_lines(documents))
    (tmp_path / "packed.jsonl.xz").write_bytes(lzma.compress(as_lines(documents).encode()))
    untidy = as_lines(documents).replace("\n", "\r\n\r\n").replace('{"label"', '{"id": 1, "Label"')
    (tmp_path / "untidy.jsonl").write_text(untidy, encoding="utf-8-sig")
    for dataset in tmp_path.iterdir():
        assert sorted(read_documents(dataset)) == sorted(documents), dataset


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"", "no documents"),
        ("a.jsonl", b'{"label": "a", "text": "x"}\n{"label": "b"}', "line 2: each line must be"),
        ("a.jsonl", b"label,text\na,x", "line 1: each line must be"),
        ("a.jsonl", b'{"label": " ", "text": "x"}', "the label is empty"),
        ("a.jsonl", '{"label": "a", "text": "x"}'.encode("utf-16"), "not UTF-8"),
        ("a.jsonl", b'{"label": "a", "text": "x"}', "two topics"),
        ("a.jsonl", b'{"label": "a", "text": "x"}\n{"label": "b", "text": "..."}', "'b' is empty"),
        ("a.jsonl.xz", lzma.compress(b"\n" * 99)[:-9], "not a whole xz file"),
    ],
)
def test_a_bad_dataset_is_named_with_its_fault(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    result = cli("topics", "train", tmp_path / name, "--output", tmp_path / "own.hwr")
    assert result.exit_code == hwr.DatasetError.exit_code
    assert message in result.stderr
    assert not (tmp_path / "own.hwr").exists()


def test_train_eval_and_run(cli, tmp_path):
    dataset, model, note = tmp_path / "notes.jsonl", tmp_path / "own.hwr", tmp_path / "note.txt"
    dataset.write_text(as_lines(corpus(0)))
    note.write_text("Chiều nay có mưa rào.", encoding="utf-8")
    assert cli("topics", "train", dataset, "--output", model, "--reducer", "lda-gsvd").exit_code == 0
    scored = rows(cli("topics", "eval", dataset, "--model", model))
    assert scored[0] == ["accuracy 100.00% on 36 documents"]
    assert scored[3] == ["Bếp", "100.00%", "100.00%", "12"]
    assert rows(cli("topics", "run", "--model", model, note))[0][:2] == [str(note), "Thời tiết"]
    assert "no topic 'Bếp'" in cli("topics", "eval", dataset).stderr
    assert "is an input" in cli("topics", "train", dataset, "--output", dataset).stderr
    assert read_documents(dataset) == corpus(0)


def test_run_goes_on_past_empty_and_bad_documents(cli, tmp_path):
    for name, text in {"1.txt": SPORT, "2.txt": " \n...", "4.txt": HEALTH}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "3.txt").write_bytes(b"\xff\xfe")
    result = cli("topics", "run", tmp_path, tmp_path / "missing.txt")
    assert [(Path(source).name, topic) for source, topic, _ in rows(result)] == [
        ("1.txt", "The thao"),
        ("2.txt", ""),
        ("4.txt", "Suc khoe"),
    ]
    assert [float(confidence) > 0.8 for *_, confidence in rows(result)] == [True, False, True]
    assert result.exit_code == hwr.InputError.exit_code
    assert "3.txt: not UTF-8" in result.stderr and "missing.txt" in result.stderr


def test_run_takes_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(HEALTH.encode())))
    assert rows(cli("topics", "run", "-"))[0][:2] == ["-", "Suc khoe"]


def test_images_and_pdfs_are_read_first(cli, tmp_path):
    blank, page = Image.new("L", (900, 260), 255), Image.new("L", (900, 260), 255)
    ImageDraw.Draw(page).text((30, 30), SPORT, 0, ImageFont.truetype(LATIN, 36), spacing=28)
    page.save(tmp_path / "1.png")
    blank.save(tmp_path / "2.pdf", save_all=True, append_images=[page], resolution=200)
    blank.save(tmp_path / "3.png")
    assert [topic for _, topic, _ in rows(cli("topics", "run", tmp_path))] == ["The thao", "The thao", ""]


def test_other_models_are_refused(tmp_path):
    with pytest.raises(hwr.ModelError, match="not a topic model"):
        TopicModel.open(hwr.load_profile("digits-rodt").model)
    model = train(corpus(0, 2)).model
    with pytest.raises(hwr.ModelError, match="newer"):
        TopicModel(structs.replace(model, profile=model.profile | {"version": 2}))
    with pytest.raises(hwr.ModelError, match="damaged"):
        TopicModel(structs.replace(model, arrays={}))


def test_the_shipped_model_needs_only_numpy():
    script = f"""
import sys
from hwr_topics.model import TopicModel
print(next(TopicModel.open().sort([{HEALTH!a}])).topic, sorted({{"sklearn", "scipy", "cv2"}} & set(sys.modules)))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "Suc khoe []\n", done.stderr


@pytest.mark.skipif(not VNTC.exists(), reason="the real data is not beside this checkout")
def test_the_shipped_model_sorts_real_news_and_knows_how_sure_it_is():
    documents = read_documents(VNTC)
    topics, confidences = zip(*TopicModel.open().sort(text for _, text in documents), strict=True)
    accuracy = np.mean([topic == label for topic, (label, _) in zip(topics, documents, strict=True)])
    assert accuracy >= 0.93
    assert np.mean(confidences) == pytest.approx(accuracy, abs=0.02)


def test_a_model_does_not_give_back_a_rare_name_or_number():
    private = [Document("Bếp", "Trần Thị Xuyến 0912345678")] * 4
    terms = Vocabulary(train([*corpus(0), *private]).model.state("topics.terms"))
    counts = [len(terms.weigh(syllables_of(text), "tf").columns) for text in ("0912345678", "Thị Xuyến", "hôm nay")]
    assert counts == [0, 2, 3]  # two syllables, and then two with their pair
