"""Run jobs on this machine's cores."""

import os
import shutil
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from loky import ProcessPoolExecutor, cpu_count

from democho.methods.preparation import prepare
from democho.studies.plan import Job
from democho.studies.worker import Answer, attempt, pack

DIED = "Its process died. It may have run out of memory, or crashed in code of your own."


def run_here(jobs: Sequence[Job], cores: int | None = None) -> Generator[tuple[Job, Answer], None, None]:
    """Each process is a pool of its own, since one that dies breaks all the jobs of its pool."""
    cores = cores or cpu_count()
    for device, robots in {(job.device, job.task.mission.robots) for job in jobs}:
        prepare(device, robots)  # compiled once, and not by every process
    scratch = tempfile.mkdtemp(prefix="democho-study-")  # a process that is killed cannot clear up after itself
    reader, writer = Pipe(duplex=False)  # every system closes the writer when this process ends, however it does
    new_pool = partial(ProcessPoolExecutor, 1, initializer=_set_up_worker, initargs=(reader, scratch))
    waiting, pools = deque(jobs), [new_pool() for _ in range(min(cores, len(jobs)))]
    running: dict[Future[Answer], tuple[Job, int]] = {}

    def submit_next(place: int) -> None:
        if waiting:
            job = waiting.popleft()
            running[pools[place].submit(attempt, pack(job), cores // len(pools))] = job, place

    try:
        for place in range(len(pools)):
            submit_next(place)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, place = running.pop(future)
                if died := isinstance(future.exception(), BrokenExecutor):
                    pools[place] = new_pool()
                submit_next(place)
                yield job, Answer(failure=DIED) if died else future.result()
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=bool(running))
        reader.close()
        writer.close()
        shutil.rmtree(scratch, ignore_errors=True)


def _set_up_worker(parent: Connection, scratch: str) -> None:
    """Leave Ctrl-C to the parent, end when it does, and keep temporary files in `scratch`."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            parent.recv_bytes()  # nothing is ever sent
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
