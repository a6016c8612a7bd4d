"""Generate a shipped mission's demonstrations and picture: python -m democho_demonstrations.generate NAME...

Each demonstration spreads the swarm evenly over the floor that the mission's objective rewards.
"""

import math
import sys

import numpy as np
import shapely

from democho.figures import palette
from democho.figures.swarms import draw_swarms
from democho.inputs import load_arena, load_mission, shipped
from democho.mission import Mission, Objective
from democho.mission.filling import Points, fill_region
from democho.simulation.watching import Forage
from democho_sim import ROBOT_RADIUS

DEMONSTRATIONS = 5
TAUT = 0.85  # how far apart a network's robots are drawn, as a share of the longest link
# A sequence has no objective, so here is where it wants the swarm at each time.
SEQUENCES = {"two-stops": lambda mission: {20: mission.patches[0].geometry, 150: mission.patches[1].geometry}}


def target(mission: Mission) -> shapely.Geometry:
    """Where a robot stands wholly on rewarded floor."""
    if mission.objective is None:
        raise SystemExit(f"{mission.name} has no objective to generate demonstrations from.")
    region = shapely.union_all([shape.geometry for shape in mission.objective.regions])
    if mission.objective.kind == "coverage":
        region = mission.arena.geometry.difference(region)
    return region.buffer(-ROBOT_RADIUS)


def swarm(mission: Mission, seed: int) -> Points:
    """What the objective asks for. Where there are alternatives, the seeds take them in turn."""
    robots = mission.robots
    match mission.objective:
        case Objective(kind="fullest-region", regions=regions):
            region = regions[seed % len(regions)].geometry.buffer(-ROBOT_RADIUS)
        case Objective(kind="covering-network", link=float(link)):
            room = robots * math.sqrt(3) / 2 * (TAUT * link) ** 2
            region = mission.arena.geometry.centroid.buffer(math.sqrt(room / math.pi))
        case Objective(kind="surface-and-perimeter", regions=(surface, outline)):
            shares = (np.arange(robots // 2) + seed / DEMONSTRATIONS) / (robots // 2)
            around = shapely.line_interpolate_point(outline.geometry.boundary, shares, normalized=True)
            within = fill_region(mission, surface.geometry, robots - len(shares), seed=seed)
            return np.concatenate([within, shapely.get_coordinates(around)])
        case _:
            region = target(mission)
    return fill_region(mission, region, robots, seed=seed)


def table(mission: Mission, seed: int) -> str:
    if mission.name not in SEQUENCES:
        return "x,y\n" + "".join(f"{x:.3f},{y:.3f}\n" for x, y in swarm(mission, seed))
    return "time,x,y\n" + "".join(
        f"{time},{x:.3f},{y:.3f}\n"
        for time, region in SEQUENCES[mission.name](mission).items()
        for x, y in fill_region(mission, region.buffer(-ROBOT_RADIUS), mission.robots, seed=seed)
    )


def generate(name: str) -> None:
    path, folder = shipped.mission_path(name), shipped.demonstrations_path(name)
    if not Forage.of(arena := load_arena(name)):  # no last positions show foraging, so it has only a picture
        folder.mkdir(exist_ok=True)
        for seed in range(DEMONSTRATIONS):
            (folder / f"{seed + 1}.csv").write_text(table(arena, seed))
    mission = load_mission(name)
    panels: dict[str, Points] = {}
    for shown in mission.demonstrations:
        panels.setdefault(
            f"{name} at {shown.time or mission.seconds:g} s" if name in SEQUENCES else name, shown.positions
        )
    figure = draw_swarms(mission, panels, colours=dict.fromkeys(panels, palette.MARK))
    figure.savefig(path.with_suffix(".png"), dpi=110)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        generate(argument)
