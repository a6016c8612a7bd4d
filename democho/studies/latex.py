"""A study's tables as LaTeX. Each is one `tabular` that needs only booktabs, to put in a float of the paper's own."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from democho.studies.plan import Task
from democho.studies.records import MODEL_NAMES, MODELS, Measure
from democho.studies.results import Results
from democho.studies.statistics import Sample

Row = Sequence[str] | str  # cells, or a line as it stands

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    # Braces keep these from joining into ligatures, and from being read as options of the line break before them.
    | {character: f"{{{character}}}" for character in "-'[*"}
)


def latex_files(results: Results) -> dict[str, str]:
    """By name. A table that would be empty is left out."""
    tables = {
        view.replace("boxplots", "results"): _results(results, measures) for view, measures in results.views.items()
    }
    if results.comparisons:
        tables |= {f"tests-{model}": _tests(results, model) for model in MODELS}
    if results.rankings:
        tables["ranks"] = _ranks(results)
    return {f"tables/{name}.tex": table for name, table in tables.items()} if results.outcomes else {}


def escaped(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).translate(ESCAPES)


def _results(results: Results, measures: dict[Task, Measure]) -> str:
    def rows() -> Iterator[Row]:
        for task, measure in measures.items():
            yield from _mission(task, measure, 4)
            for method in results.study.methods:
                samples = [results.values(task, method, model, measure) for model in MODELS]
                yield escaped(method), str(len(samples[0])), *map(_quartiles, samples)

    heading = "Method", "$n$", *(MODEL_NAMES[model].capitalize() for model in MODELS)
    return _tabular("Medians over the n designs, with the quartiles in brackets.", "lrrr", heading, rows())


def _tests(results: Results, model: str) -> str:
    def rows() -> Iterator[Row]:
        for task in results.study.tasks:
            if tests := [c for c in results.comparisons if (c.task, c.model) == (task, model)]:
                yield from _mission(task, task.measure, 6)
            for c in tests:
                names = (rf"\textbf{{{escaped(n)}}}" if n == c.winner else escaped(n) for n in (c.first, c.second))
                corrected = _p(c.adjusted_p) + r"$^\dagger$" * c.too_few
                yield *names, _number(c.difference), f"{c.test.a12:.2f}", _p(c.test.p), corrected

    note = (
        f"Two-sided Wilcoxon rank-sum tests ({MODEL_NAMES[model]}). The difference is the first median less the "
        "second. A method in bold is significantly better at 5%. A dagger marks too few repeats for that."
    )
    return _tabular(note, "llrrrr", ("First", "Second", "Difference", "$A_{12}$", "$p$", "Holm's $p$"), rows())


def _ranks(results: Results) -> str:
    rankings = [results.rankings[model] for model in MODELS]
    rows: list[Row] = [r"\midrule"]
    for k, method in enumerate(results.ranked_methods):
        cells = (
            f"${r.mean_ranks[k]:.2f}" + ("$" if r.half_width is None else rf" \pm {r.half_width:.2f}$")
            for r in rankings
        )
        rows.append((escaped(method), *cells))
    rows += [r"\midrule", ("Friedman's $p$", *("--" if r.p is None else _p(r.p) for r in rankings))]
    note = f"Mean ranks over {rankings[0].blocks} blocks, with Conover's 95% intervals. Rank 1 is the best."
    return _tabular(note, "lrr", ("Method", *(MODEL_NAMES[model].capitalize() for model in MODELS)), rows)


def _mission(task: Task, measure: Measure, columns: int) -> list[Row]:
    name, label = escaped(task.name), escaped(task.label(measure))
    return [r"\midrule", [rf"\multicolumn{{{columns}}}{{l}}{{\textbf{{{name}}}: {label}}}"]]


def _tabular(note: str, columns: str, heading: Row, rows: Iterable[Row]) -> str:
    lines = [row if isinstance(row, str) else " & ".join(row) + r" \\" for row in (heading, *rows)]
    opening = [f"% {note}", r"% It needs \usepackage{booktabs}.", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    return "\n".join([*opening, *lines, r"\bottomrule", r"\end{tabular}", ""])


def _quartiles(sample: Sample) -> str:
    if not len(sample):
        return "--"
    low, median, high = map(_number, np.quantile(sample, [0.25, 0.5, 0.75]).tolist())
    return f"{median} [{low}, {high}]"


def _number(value: float) -> str:
    """Whole numbers from 1,000 up, and otherwise four significant digits, as in the report."""
    return _maths(f"{value:,.0f}".replace(",", r"\,") if abs(value) >= 1000 else f"{value:z.4g}")


def _p(value: float) -> str:
    return _maths(f"{value:.2g}")


def _maths(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${number}$"
