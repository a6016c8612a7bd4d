"""A study as tidy CSV tables. They hold no timings, so they are the same wherever the study ran."""

import csv
import io
from collections.abc import Iterable, Iterator

from democho.core.files import slug
from democho.methods.records import Settings
from democho.studies.plan import Job
from democho.studies.records import MODELS, Outcome, Score
from democho.studies.results import Results

Row = Iterable[object]
DESIGN = ("mission", "method", "repeat")
GAPS = ("short", "over")


def table_files(results: Results) -> dict[str, str]:
    """By name: the tables, and the controllers that they refer to."""
    files = {_controller_file(job, outcome): outcome.controller + "\n" for job, outcome in results.outcomes.items()}
    for name, table in TABLES.items():
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in table(results))
        files[name] = text.getvalue()
    return files


def _cell(value: object) -> object:
    """A spreadsheet would take some text for a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value


def _controller_file(job: Job, outcome: Outcome) -> str:
    return f"controllers/{slug(job.task.name)}/{slug(job.method)}-{job.repeat}{outcome.suffix}"


def _design(job: Job) -> Row:
    return job.task.name, job.method, job.repeat


def _results(results: Results) -> Iterator[Row]:
    yield *DESIGN, "model", *Score.model_fields, "seed", "budget", "episodes", "controller", "error"
    for job in results.study.jobs:
        outcome, budget = results.outcomes.get(job), job.source.budget if isinstance(job.source, Settings) else None
        spent = (outcome.episodes, _controller_file(job, outcome)) if outcome else (None, None)
        for model in MODELS:
            score = dict(outcome.scores[model]) if outcome else dict.fromkeys(Score.model_fields)
            yield *_design(job), model, *score.values(), job.seed, budget, *spent, results.failures.get(job)


def _tests(results: Results) -> Iterator[Row]:
    yield "mission", "model", "measure", "first", "second", "median_difference", "a12", "p", "holm_p", "conclusion"
    for c in results.comparisons:
        figures = round(c.difference, 6), c.test.a12, c.test.p, c.adjusted_p
        yield c.task.name, c.model, c.task.measure, c.first, c.second, *figures, c.conclusion


def _ranks(results: Results) -> Iterator[Row]:
    yield "model", "method", "mean_rank", "low", "high", "blocks", "friedman_statistic", "friedman_p"
    for model, (blocks, ranks, statistic, p, half) in results.rankings.items():
        for method, rank in zip(results.ranked_methods, ranks.tolist(), strict=True):
            interval = (None, None) if half is None else (rank - half, rank + half)
            yield model, method, rank, *interval, blocks, statistic, p


def _budget(results: Results) -> Iterator[Row]:
    yield *DESIGN, "episodes", *Score.model_fields
    for job, outcome in results.outcomes.items():
        for episodes, score in outcome.curve.items():
            yield *_design(job), episodes, *dict(score).values()


def _weights(results: Results) -> Iterator[Row]:
    yield *DESIGN, "landmark", "time", "rank", "weight", "gap"
    for job, outcome in results.outcomes.items():
        for block in outcome.weights:
            for index, weight in enumerate(block.weights):
                rank, gap = (None, GAPS[index]) if block.kind == "gaps" else (index + 1, None)
                yield *_design(job), block.landmark, block.time, rank, weight, gap


TABLES = {
    "results.csv": _results,
    "tests.csv": _tests,
    "ranks.csv": _ranks,
    "budget.csv": _budget,
    "weights.csv": _weights,
}
