import threading

import pytest

import hwr
from hwr import cores


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(cores, "usable_cores", lambda: 3)


def test_threads_work_side_by_side_and_keep_the_order():
    together, before = threading.Barrier(3, timeout=30), threading.active_count()

    def doubled(number):
        together.wait()
        return 2 * number

    assert list(hwr.in_threads(doubled, range(30))) == list(range(0, 60, 2))
    assert threading.active_count() == before


def test_a_worker_with_one_core_starts_no_thread():
    with cores.at_most(1):
        assert set(hwr.in_threads(lambda _: threading.get_ident(), range(9))) == {threading.get_ident()}
