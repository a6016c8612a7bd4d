import pytest
from input_samples import FSM, REAL, needs_real_files

from democho.controller import Controller, State, Transition, chocolate
from democho.controller.fsm_config import foreign_flags
from democho.core.errors import InputError
from democho.inputs import load_controller

OTHER = "--nstates 1 --s0 1"
IRACE = "# Best configurations as commandlines (first number is the configuration ID; same order as above):"
PASTED = {
    "line breaks": FSM.replace(" --s", "\r\n\t--s"),
    "decimal commas": FSM.replace(".", ","),
    "command line": f"$ automode_main -c aac.argos --seed 7 --fsm-config {FSM} > log.txt",
    "options after it": f'./bin/automode_main --fsm-config "{FSM}" -c aac.argos --seed 7',
    "continued lines": "automode_main \\\n --fsm-config " + FSM.replace(" --s1", " \\\n --s1"),
    "XML": f'<!-- <params fsm-config="{OTHER}"/> -->\n<params readable="false" fsm-config="{FSM}"/>',
    "irace": f"# Best configurations\n  NumStates S0\n57 2 0\n{IRACE}\n57  {FSM}\n112  {OTHER}\n",
    "irace's lines alone": f"57  {FSM}\n112  {OTHER}\n",
    "irace's log": f"{IRACE}\n3 {OTHER}\n{IRACE}\n57 {FSM}\n\n# Testing configurations: 57\n",
    "its option's name in front": f"--fsm-config {FSM}",
    "that name in an attribute": f'<params fsm-config="--fsm-config {FSM}"/>',
    "broadcasts of nothing": FSM.replace(" --n0 ", " --brd0 0 --n0 ") + " --brd1 0",
    "word processor": FSM.replace("--", "–"),
    "comments": f"# was {OTHER}\n{FSM}\n",
    "flags that AutoMoDe ignores": FSM.replace("--s1 4", "--s1 4 --rwm1 3") + " --s2 1",
}


@pytest.mark.parametrize("form", PASTED)
def test_a_pasted_controller_is_the_clean_one(form):
    assert str(Controller.parse(PASTED[form])) == FSM


def test_only_the_flags_of_other_methods_are_foreign():
    assert foreign_flags(f"--fsm-config {FSM} --brd0 0") == []
    assert foreign_flags(f"{FSM} --brd0 10 --cle1 4") == ["brd", "cle"]


def test_a_target_counts_the_other_states():
    text = "--nstates 3 --s0 1 --s1 2 --n1 2 --n1x0 0 --c1x0 5 --p1x0 1 --n1x1 1 --c1x1 2 --p1x1 0.5 --s2 3"
    leaving = Transition(0, chocolate.FIXED_PROBABILITY, (1,)), Transition(2, chocolate.WHITE_FLOOR, (0.5,))
    assert Controller.parse(text).states[1] == State(chocolate.PHOTOTAXIS, (), leaving)


def test_values_outside_the_design_space_are_kept_and_counts_are_cut_as_automode_cuts_them():
    text = FSM.replace("rwm0 8", "rwm0 0").replace("att1 2.5", "att1 0.78")
    assert str(Controller.parse(text.replace("p1x0 4", "p1x0 4.9"))) == text


REFUSED = [
    ("", "no --nstates"),
    (FSM.replace("nstates", "nstate"), "Did you mean it by '--nstate'"),
    (FSM.replace("--n0x0 0", "--n0x0 1"), "--n0x0 is 1.*other than state 0"),
    (FSM.replace("--s1 4", "--s1 8"), "--s1 is 8.*Chocolate's behaviours"),
    (FSM.replace("--rwm0", "--rmw0"), "Did you mean '--rwm0'"),
    (FSM + " --brd1 160", "Chocolate has no --brd1"),
    (FSM + " --brd1 0.5", "Chocolate has no --brd1"),
    (FSM + " --cle1 4", "Chocolate has no --cle1"),
    (FSM.replace(" --w1x0 1.25", ""), "--w1x0 is missing, and neighbour count needs it"),
    (FSM.removesuffix(" 1.25"), "--w1x0 needs a finite number"),
    (FSM.replace("1.25", "1.\n25"), "comes '25'"),
    (FSM.replace("--n0 1", "-n0 1"), "comes '-n0'"),
    (FSM.replace("0.5", "nan"), "--p0x0 needs a finite number"),
    (FSM.replace("2.5", "-1"), "--att1 is -1"),
    (FSM + " --s0 1", "--s0 is given twice"),
    (f"{FSM}\n{OTHER}", "2 controllers"),
    ("--nstates 999999999999", "from 1 to 32"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_bad_controller_is_refused_with_its_file_and_flag(tmp_path, text, message):
    (tmp_path / "best.fsm").write_text(text)
    with pytest.raises(InputError, match=rf"best\.fsm: .*{message}"):
        load_controller(tmp_path / "best.fsm")


def test_a_run_folder_stands_for_its_controller(tmp_path):
    (tmp_path / "controller.fsm").write_text(FSM, encoding="utf-16")
    assert str(load_controller(tmp_path)) == FSM


@needs_real_files
def test_every_published_string_that_automode_runs_is_written_back_with_the_same_values():
    def values(text):
        return {flag: float(value) for flag, value in zip(text.split()[::2], text.split()[1::2], strict=True)}

    refused = []
    for line in (REAL / "controllers.tsv").read_text().splitlines()[1:]:
        text = line.split("\t")[1]
        try:
            assert values(str(Controller.parse(text))) == values(text)
        except InputError as error:
            refused.append(str(error))
    assert len(refused) == 1
    assert "a target counts" in refused[0]
