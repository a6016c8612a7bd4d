"""From a drawing and the user's answers to its objective, its preview, its cues and the plan of its design."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from democho.controller import StateMachine
from democho.core.errors import InputError
from democho.core.limits import MOST_BUDGET
from democho.core.record import Record
from democho.inputs.mission_file import parse_mission, write_mission
from democho.methods.preview import Preview, previews
from democho.mission import Mission, Noise
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.objective.terms import LearnedObjective
from democho.objective.wording import word_objective
from democho.runs.api import plan_design
from democho.runs.cues import CueOffer, offer_cues
from democho.runs.folder import Run
from democho.runs.plan import Plan, make_plan
from democho.studio.drawings import Answers

LONGER = 3  # times the budget, and so the length of each round
REMEMBERED = 4  # drawings whose preview and cues are kept: a few tabs, or a few steps to undo


@dataclass(frozen=True)
class Options:
    budget: int | None = None
    threads: int | None = None
    device: str = "cpu"
    noise: Noise | None = None
    modules: str = "extended"


class AnsweredDrawing(Record):
    """A drawing and its answers, as the page has them now."""

    mission: Mission
    answers: Answers = Answers()

    @property
    def key(self) -> str:
        return self.model_dump_json(include={"mission", "answers"})


@dataclass
class Searches:
    """What has been searched for one drawing."""

    steps: Iterator[Preview] | None = None
    preview: Preview | None = None
    offers: list[CueOffer | None] | None = None


class Planner:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._searches = lru_cache(REMEMBERED)(lambda key: Searches())
        self._previewing, self._offering = threading.Lock(), threading.Lock()
        self._last: tuple[StateMachine, ...] = ()  # the latest preview's machine, which an edit seldom makes useless

    def plan(self, drawing: AnsweredDrawing) -> Plan:
        """For the arena as it was drawn. It goes on from the preview, unless that needed cues."""
        shown = self._searches(drawing.key).preview
        return self._plan(drawing, shown.controller if shown and not shown.cued else None)

    def _plan(self, drawing: AnsweredDrawing, start: StateMachine | None = None) -> Plan:
        options, answers = self.options, drawing.answers
        if not drawing.mission.followed:
            raise InputError("there is no sketch yet. Paint where the robots should end up.")
        mission = parse_mission(write_mission(drawing.mission), "The drawing", None)
        return make_plan(
            [mission.replace(noise=options.noise or mission.noise)],
            start=start,
            budget=options.budget,
            device=options.device,
            modules=answers.modules or options.modules,
            emphasis=answers.emphasis or None,
        )

    def objective(self, drawing: AnsweredDrawing) -> dict[str, Any]:
        """The `goals` in words. If the emphasis leaves nothing to aim for, they come without it, with a `problem`."""
        objective = read_objective([Sketch(self._plan(AnsweredDrawing(mission=drawing.mission)).mission)])
        try:
            return {"goals": worded(objective.emphasised(drawing.answers.emphasis)), "problem": None}
        except InputError:
            return {"goals": worded(objective), "problem": "All the terms of a step are off. Switch one on again."}

    def offer(self, drawing: AnsweredDrawing) -> CueOffer | None:
        """The search runs once, so the design gets the very cues that the user was shown."""
        with self._offering:
            found = self._searches(drawing.key)
            if not found.offers:
                known = [found.preview.controller] if found.preview else []
                floor = not drawing.answers.floor_fixed
                found.offers = [offer_cues(self._plan(drawing), self.options.threads, floor=floor, also=known)]
            return found.offers[0]

    def preview(self, drawing: AnsweredDrawing) -> Preview:
        """Each call searches one step further. So the search ends as soon as the page stops asking."""
        with self._previewing:
            found = self._searches(drawing.key)
            if not (found.steps and found.preview):
                plan, floor = self._plan(drawing), not drawing.answers.floor_fixed
                found.steps = previews(plan.mission, plan.settings, self._last, self.options.threads, floor=floor)
                found.preview = next(found.steps)
            else:
                found.preview = next(found.steps, found.preview._replace(last=True))
            self._last = (found.preview.controller,)
            return found.preview

    def longer(self, run: Run) -> Plan:
        budget = min(LONGER * run.settings.budget, MOST_BUDGET)
        return plan_design([], start=run.folder, budget=budget, device=self.options.device)


def worded(objective: LearnedObjective) -> list[dict[str, Any]]:
    return [goal._asdict() | {"terms": [term._asdict() for term in goal.terms]} for goal in word_objective(objective)]
