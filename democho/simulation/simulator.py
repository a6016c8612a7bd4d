"""Run many episodes of one mission, in batches over threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho.controller import Controller, State, StateMachine
from democho.controller.chocolate import STOP
from democho.controller.percepts import REPERTOIRE
from democho.controller.policy import Policy
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.inputs import load_mission
from democho.mission import Arena, Mission, Noise
from democho.mission.floor import compile_floor
from democho.mission.replay import Replay
from democho.simulation.drivers import choose_driver
from democho.simulation.machines import Machines, compile_machines
from democho.simulation.policies import PolicyBatch
from democho.simulation.results import Episodes
from democho.simulation.settings import compile_settings, needs_of
from democho.simulation.watching import Forage, Region, Watch
from democho.simulation.world import compile_region, compile_screens, compile_starts, compile_world
from democho_sim import TICKS_PER_SECOND, Batch, Setup, scatter_robots
from democho_sim import layout as at
from democho_sim.layout import World
from democho_sim.robot import LIGHT_THRESHOLD

ROBOT_TICKS_AT_A_TIME = 30_000  # between looks for Ctrl-C
ROBOT_TICKS_IN_A_PORTION = 30_000_000  # for each thread: a moment's work
THREADS_FOR_A_GPU = 4  # some set their batches up while it runs another


class Workload(NamedTuple):
    """Episodes to run. Every array has a row for each."""

    world: World
    machines: Machines
    controllers: NDArray  # indices into the machines
    seeds: NDArray
    episodes: NDArray  # their settings
    needs: NDArray
    policy: Policy | None  # a learned one, that runs them all


@checked
class Simulator:
    """An episode's result depends on the mission, the controller, the seed and the noise, and on nothing else.

    `capacity` is the number of episodes in one batch. Fewer take as long.
    """

    def __init__(self, mission: Mission | str | Path, *, threads: int | None = None, device: str = "cpu") -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads is {threads}. Give at least 1.")
        mission = load_mission(mission)
        self.mission, self.device = mission, device
        self.threads = threads or _cores()
        if device == "cuda":
            self.threads = min(self.threads, THREADS_FOR_A_GPU)
        self._is_ready = False
        self.floor = floor = compile_floor(mission)
        self.world, self._starts = compile_world(mission, floor), compile_starts(mission)
        self._driver, self.capacity = choose_driver(device, mission.robots, self.world)
        self._region = lru_cache(4)(lambda region: compile_region(floor, region))
        self._screens = lru_cache(4)(lambda reach: compile_screens(mission, reach))

    @property
    def portion(self) -> int:
        """How many episodes keep the device busy for a moment, and are small in memory."""
        capacity = self.capacity
        size = self.mission.robots * max(self.mission.ticks, 100)
        return capacity * self.threads * max(1, ROBOT_TICKS_IN_A_PORTION // (capacity * size))

    def run(
        self,
        controllers: Sequence[Controller],
        seeds: Sequence[int] | NDArray,
        *,
        noise: Noise | Sequence[Noise] | None = None,
        times: Sequence[float] = (),
        region: Region | None = None,
        until: float | None = None,
        watch: Watch | None = None,
    ) -> Episodes:
        """One episode for each controller and its seed, with a snapshot at each of `times`, in seconds.

        `until` ends the episodes before the mission does. A `watch` sees them to the end, and gives `scores`.
        """
        if len(controllers) != len(seeds):
            raise InputError(f"there are {len(controllers)} controllers and {len(seeds)} seeds. Give as many of each.")
        if watch and len(seeds):
            return self._run_watched(watch, controllers, seeds, noise, times, region)
        stops = [*map(self._tick_at, times), self._tick_at(until) if until else self.mission.ticks]
        positions = np.empty((len(seeds), len(stops), self.mission.robots, 2), np.float32)
        counts = np.empty(len(seeds))
        cancelled = threading.Event()

        def run_batch(chosen: NDArray) -> None:
            batch = self._batch(plan, chosen)
            for stop in sorted(range(len(stops)), key=stops.__getitem__):
                while batch.tick < stops[stop] and not cancelled.is_set():
                    batch.advance(min(stops[stop] - batch.tick, ROBOT_TICKS_AT_A_TIME // self.mission.robots))
                positions[chosen, stop] = batch.read(at.X, 2)
            if region is not None:
                counts[chosen] = np.floor(batch.read(at.TICKS_IN_REGION)).sum((1, 2), np.float64)

        if len(seeds):
            plan = self._plan(controllers, seeds, noise, region)
            if plan.policy or not self._is_ready:  # compile in this thread, which Ctrl-C can interrupt
                self._batch(plan, np.arange(1)).advance(0)
                self._is_ready = True
            self.share_out(run_batch, _batches(plan, self.capacity), cancelled)
        counted = {} if region is None else {"deliveries" if isinstance(region, Forage) else "robot_ticks": counts}
        return Episodes(np.ascontiguousarray(positions[:, -1]), positions[:, :-1], **counted)

    def _run_watched(
        self,
        watch: Watch,
        controllers: Sequence[Controller],
        seeds: Sequence[int] | NDArray,
        noise: Noise | Sequence[Noise] | None,
        times: Sequence[float],
        region: Region | None,
    ) -> Episodes:
        """A few episodes at a time, as their tracks are large. They are scored in the caller's thread."""
        size, parts = watch.episodes_at_a_time(self.mission.robots, self.capacity), []
        for some in (slice(first, first + size) for first in range(0, len(seeds), size)):
            own = noise[some] if isinstance(noise, Sequence) else noise
            tracked = self.run(controllers[some], seeds[some], noise=own, times=[*watch.times, *times], region=region)
            parts.append(watch.scored(tracked))
        return Episodes.joined(parts)

    def replay(self, controller: Controller, seed: int, *, every: int = 1) -> Replay:
        """The episode that `run` gives for this seed, with a frame each `every` ticks and one at the end."""
        if every < 1:
            raise InputError(f"every is {every}. Give the ticks between frames, from 1 up.")
        ticks = np.append(np.arange(0, self.mission.ticks, every), self.mission.ticks)
        poses = np.empty((len(ticks), self.mission.robots, 3), np.float32)
        states = np.empty(poses.shape[:2], np.int64)
        batch = self.start([controller], [seed])
        for frame, tick in enumerate(ticks.tolist()):
            batch.advance(tick - batch.tick)
            x, y, cos, sin = batch.read(at.X, 4)[0].T
            poses[frame].T[:], states[frame] = (x, y, np.arctan2(sin, cos)), batch.read(at.STATE).ravel()
        return Replay(ticks / TICKS_PER_SECOND, poses, states)

    def start(
        self,
        controllers: Sequence[Controller],
        seeds: Sequence[int] | NDArray,
        *,
        noise: Noise | Sequence[Noise] | None = None,
        region: Region | None = None,
        needs: int = 0,
    ) -> Batch:
        """One batch at time 0, to advance step by step. `needs` adds sensors that the controllers do not read."""
        if len(seeds) > self.capacity:
            raise ValueError(f"a batch holds at most {self.capacity} episodes of this mission")
        plan = self._plan(controllers, seeds, noise, region)
        return self._batch(plan._replace(needs=plan.needs | needs), np.arange(len(seeds)))

    def start_agents(
        self,
        seeds: Sequence[int] | NDArray,
        *,
        region: Region | None = None,
        repertoire: tuple[State, ...] = REPERTOIRE,
    ) -> Batch:
        """As `start`, with every sensor on, for robots that are commanded through `democho.simulation.agents`."""
        commanded = StateMachine(repertoire)  # with no transitions, a robot keeps a behaviour until it is given another
        return self.start([commanded] * len(seeds), seeds, region=region, needs=at.NEEDS_SENSORS)

    def _tick_at(self, time: float) -> int:
        if not 0 <= time <= self.mission.seconds + 0.5 / TICKS_PER_SECOND:
            raise InputError(f"there is no time {time:g} s in a mission of {self.mission.seconds:g} s.")
        return min(round(time * TICKS_PER_SECOND), self.mission.ticks)

    def _plan(
        self,
        controllers: Sequence[Controller],
        seeds: Sequence[int] | NDArray,
        noise: Noise | Sequence[Noise] | None,
        region: Region | None,
    ) -> Workload:
        identities = np.fromiter(map(id, controllers), np.uintp, len(controllers))
        _, firsts, which = np.unique(identities, return_index=True, return_inverse=True)
        distinct = [controllers[first] for first in firsts.tolist()]
        policy = self._policy(distinct)
        machines = compile_machines([StateMachine(c.repertoire) if isinstance(c, Policy) else c for c in distinct])
        seeds = seed_array(seeds)
        settings = compile_settings(self.mission.noise if noise is None else noise, seeds)
        world, needs = self.world, machines.needs[which] | needs_of(settings)
        if not len(world.lights):
            heeds_noise = (settings[:, at.LIGHT_NOISE] >= LIGHT_THRESHOLD) | (needs & at.NEEDS_EVERY_READING != 0)
            needs[~heeds_noise] &= ~at.NEEDS_LIGHT
        if (reach := settings[:, at.MESSAGE_RANGE].max()) > np.float32(self.mission.noise.message_range):
            world = world._replace(screens=self._screens(np.ceil(reach * 10) / 10))
        if region is not None:
            world, needs = world._replace(region=self._region(region)), needs | at.NEEDS_REGION
        if policy:
            needs |= at.NEEDS_SENSORS
        return Workload(world, machines, which, seeds, settings, needs, policy)

    def _policy(self, controllers: Sequence[Controller]) -> Policy | None:
        policy = next((controller for controller in controllers if isinstance(controller, Policy)), None)
        if not policy and not all(isinstance(controller, StateMachine) for controller in controllers):
            raise TypeError("a controller is a state machine or a learned policy")
        if policy and len(controllers) > 1:
            raise ValueError("a learned policy needs a call of its own")
        if policy and self.device != "cpu":
            raise InputError("a learned policy runs only on the CPU. Leave out --device.")
        return policy

    def _batch(self, plan: Workload, chosen: NDArray) -> Batch:
        batch = self._driver(plan.world, self._setup(plan, chosen))
        return PolicyBatch(batch, plan.policy) if plan.policy else batch

    def _setup(self, plan: Workload, chosen: NDArray) -> Setup:
        seeds, episodes = plan.seeds[chosen], plan.episodes[chosen]
        tables, episodes[:, at.MACHINE] = plan.machines.tabulate(plan.controllers[chosen], self.mission.robots)
        distinct, which = np.unique(seeds, return_inverse=True)  # the candidates in a race share their seeds
        return Setup(seeds, scatter_robots(self._starts, distinct)[which], episodes, tables, plan.needs[chosen])

    def share_out(self, work: Callable[[NDArray], None], batches: list[NDArray], cancelled: threading.Event) -> None:
        """This thread takes its share too, so Ctrl-C reaches it between two calls to compiled code."""
        waiting = iter(batches)

        def drain() -> None:
            try:
                while not cancelled.is_set() and (chosen := next(waiting, None)) is not None:
                    work(chosen)
            except BaseException:
                cancelled.set()
                raise

        with ThreadPoolExecutor(self.threads) as pool:
            try:
                helpers = [pool.submit(drain) for _ in range(min(self.threads, len(batches)) - 1)]
                drain()
                for helper in helpers:
                    helper.result()
            finally:
                cancelled.set()


@checked
def prepare(device: str = "cpu", robots: int = 20) -> None:
    """Compile now what swarms of this size need, or load it from the cache."""
    side = 0.2 * robots**0.5
    arena = Arena(corners=((0, 0), (side, 0), (side, side), (0, side)))
    Simulator(Mission(robots=robots, seconds=0.1, arena=arena), device=device).run([StateMachine((State(STOP),))], [0])


def _cores() -> int:
    """Those that this process may use, which under a job scheduler are fewer than the computer has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _batches(plan: Workload, capacity: int) -> list[NDArray]:
    """Episodes that need the same sensors go together, and the slowest go first."""
    order = np.lexsort((plan.controllers, -plan.needs, -(plan.needs & ~at.NEEDS_TRAITS)))
    return [order[first : first + capacity] for first in range(0, len(order), capacity)]


def seed_array(seeds: Sequence[int] | NDArray) -> NDArray:
    array = np.asarray(seeds)
    if array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32:
        raise InputError(f"a seed must be a whole number from 0 to {2**32 - 1}.")
    return array.astype(np.uint32)
