import numpy as np
import pytest

torch, onnx = pytest.importorskip("torch"), pytest.importorskip("onnx")

import hwr  # noqa: E402
from hwr_reader.network import Network  # noqa: E402
from hwr_reader.training.export import export_finder, export_reader  # noqa: E402
from hwr_reader.training.finder import Finder  # noqa: E402
from hwr_reader.training.net import Reader, Shape, with_margins  # noqa: E402
from hwr_reader.training.weights import unpack_reader  # noqa: E402

SHAPE = Shape((16, 16, 32), 32, (1, 2))
STRIPS = list(np.random.default_rng(0).random((4, 48, 80), np.float32))
BATCH = np.stack([with_margins(strip) for strip in STRIPS])[:, None]


def settled(net, batch):
    """With the normalisation statistics that training would leave."""
    with torch.no_grad():
        for _ in range(30):
            net(torch.from_numpy(batch))
    return net.eval()


def run(net, batch):
    return net.eval()(torch.from_numpy(batch)).detach().numpy()


def difference(found, expected):
    assert found.shape == expected.shape
    return (found - expected).std() / expected.std()


@pytest.fixture(scope="module")
def reader():
    torch.manual_seed(0)
    return settled(Reader([" ", "a", "e", "ê", "ạ"], SHAPE), BATCH)


@pytest.fixture(scope="module")
def state(reader):
    return export_reader(reader, STRIPS)


def test_the_integer_reader_agrees_with_the_float_one(reader, state):
    assert difference(Network(state["graph"])(BATCH), run(reader, BATCH)) < 0.1


def test_the_integer_finder_agrees_with_the_float_one():
    torch.manual_seed(0)
    images = np.random.default_rng(0).uniform(-1, 1, (4, 1, 64, 96)).astype(np.float32)
    finder = settled(Finder(), images)
    found, expected = Network(export_finder(finder, list(images[:, 0]))["graph"])(images), run(finder, images)
    assert found == pytest.approx(expected, rel=0.2)
    assert difference(found[:, 0], expected[:, 0]) < 0.15


def test_no_pair_of_products_can_overflow_on_a_cpu_without_vnni(state):
    constants = map(onnx.numpy_helper.to_array, onnx.load_from_string(state["graph"].tobytes()).graph.initializer)
    largest = max(np.abs(array.astype(int)).max() for array in constants if array.dtype == np.int8)
    assert 0 < 2 * 255 * largest < 2**15


def test_fine_tuning_starts_from_the_exported_weights(reader, state):
    assert difference(run(unpack_reader(state), BATCH), run(reader, BATCH)) < 0.01


def test_a_model_without_those_weights_is_refused(state):
    with pytest.raises(hwr.ModelError, match="fine-tuning"):
        unpack_reader({name: array for name, array in state.items() if name != "net/parts"})


@pytest.mark.parametrize("shape", [SHAPE, Shape((16, 32, 48), 64, (1, 2, 1), (2, 2))])
def test_a_grown_reader_starts_by_reading_as_before(reader, shape):
    grown = reader.grown([*reader.symbols, "°", "ệ"], shape)
    assert difference(run(grown, BATCH)[..., :-2], run(reader, BATCH)) < 0.05
