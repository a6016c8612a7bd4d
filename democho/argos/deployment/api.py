"""One run of a swarm of physical robots."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from democho.argos.deployment.addresses import parse_addresses
from democho.argos.deployment.bundle import Bundle, automode_bundle, host_bundle
from democho.argos.deployment.connection import SSH_FAILED, STOPPED, Connection
from democho.core.arguments import checked
from democho.core.errors import InputError

PREPARING_SECONDS = 90  # to copy half a megabyte to each of many robots over Wi-Fi, and to set them up
STOPPING_SECONDS = 7  # by then a robot that hears nothing has stopped by itself
EARLY_SECONDS = 1  # more than robots' clocks drift in the longest mission
LATENESS, LATE_SECONDS = 1.5, 15  # AutoMoDe counts ticks, and they may each run over


@checked
def deploy(
    folder: Path,
    robots: Iterable[str],
    *,
    program: Path | None = None,
    automode: Path | None = None,
    ssh_config: Path | None = None,
    on_ready: Callable[[], object] = lambda: None,
    on_start: Callable[[float], object] = lambda seconds: None,
) -> None:
    """Run an exported controller on all the robots, and return when they have finished.

    `program` is democho-host, and `automode` is AutoMoDe's program, to use in its place. The robots start when
    `on_ready` returns, and `on_start` is then given the length of the run. Any exception stops them all.
    """
    if program and automode:
        raise InputError("Give --program or --automode, and not both.")
    addresses, ssh = parse_addresses(robots), _ssh_command(ssh_config)
    if (folder / "robots").is_dir():
        folder /= "robots"
    bundle = automode_bundle(folder, automode) if automode else host_bundle(folder, program)
    swarm: list[Connection] = []
    try:
        swarm.extend(Connection(ssh, address, bundle) for address in addresses)
        _wait(lambda: all(robot.ready or robot.status is not None for robot in swarm), PREPARING_SECONDS)
        _check_ready(swarm)
        on_ready()
        _check_ready(swarm)
        _run(swarm, bundle, on_start)
    finally:
        _stop(swarm)


def _ssh_command(config: Path | None) -> list[str]:
    if not (ssh := shutil.which("ssh")):
        raise InputError("The program ssh was not found. Install OpenSSH's client.")
    if config and not config.is_file():
        raise InputError(f"{config}: there is no such file.")
    return [ssh, "-F", str(config.resolve())] if config else [ssh]


def _check_ready(swarm: Sequence[Connection]) -> None:
    unready = [robot for robot in swarm if not robot.ready or robot.status is not None]
    _refuse("No robot was started, as not all were ready.", unready)


def _run(swarm: Sequence[Connection], bundle: Bundle, on_start: Callable[[float], object]) -> None:
    """One word starts each robot, so their clocks do not matter."""
    earliest_end = time.monotonic() + bundle.seconds - EARLY_SECONDS
    for robot in swarm:
        robot.start()
    on_start(bundle.seconds)

    def failed() -> list[Connection]:
        return [robot for robot in swarm if robot.status or (robot.status == 0 and robot.ended_at < earliest_end)]

    _wait(lambda: bool(failed()) or not _running(swarm), LATENESS * bundle.seconds + LATE_SECONDS)
    _refuse("The run was stopped, as not all robots kept to it.", failed() or _running(swarm))


def _stop(swarm: Sequence[Connection]) -> None:
    running = _running(swarm)
    for robot in swarm:
        robot.stop()
    _wait(lambda: not any(robot.ready for robot in _running(swarm)), STOPPING_SECONDS)
    silent = [robot.name for robot in running if robot.started and robot.status not in STOPPED]
    for robot in swarm:
        robot.abandon()
    if silent:
        logging.getLogger(__name__).warning("These did not confirm that they have stopped: %s.", ", ".join(silent))


def _running(swarm: Sequence[Connection]) -> list[Connection]:
    return [robot for robot in swarm if robot.status is None]


def _wait(is_over: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_over() and time.monotonic() < deadline:
        time.sleep(0.02)


def _refuse(heading: str, robots: Sequence[Connection]) -> None:
    if robots:
        reports = ("\n    ".join([f"  {robot.name}: {_fault(robot)}", *robot.errors]) for robot in robots)
        raise InputError("\n".join([heading, *reports]))


def _fault(robot: Connection) -> str:
    if robot.status is None:
        return "it did not finish in time." if robot.ready else f"it was not ready after {PREPARING_SECONDS} s."
    if robot.status == SSH_FAILED:
        return "the connection failed, or its program was killed."
    if robot.status in STOPPED:
        return "its program was stopped early. The connection may have fallen silent."
    return f"its program failed, with status {robot.status}."
