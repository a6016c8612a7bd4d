"""The parts of `democho verify` that need no ARGoS."""

import sys

import numpy as np
import pytest
from export_samples import STOP, disc
from typer.testing import CliRunner

from democho.argos.verification.api import StageComparison, Verification
from democho.argos.verification.installation import Installation, call, read_positions
from democho.argos.verification.summary import summarise
from democho.assessment.measures import compare
from democho.cli import app
from democho.core.errors import InputError
from democho.mission import Mission

MISSION = Mission(patches=[disc(0, 0, 0.3, colour="black")])


def verification(argos, fast):
    stage = StageComparison(120, argos, fast, compare(MISSION, argos, fast))
    return Verification(MISSION, Installation("3.0.0", "epuck-plugin"), 1, [stage])


def swarms(seed, runs):
    return np.random.default_rng(seed).normal(0, 0.25, (runs, 20, 2))


def test_without_argos_it_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "stop.fsm").write_text(str(STOP))
    with pytest.raises(InputError, match="no argos3 on PATH"):
        CliRunner().invoke(app, ["verify", "aac", str(tmp_path / "stop.fsm")], catch_exceptions=False)


def test_samples_of_one_distribution_seldom_disagree():
    alarms = [bool(verification(swarms(seed, 20), swarms(seed + 100, 100)).disagreements) for seed in range(30)]
    assert sum(alarms) <= 1


def test_a_real_difference_is_named():
    text = summarise(verification(swarms(1, 40) + np.array([0.2, 0]), swarms(2, 256)))
    assert "disagree, on robots on black, mean x." in text


def test_a_certain_but_negligible_difference_is_agreement():
    still = swarms(1, 1).repeat(40, axis=0)
    assert summarise(verification(still + 0.001, still)).endswith("the fast simulator agree.")


def test_positions_come_in_the_order_of_the_robots_and_must_be_complete():
    log = "".join(f"AT 3 epuck{i} 9.0 9.0\nFINAL epuck{i} {i}.0 -1.5\n" for i in reversed(range(11)))
    assert read_positions(log, "FINAL", 11).tolist() == [[i, -1.5] for i in range(11)]
    with pytest.raises(InputError, match="11 'FINAL' positions for 12 robots"):
        read_positions(log, "FINAL", 12)


def test_a_program_that_fails_is_quoted():
    with pytest.raises(InputError, match=r"status 1\. It said:\n\[FATAL\] no floor"):
        call([sys.executable, "-c", "raise SystemExit('\\x1b[1;31m[FATAL] no floor')"])


def test_the_picture_replaces_only_an_earlier_one(tmp_path, monkeypatch):
    found = verification(swarms(1, 4), swarms(2, 4))
    monkeypatch.setattr("democho.argos.verification.installation.find_argos", lambda: found.installation)
    monkeypatch.setattr("democho.argos.verification.api.verify", lambda *_, **__: found)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stop.fsm").write_text(str(STOP))
    (tmp_path / "verification.png").write_text("mine")
    codes = [CliRunner().invoke(app, ["verify", "aac", "stop.fsm", *more]).exit_code for more in ([], ["--force"], [])]
    assert codes == [1, 0, 0]
    assert (tmp_path / "verification.png").read_bytes().startswith(b"\x89PNG")
