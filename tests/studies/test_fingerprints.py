"""A design is used again only for the code that made it."""

import os
import subprocess
import sys

import pytest
from workbench_samples import TINY

from democho.core import fingerprints
from democho.studies.study_file import load_study

LAB = """import functools, os, threading

def scaled(factor, mission, positions):
    import lab_late
    return factor

def closure(factor):
    return lambda mission, positions: factor * len({"a", "b", "c"} & WORDS)

class Instance:
    def __init__(self, factor):
        self.factor, self.lock = factor, threading.Lock()
    def __call__(self, mission, positions):
        return self.factor

WORDS, FACTOR = {"a", "b", "c", "d"}, int(os.environ.get("FACTOR", 1))
partial1, partial2 = (functools.partial(scaled, k * FACTOR) for k in (1, 2))
closure1, closure2 = closure(FACTOR), closure(2 * FACTOR)
instance1, instance2 = Instance(FACTOR), Instance(2 * FACTOR)
lambda1, lambda2 = lambda m, p: FACTOR, lambda m, p: 2 * FACTOR
"""
HOOKS = [f"{kind}{k}" for kind in ("partial", "closure", "instance", "lambda") for k in (1, 2)]


@pytest.fixture
def keys(tmp_path):
    missions = ", ".join(f'{{ mission = "tiny.toml", name = "{hook}", objective = "lab:{hook}" }}' for hook in HOOKS)
    study = f'format = 1\nrepeats = 1\nmethods = ["chocolate"]\nmissions = [{missions}]'
    files = {"study.toml": study, "tiny.toml": TINY, "lab.py": LAB, "lab_late.py": "import lab_far", "lab_far.py": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda: {job.key for job in load_study(tmp_path / "study.toml").jobs}


def test_hooks_without_names_differ_by_what_they_hold(keys, monkeypatch):
    before = keys()
    assert len(before) == len(HOOKS)
    monkeypatch.setenv("FACTOR", "3")
    assert not before & keys()


def test_a_helper_counts_however_it_is_imported(keys, tmp_path):
    before = keys()
    (tmp_path / "analysis.py").write_text("UNRELATED = 1")
    assert keys() == before
    (tmp_path / "lab_far.py").write_text("CHANGED = 1")
    assert not before & keys()


def test_democho_s_own_source_counts(keys, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(fingerprints, "OWN_PACKAGES", ("democho", "clone"))
    monkeypatch.setattr("democho.studies.plan.democho_fingerprint", fingerprints.democho_fingerprint.__wrapped__)
    (tmp_path / "clone.py").write_text("A = 1")
    before = keys()
    (tmp_path / "clone.py").write_text("A = 2")
    assert not before & keys()


@pytest.mark.usefixtures("keys")
def test_a_fingerprint_is_the_same_in_every_process(tmp_path):
    code = (
        "import lab; from democho.core.fingerprints import hook_fingerprint as of;"
        f"print([of(getattr(lab, name), 'lab') for name in {HOOKS}])"
    )
    command = [sys.executable, "-c", code]
    first, second = (
        subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
