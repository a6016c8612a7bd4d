import re
import sys
from pathlib import Path

import pytest
from workbench_samples import TINY

from democho import InputError
from democho.studies.study_file import load_study, shipped_studies

USUAL = 'missions = ["tiny.toml"]\nmethods = ["democho"]\n'
ONE = 'missions = ["tiny.toml"]\n[[methods]]\n'


@pytest.fixture
def study(tmp_path):
    def load(text, **changes):
        (tmp_path / "study.toml").write_text(f"format = 1\n{text}")
        return load_study(tmp_path / "study.toml", **changes)

    (tmp_path / "tiny.toml").write_text(TINY)
    (tmp_path / "lab.py").write_text(
        "import lab_help\ndef score(mission, positions): return lab_help.ONE\nNUMBER = 1\n"
    )
    (tmp_path / "lab_help.py").write_text("ONE = 1\n")
    return load


def keys(study):
    return {job.key for job in study.jobs}


@pytest.mark.parametrize("name", shipped_studies())
def test_a_shipped_study_gives_its_methods_equal_budgets(name):
    study = load_study(name)
    assert len(keys(study)) == len(study.tasks) * len(study.methods) * study.repeats
    assert len({job.source.budget for job in study.jobs if job.method in ("democho", "chocolate")}) == 1


def test_more_repeats_or_methods_keep_the_old_designs_and_other_changes_do_not(study, tmp_path):
    before = keys(study(USUAL, repeats=2))
    assert before < keys(study(USUAL.replace('"democho"', '"paper", { name = "renamed" }'), repeats=3))
    assert not before & keys(study(USUAL, budget=3000))
    assert not before & keys(study(USUAL, profile="pseudo-reality"))
    (tmp_path / "tiny.toml").write_text(TINY.replace("0.7, 0", "0.8, 0"))
    assert not before & keys(study(USUAL))


def test_editing_own_code_makes_new_designs_and_leaves_nothing_imported(study, tmp_path):
    text = USUAL.replace('"tiny.toml"', '{ mission = "tiny.toml", objective = "lab:score" }')
    before = keys(study(text))
    assert keys(study(text)) == before
    (tmp_path / "lab_help.py").write_text("ONE = 2\n")
    assert not before & keys(after := study(text))
    assert after.tasks[0].hooks.objective(None, None) == 2
    assert not {"lab", "lab_help"} & set(sys.modules)


def test_own_controllers_take_turns(study, tmp_path):
    (tmp_path / "a.fsm").write_text("--nstates 1 --s0 2")
    loaded = study(ONE + 'controllers.tiny = ["a.fsm", "--nstates 1 --s0 1"]', repeats=3)
    assert [str(job.source)[-1] for job in loaded.jobs] == ["2", "1", "2"]
    assert "fewer controllers than repeats" in loaded.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (USUAL + "repeat = 3", "Did you mean 'repeats'"),
        (USUAL + "repeats = 0", "repeats"),
        (USUAL + "budget = 100", "2000"),
        (USUAL.replace("tiny.toml", "hominq"), "missions 1.*Did you mean 'homing'"),
        (USUAL.replace("tiny.toml", "absent.toml"), "no such file"),
        (USUAL.replace("democho", "choclate"), "Did you mean 'chocolate'"),
        (USUAL.replace('"democho"', '"democho", "democho"'), "two methods are called"),
        (ONE + 'optimiser = "race"', "Did you mean 'optimizer'"),
        (ONE + "repeats = 3", "top of the file"),
        (ONE + 'optimizer = "absent:Search"', "No module named 'absent'"),
        (ONE + 'landmarks = "lab.py:score"', "module:function"),
        (ONE + 'landmarks = "lab:NUMBER"', "not a function"),
        (ONE + 'controllers = { tyny = "--nstates 1 --s0 1" }', "Did you mean 'tiny'"),
        (ONE + "controllers = 3", "needs a file"),
        (ONE + 'controllers = "--nstates 1 --s0 1"\nbudget = 3000', "`budget` means nothing"),
    ],
)
def test_a_fault_is_named(study, text, message):
    with pytest.raises(InputError, match=rf"study\.toml: .*{message}"):
        study(text)


def test_the_study_in_the_manual_is_read(study):
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text("utf-8")
    assert len(study(re.findall(r"```toml\nformat = 1\n(.*?)```", manual, re.DOTALL)[0]).jobs) == 60


def test_the_study_in_the_manual_on_extending_is_read(study, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "extending.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "lab.py").write_text("".join(block for block in blocks if block.startswith("# lab.py")))
    loaded = study(re.findall(r"```toml\nformat = 1\n(.*?)```", manual, re.DOTALL)[0])
    assert {role for job in loaded.jobs for role, hook in job.hooks._asdict().items() if hook} == {
        "objective",
        "landmarks",
        "optimizer",
    }


def test_a_study_says_which_methods_use_the_repertoire_and_takes_the_extended_modules(study):
    loaded = study('missions = ["tiny.toml"]\nmethods = ["paper", { modules = "extended", states = 6 }]')
    (note,) = loaded.notes
    assert note.startswith("“democho + extended” starts from democho's repertoire")
    assert {(job.source.modules, job.source.states) for job in loaded.jobs} == {("chocolate", None), ("extended", 6)}
