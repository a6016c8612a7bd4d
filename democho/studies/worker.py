"""One job, wherever it runs."""

import pickle
import time
import traceback
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import cloudpickle
from threadpoolctl import threadpool_limits

from democho.assessment import Judge
from democho.assessment.verdict import worst
from democho.controller import Controller
from democho.core.errors import InputError
from democho.core.fingerprints import democho_fingerprint
from democho.methods.records import Settings
from democho.mission import Noise
from democho.mission.noise import pseudo_reality
from democho.optimisers import FIRST_FRESH_SEED
from democho.runs.designer import Designer, versions
from democho.studies.plan import Job
from democho.studies.records import MODELS, Outcome, Score

CHECKPOINTS = 10  # enough for a curve of quality against budget; each may cost an assessment
OTHER_DEMOCHO = "The worker's democho differs from the study's. Install the same one everywhere, and start both again."


class Answer(NamedTuple):
    """An outcome as JSON, or why there is none."""

    outcome: str | None = None
    failure: str | None = None


def pack(job: Job) -> tuple[str, bytes]:
    """For the way to a worker only: a job carries the user's functions, and is never stored."""
    try:
        return democho_fingerprint(), cloudpickle.dumps(job)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{job.hooks.label} cannot be sent to a worker ({error}). Open files and the like inside the function."
        ) from None


def attempt(packed: tuple[str, bytes], threads: int = 1) -> Answer:
    if packed[0] != democho_fingerprint():
        return Answer(failure=OTHER_DEMOCHO)
    try:
        return Answer(perform(pickle.loads(packed[1]), threads).model_dump_json())
    except InputError as error:
        return Answer(failure=str(error))
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Answer(failure=f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})")


def perform(job: Job, threads: int = 1) -> Outcome:
    threadpool_limits(1)  # BLAS would add up in an order that depends on the machine
    began, mission = time.monotonic(), job.task.mission
    best: Controller
    if isinstance(job.source, Settings):
        designer = Designer(mission, job.source, threads, job.hooks)
        leaders = _leaders(designer, job.source.budget)
        judge, method = designer.judge, designer.method
        best, weights, episodes = method.best, method.weights, method.evaluator.episodes
    else:
        judge = Judge(mission, threads=threads, device=job.device, hooks=job.hooks)
        leaders, best, weights, episodes = {}, job.source, (), 0
    distinct = {id(controller): controller for controller in (best, *leaders.values())}
    designed = {key: _score(judge, job, controller) for key, controller in distinct.items()}
    return Outcome(
        controller=str(best),
        suffix=Path(best.file_name).suffix,
        scores=dict(
            zip(MODELS, (designed[id(best)], _score(judge, job, best, pseudo_reality(mission.noise))), strict=True)
        ),
        curve={allowed: designed[id(controller)] for allowed, controller in leaders.items()},
        weights=weights,
        episodes=episodes,
        seconds=round(time.monotonic() - began, 1),
        versions=versions(job.device),
    )


def _leaders(designer: Designer, budget: int) -> dict[int, Controller]:
    """What stopping at each tenth of the budget would have kept."""
    marks = [budget * k // CHECKPOINTS for k in range(1, CHECKPOINTS + 1)]
    leaders: dict[int, Controller] = {}
    for progress in designer.search(interval=0):
        leaders |= {mark: progress.best for mark in marks if progress.episodes <= mark}
    return leaders


def _score(judge: Judge, job: Job, controller: Controller, noise: Noise | None = None) -> Score:
    """Each repeat has fresh seeds of its own, the same for every method."""
    episodes = judge.fresh_runs(controller, job.runs, noise=noise, first=FIRST_FRESH_SEED + job.seed * job.runs)
    matches = judge.matches(episodes)
    return Score(
        objective=judge.objective(episodes),
        distance_cm=round(fmean(match.distance_cm for match in matches), 2) if matches else None,
        share_of_runs=worst(matches).share_of_runs if matches else None,
        verdict=worst(matches).verdict if matches else None,
    )
