"""A study's outcome in sentences. Each claim stands with the figures that it was tested on."""

from statistics import median

from democho.studies.plan import Task
from democho.studies.records import MODEL_NAMES, MODELS
from democho.studies.results import Comparison, Results


def findings(results: Results, task: Task) -> list[str]:
    """For each model, a sentence for each method that beats another, or one that says that none does."""
    return [
        f"In {'the ' * (model == MODELS[0])}{MODEL_NAMES[model]}, {claim}."
        for model in MODELS
        for claim in _claims(results, [c for c in results.comparisons if (c.task, c.model) == (task, model)])
    ]


def _claims(results: Results, tests: list[Comparison]) -> list[str]:
    wins = ([test for test in tests if test.winner == method] for method in results.study.methods)
    if claims := [_win(results, won) for won in wins if won]:
        return claims
    if possible := [test.adjusted_p for test in tests if not test.too_few]:
        return [f"no difference is significant (corrected p = {min(possible):.2g}{' or more' * (len(possible) > 1)})"]
    return ["there are too few repeats to tell the methods apart"] if tests else []


def _win(results: Results, won: list[Comparison]) -> str:
    task, model, winner = won[0].task, won[0].model, won[0].winner or ""
    middle = {name: median(results.values(task, name, model)) for test in won for name in (test.first, test.second)}
    losers = [(test.second if test.first == winner else test.first, test.adjusted_p) for test in won]
    beaten = " and ".join(f"{name} ({middle[name]:,.5g}, corrected p = {p:.2g})" for name, p in losers)
    return f"{winner} (median {middle[winner]:,.5g} {task.unit(task.measure)}) is significantly better than {beaten}"
