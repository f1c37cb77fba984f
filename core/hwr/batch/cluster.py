"""Workers on a Dask cluster. They share no disk with us, so the model and each page travel with the tasks."""

import pickle
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from hwr.batch.workers import Pending, Result, Workers, read_scans
from hwr.errors import HwrError, InputError, UsageError, needs_extra
from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan

with needs_extra("cluster"):
    import distributed

_Client: Any = distributed.Client  # its methods have no annotations
_CONNECT_SECONDS = 10
_TASKS_EACH = 4


class Cluster(Workers):
    def __init__(self, reader: Reader, address: str) -> None:
        super().__init__(reader)
        try:
            self._client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
        if not self._client.nthreads():
            print(f"hwr: waiting for a worker to join {address}", file=sys.stderr)
            self._client.wait_for_workers(1)
        self.lookahead = _TASKS_EACH * max(sum(self._client.nthreads().values()), _TASKS_EACH)
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task, not scattered data: the scheduler can then make it again after the workers that held it have died.
        self._remote = self._client.submit(pickle.loads, pickle.dumps(reader.portable()), pure=False)

    def submit(self, scans: Sequence[Scan]) -> Pending:
        packed = list(map(_detached, scans))
        future = self._client.submit(_read, self._remote, packed, pure=False)

        def collect() -> list[Result]:
            try:
                results: list[Result] = future.result()
            except distributed.KilledWorker:
                return [InputError(f"{scan.name}: every worker that tried it died") for scan in scans]
            except distributed.CancelledError as error:
                raise UsageError("the connection to the Dask scheduler was lost") from error
            return results

        return collect

    def close(self) -> None:
        self._client.close()


def _detached(scan: Scan) -> Scan | HwrError:
    try:
        return scan.detached()
    except InputError as error:
        return error


def _read(reader: Reader, packed: list[Scan | HwrError]) -> list[Result]:
    return [item if isinstance(item, HwrError) else read_scans(reader, [item])[0] for item in packed]
