"""Run jobs on a Dask cluster. All that they need and all that they give goes over its connections."""

import socket
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from democho.core.errors import InputError
from democho.studies.plan import Job
from democho.studies.worker import Answer, attempt, pack

SECONDS_TO_CONNECT = 10  # ample on a busy network, and short enough to wait for after a typing slip


@contextmanager
def connected(address: str) -> Iterator[Any]:
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install '.[cluster]' in a clone, here and on the workers.")
    from distributed import Client
    from distributed.comm import get_address_host_port

    try:
        # Dask itself takes half a minute over a wrong address.
        socket.create_connection(get_address_host_port(address), SECONDS_TO_CONNECT).close()
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, OverflowError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with client:
        yield client


def run_on(client: Any, jobs: Sequence[Job]) -> Generator[tuple[Job, Answer], None, None]:
    """Dask gives the jobs of a worker that dies to the others, and gives up on a job that has killed several."""
    from distributed import as_completed

    futures = {client.submit(attempt, pack(job), pure=False, priority=-job.repeat): job for job in jobs}
    for future in as_completed(futures, loop=client.loop):
        try:
            answer = future.result()
        except Exception as error:
            if future.cancelled():
                raise InputError("The scheduler has gone. Finished designs are kept; run the study again.") from None
            answer = Answer(failure=f"{type(error).__name__}: {error}")
        yield futures.pop(future), answer
        future.release()
