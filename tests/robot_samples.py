"""What the tests of the on-robot host share."""

import time


def commands(wheels):
    """What a stand-in robot was told from the start of its run."""
    return wheels.read_text().splitlines() if wheels.exists() else []


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_driving(wheels):
    return "12 12" in commands(wheels)


def before_each_step(lua, code):
    """`n` counts the steps from 1."""
    lua.write_text(f"{lua.read_text()}\nlocal usual, n = step, 0\nfunction step() n = n + 1; {code}; usual() end\n")
