"""The lesson in which the robot finds the object that it is told of, acts on it, and says what it did.

As in Farkaš, Malík and Rebrová (2012), a perceptron finds, CACLA acts, and an echo-state network names.
"""

from collections.abc import Mapping

import mujoco
import numpy as np

from democho.lessons.icub import robot, table
from democho.lessons.icub.camera import View
from democho.lessons.icub.practice import Policy, Trial, exploring, run
from democho.lessons.icub.table import CONTACT, NOTHING, PLACES, PUSHED
from democho.lessons.icub.task import Schedule, Task
from democho.lessons.icub.teaching import Length, Scores, Teaching
from democho.lessons.icub.words import WORDS, Namer, Recogniser
from democho.lessons.lesson import Lesson
from democho_sim import Array

VERBS = {"point": ("point at", "pointed at"), "touch": ("touch", "touched"), "push": ("push", "pushed")}
STARTS = np.radians([(-5, 10, 0, 95), (10, 35, 30, 105)])  # the least and the greatest angles: the hand is drawn back
EXAMPLES = 3000  # tables that the recogniser is shown, and episodes that the namer is


class Acting(Task):
    """In practice the robot is shown which object is meant. Once it has a recogniser, it is only told a word."""

    STEPS, ACTIONS, SUBSTEPS = 22, 4, 3
    LARGEST_TURN = 0.08  # radians in a step. A faster arm knocks away what it should touch.
    SCHEDULE = Schedule(300, 63, (0.005, 0.001), 0.003, (0.5, 0.08), 0.5)
    VIEWS = View((-0.22, 0.06, 0.16), 0.75, 135, 20), View((-0.2, 0.08, 0.1), 0.75, 180, 80)
    recogniser: Recogniser | None = None

    def __init__(self, copies: int) -> None:
        super().__init__(table.scene(), copies)
        self.each, self._limits = np.arange(copies), self.model.jnt_range[:4]

    def reset(self, random: np.random.Generator) -> None:
        self.objects = table.lay(self.batch, random)
        self.verbs, self.meant = self.each % len(VERBS), random.integers(len(PLACES), size=self.copies)
        by_shape = random.integers(2, size=self.copies)
        self.words, self.chosen = 3 * by_shape + self.objects[self.each, self.meant, by_shape], self.meant
        self.batch.reset(stage=mujoco.mjtStage.mjSTAGE_NONE)
        self.batch.qpos[:, :4] = self.batch.ctrl = random.uniform(STARTS[0], STARTS[1], (self.copies, 4))
        self.batch.forward()
        if self.recogniser:
            self.fits = self.recogniser.fits(table.glances(self.batch))
            self.chosen = self.fits[self.each, :, self.words].argmax(1)

    def act(self, actions: Array) -> None:
        self.batch.ctrl = (self.batch.qpos[:, :4] + self.LARGEST_TURN * actions).clip(*self._limits.T)
        self.batch.step(nstep=self.SUBSTEPS, stage=mujoco.mjtStage.mjSTAGE_VEL)

    def _chosen(self) -> tuple[Array, Array, Array, Array]:
        """Of the chosen object: the way to it from the fingertip, its gap from the hand, how far it has moved, and how
        far the others have."""
        chosen, moved = (self.each, self.chosen), np.linalg.norm(self.batch.qpos[:, 4:].reshape(-1, 3, 2), axis=2)
        way = table.centres(self.sensors)[chosen] - self.sensors["fingertip"]
        return way, table.gaps(self.sensors)[chosen], moved[chosen], moved.sum(1) - moved[chosen]

    def percepts(self) -> Array:
        """The verb, the chosen place, the joints' angles, the hand's touch, and how the object lies to the hand."""
        way, gap, moved, _ = self._chosen()
        told = 3 * np.eye(len(VERBS))[self.verbs] - 1, self.chosen - 1
        felt = 2 * robot.scaled(self.batch.qpos[:, :4], self._limits), self.sensors["felt"] > 0
        seen = np.column_stack([robot.direction(way), np.tanh(gap / 0.02), moved > CONTACT, np.tanh(moved / PUSHED)])
        return np.column_stack([*told, *felt, 2 * seen])

    def merit(self) -> Array:
        """To point is to aim from 5 cm, to touch is to meet the object and leave it, and to push is to move it."""
        way, gap, moved, disturbed = self._chosen()
        distance, aim = np.linalg.norm(way, axis=1), table.aims(self.sensors)[self.each, self.chosen]
        point = -3 * aim + 20 * np.minimum(gap - 0.05, 0) - 20 * moved
        met = np.where(moved > CONTACT, 0.2, -10 * gap)
        touch = -5 * np.maximum(distance, 0.04) + met - 40 * np.maximum(moved - 0.005, 0)
        push = -10 * distance - 20 * np.abs(moved - 0.055)
        return np.choose(self.verbs, [point, touch, push]) - 20 * disturbed

    def judge(self, trace: Mapping[str, Array]) -> dict[str, Array]:
        deeds = table.deeds(trace)
        return {"success": deeds == len(PLACES) * self.verbs + self.meant, "deed": deeds}

    def groups(self) -> dict[str, Array]:
        verbs = {verb: self.verbs == k for k, verb in enumerate(VERBS)}
        return verbs | {place: self.meant == k for k, place in enumerate(PLACES)}


def teach(seed: int, length: Length) -> Lesson:
    teaching = Teaching(Acting, seed, length)
    (policy,), task, random = teaching.learn("cacla"), teaching.task, teaching.random
    examples = Acting(round(length.practice * EXAMPLES))
    namer = _taught_namer(examples, policy, random)
    examples.reset(random)
    task.recogniser = Recogniser(table.glances(examples.batch), examples.objects, random)
    trials = teaching.test_untrained(), teaching.test("cacla", policy)
    for trial in trials:
        trial.scores["said"] = namer.name(_senses(trial))
    looks = task.fits.reshape(task.copies, len(PLACES), 2, 3).argmax(3)  # the colour and the shape that it sees

    def captions(scores: Scores, case: int) -> tuple[str, str]:
        word, (order, _) = task.words[case], list(VERBS.values())[task.verbs[case]]
        told = f'"{order.capitalize()} the {WORDS[word]}{" one" if word < 3 else ""}."'
        return told, f'"{_sentence(scores["said"][case], looks[case])}"'

    def truthful(scores: Scores) -> Array:
        said, done = map(_sentence, scores["said"], looks), map(_sentence, scores["deed"], task.objects)
        return np.array(list(said)) == list(done)

    found, (clumsy, named) = task.chosen == task.meant, (truthful(trial.scores) for trial in trials)
    by_colour, by_shape = found[task.words < 3], found[task.words >= 3]
    summary = (
        *teaching.summary("does as told in"),
        f"It finds {by_colour.mean():.1%} of objects by colour and {by_shape.mean():.1%} by shape.",
        f"It names {named.mean():.1%} of its deeds rightly, and {clumsy.mean():.1%} of those of the untrained arm.",
        f"It finds, acts and names without a fault in {(trials[1].scores['success'] & named).mean():.1%}.",
    )
    return teaching.finish(summary, "cacla", captions)


def _taught_namer(examples: Acting, policy: Policy, random: np.random.Generator) -> Namer:
    """A teacher names what really happened. Half of the episodes are clumsy, so that it also hears of failures."""
    deviations = random.uniform(-1, 1, (examples.copies, 1)).clip(0)
    trial = run(examples, exploring(policy, deviations, random), int(random.integers(2**63)))
    return Namer(_senses(trial), trial.scores["deed"], random)


def _senses(trial: Trial) -> Array:
    """All that the namer has: the hand's pose and touch, and the objects' movements. It never hears the order."""
    trace, centres = trial.trace, table.centres(trial.trace)
    hand = 10 * (trace["fingertip"] - (-0.3, 0.09, 0.05)), 20 * (trace["fingertip"] - trace["wrist"]) + (3, 0, 0)
    moved = np.linalg.norm(centres - centres[0], axis=-1)
    return np.dstack([*hand, trace["felt"] > 0, moved > CONTACT, 2 * np.tanh(moved / PUSHED)])


def _sentence(deed: int, objects: Array) -> str:
    if deed == NOTHING:
        return "I did none of the three."
    verb, place = divmod(deed, len(PLACES))
    (_, did), (colour, shape), where = list(VERBS.values())[verb], objects[place], list(PLACES)[place]
    return f"I {did} the {WORDS[colour]} {WORDS[3 + shape]} {'in the' if where == 'middle' else 'on my'} {where}."
