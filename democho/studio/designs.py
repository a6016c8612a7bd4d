"""Designs in progress, each in a thread of its own."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module

from democho.core.errors import InputError
from democho.methods.preparation import prepare
from democho.methods.records import Progress
from democho.runs.plan import Plan
from democho.studio.history import History, Origin
from democho.studio.planning import Options

MOST_AT_ONCE = 2  # each uses every core, so more would only slow them all


class Busy(InputError):
    """Too many designs are in progress."""


@dataclass
class DesignJob:
    """Its state is "waiting" for its turn, "compiling", "designing", "failed" or "done"."""

    state: str = "waiting"
    progress: Progress | None = None
    error: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return self.state not in ("failed", "done")


class Designs:
    def __init__(self, history: History, options: Options) -> None:
        self.jobs: dict[str, DesignJob] = {}
        self._history, self._options = history, options
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._ready = threading.Event()

    def warm_up(self) -> None:
        """Compile and import while the user draws."""
        try:
            prepare(self._options.device)
            import_module("democho.methods.democho")
        finally:
            self._ready.set()

    def start(self, outcomes: Sequence[tuple[Plan, Origin]]) -> list[str]:
        """Design for each plan in turn, and return the runs' ids."""
        with self._lock:
            self._check_room()
            ids = self._history.create(outcomes)
            self._launch(ids)
        return ids

    def resume(self, id: str) -> None:
        """The other outcome follows, if it has not finished either."""
        self._history.open(id)
        others = [other for other in self._history.origin(id).outcomes if self._history.is_unfinished(other)]
        with self._lock:
            if not self.is_active(id):
                self._check_room()
                self._launch([each for each in dict.fromkeys([id, *others]) if not self.is_active(each)])

    def is_active(self, id: str) -> bool:
        return id in self.jobs and self.jobs[id].active

    def close(self) -> None:
        """Stop every design, and wait until those under way have kept their best."""
        under_way = any(job.state == "designing" for job in self.jobs.values())
        for job in self.jobs.values():
            job.stop.set()
        for thread in self._threads if under_way else ():
            thread.join()

    def _check_room(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) >= MOST_AT_ONCE:
            raise Busy(f"{MOST_AT_ONCE} designs are already in progress. Wait for one, or stop it.")

    def _launch(self, ids: list[str]) -> None:
        jobs = {id: DesignJob() for id in ids}
        self.jobs |= jobs
        self._threads.append(threading.Thread(target=self._work, args=[jobs], daemon=True))
        self._threads[-1].start()

    def _work(self, jobs: dict[str, DesignJob]) -> None:
        for id, job in jobs.items():
            try:
                self._design(id, job)
                job.state = "done"
            except Exception as error:
                if not isinstance(error, InputError | OSError):
                    logging.getLogger(__name__).exception("The design %s failed.", id)
                job.error, job.state = str(error), "failed"

    def _design(self, id: str, job: DesignJob) -> None:
        job.state = "compiling"
        run = self._history.open(id)
        self._ready.wait()
        prepare(run.settings.device, run.mission.robots)
        if job.stop.is_set():  # before it began, so there is nothing to keep, and it can be resumed
            return
        job.state = "designing"
        for progress in run.design(threads=self._options.threads, stop=job.stop.is_set):
            job.progress = progress
        self._history.compare_outcomes(id)
