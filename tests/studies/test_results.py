"""From made-up outcomes to conclusions, tables and the page."""

import csv

from workbench_samples import tiny_mission

from democho import Controller
from democho.hooks import NO_HOOKS
from democho.objective.weights import LandmarkWeights
from democho.studies.figures import figures
from democho.studies.findings import findings
from democho.studies.folder import save_results
from democho.studies.latex import escaped, latex_files
from democho.studies.plan import Job, Study, Task
from democho.studies.records import MODELS, Outcome, Score
from democho.studies.report import write_results
from democho.studies.results import Results
from democho.studies.tables import table_files


def results(values, measure="objective", name="tiny"):
    """A list of values for each method; None is a design that failed."""
    task, outcomes, failures, jobs = Task(name, tiny_mission(), measure), {}, {}, []
    for k, (method, sample) in enumerate(values.items()):
        controller = Controller.parse(f"--nstates 1 --s0 0 --rwm0 {k + 1}")
        for repeat, value in enumerate(sample, 1):
            jobs.append(job := Job(task, method, repeat, repeat, 8, controller, NO_HOOKS, "", "cpu"))
            if value is None:
                failures[job.key] = "it <b>broke</b>"
                continue
            score = Score(objective=value, distance_cm=10 * value, share_of_runs=0, verdict="matched")
            usual = {"controller": str(controller), "weights": (), "episodes": 0, "seconds": 0, "versions": {}}
            outcomes[job.key] = Outcome(scores=dict.fromkeys(MODELS, score), curve={10: score}, **usual)
    return Results(Study("s", "", [task], list(values), len(sample), jobs, []), outcomes, failures)


def test_more_is_better_for_an_objective_and_less_for_a_distance():
    values = {"high": range(10, 16), "low": range(6)}
    for measure, winner, ranks in ("objective", "high", [1, 2]), ("distance", "low", [2, 1]):
        found = results(values, measure)
        assert [c.winner for c in found.comparisons] == [winner] * 2
        assert found.rankings["design"].mean_ranks.tolist() == ranks
        assert not found.warnings


def test_too_few_repeats_is_said_even_where_ties_give_a_small_p():
    found = results({"a": [9, 9, 9], "b": [1, 1, 1]})
    assert found.comparisons[0].test.p < 0.05
    assert found.comparisons[0].conclusion == "too few repeats"
    assert "at least 4 designs" in found.warnings[0]
    assert "too few repeats for a Friedman test" in found.warnings[1]


def test_the_correction_raises_the_repeats_that_are_needed():
    found = results({"a": range(20, 24), "b": range(10, 14), "c": range(4)})
    assert {c.conclusion for c in found.comparisons} == {"too few repeats"}
    assert "3 tests to correct for, each method needs at least 5" in found.warnings[0]


def test_failures_cost_only_their_own_blocks():
    found = results({"a": [None, *range(10, 16)], "b": range(7), "c": [None] * 7})
    assert (found.ranked_methods, found.rankings["design"].blocks) == (["a", "b"], 6)
    assert found.comparisons[0].winner == "a"
    assert "8 of 21 designs failed" in found.warnings[0]


def test_latex_tables_hold_the_figures_that_were_tested():
    tables = latex_files(results({"high": range(10_000, 10_006), "low": range(6), "broken": [None] * 6}))
    assert {"tables/results-distance.tex", "tables/tests-pseudo-reality.tex"} < set(tables)
    assert r"low & 6 & $2.5$ [$1.25$, $3.75$] &" in tables["tables/results.tex"]
    assert "broken & 0 & -- & --" in tables["tables/results.tex"]
    assert r"\textbf{high} & low & $10\,000$ & 1.00 & $0.0022$ & $0.0022$ \\" in tables["tables/tests-design.tex"]
    assert r"low & $2.00 \pm 0.00$ &" in tables["tables/ranks.tex"]


def test_names_are_not_read_as_latex():
    assert escaped("[a_b] & 5%\n\\end{x}") == r"{[}a\_b] \& 5\% \textbackslash{}end\{x\}"


def test_names_stay_text(tmp_path):
    odd = "=1+1 <script>$\\oops$"
    write_results(results({odd: [1, 2], "_b": [3, None], "c": [None, None]}, name="../$\\x$ 群"), tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in page
    assert "it &lt;b&gt;broke" in page
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text("utf-8").splitlines()))
    assert (rows[0]["method"], len(rows)) == ("'" + odd, 12)
    assert rows[0]["controller"] == "controllers/x-群/1-1-script-oops-1.fsm"
    assert len(list(tmp_path.glob("figures/*.pdf"))) == 4


def test_a_mission_with_both_measures_is_plotted_by_each():
    found = results({"a": [1, 2]})
    drawn = {name: figure.axes[0] for name, figure in figures(found)}
    assert drawn["boxplots"].get_ylabel() == "robots in region (more is better)"
    assert drawn["boxplots-distance"].get_ylabel() == "cm from the sketch (less is better)"
    assert drawn["boxplots-distance"].collections[0].get_offsets()[:, 1].tolist() == [10, 20]


def test_a_claim_stands_with_the_figures_that_it_was_tested_on():
    found = results({"a": range(10, 16), "b": range(6)})
    for job, outcome in found.outcomes.items():
        outcome.scores["pseudo-reality"] = outcome.scores["design"].model_copy(update={"objective": job.repeat})
    assert findings(found, found.study.tasks[0]) == [
        "In the design model, a (median 12.5 robots in region) is significantly better than b "
        "(2.5, corrected p = 0.0022).",
        "In pseudo-reality, no difference is significant (corrected p = 1).",
    ]


def test_weights_on_gaps_are_told_from_weights_on_ranks():
    plain = results({"a": [1], "b": [2]})
    outcomes = {}
    for (job, outcome), kind in zip(plain.outcomes.items(), ("gaps", "ranks"), strict=True):
        block = LandmarkWeights(landmark="light", time=9, weights=(0.25, 0.5), kind=kind)
        outcomes[job.key] = outcome.model_copy(update={"weights": (block,)})
    found = Results(plain.study, outcomes, {})
    rows = csv.DictReader(table_files(found)["weights.csv"].splitlines())
    assert [(row["rank"], row["gap"]) for row in rows] == [("", "short"), ("", "over"), ("1", ""), ("2", "")]
    short, over, ranks = dict(figures(found))["weights-tiny"].axes
    assert ("short" in short.get_xlabel(), short.lines[0].get_xdata()[0]) == (True, 0.25)
    assert ("over" in over.get_xlabel(), over.lines[0].get_xdata()[0]) == (True, 0.5)
    assert ranks.lines[0].get_ydata().tolist() == [0.25, 0.5]


def held(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*.*")}


def test_writing_again_keeps_edits_and_other_files(tmp_path):
    save_results(tmp_path, {"results.csv": b"old", "figures/weights-a.png": b"old"})
    for name in "results.csv", "figures/boxplots-mine.png":
        (tmp_path / name).write_bytes(b"mine")
    save_results(tmp_path, new := {"results.csv": b"new"})
    assert held(tmp_path) == new | {"results-edited-1.csv": b"mine", "figures/boxplots-mine.png": b"mine"}


def test_results_without_checksums_are_kept_together_unless_nothing_changes(tmp_path):
    old = {"results.csv": b"old", "controllers/a/b-1.fsm": b"old"}
    for new in old, dict.fromkeys(old, b"new"):
        save_results(tmp_path, old)
        (tmp_path / ".exported.sha256").unlink()
        save_results(tmp_path, new)
        assert held(tmp_path) == (old if new is old else new | {f"earlier-1/{name}": b"old" for name in old})
