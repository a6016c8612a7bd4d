"""The stages that need no neighbours, over all the groups.

Short loops let the CPU work on several groups at once. Where only some groups have more to do, they are listed in
`busy` without a branch, which the CPU would often guess wrong.
"""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.drivers.state import Swarms
from democho_sim.layout import World
from democho_sim.stages import chocolate, decision, extended, faults, ground, proximity
from democho_sim.stages.body import count_time_in_region, drive, move
from democho_sim.stages.chance import begin_draws
from democho_sim.stages.light import sense_light
from democho_sim.vectors.primitives import anywhere, real, rows, scatter


@stage
def act(world: World, swarms: Swarms, tick: int, needs: int) -> None:
    robots, episode = swarms.robots, rows(swarms.episodes, 0)
    if needs & at.NEEDS_FAULTS:
        for group in range(len(robots)):
            faults.weaken(rows(robots, group), episode, tick)
    for group in range(len(robots)):
        begin_draws(rows(robots, group), tick)
        drive(rows(robots, group), episode)
    for group in range(len(robots)):
        scatter(swarms.bodies, group, move(rows(robots, group), episode, swarms.contacts[group]))
    if needs & at.NEEDS_REGION:
        for group in range(len(robots)):
            count_time_in_region(rows(robots, group), world)


@stage
def sense_surroundings(world: World, swarms: Swarms, needs: int) -> None:
    """What remains of sensing once a driver has shown each robot its peers."""
    robots, episode = swarms.robots, rows(swarms.episodes, 0)
    for group in range(len(robots)):
        proximity.index_walls(rows(robots, group), world.walls)
        ground.index_tile(rows(robots, group), world)
    _meet_walls(world, swarms)
    if needs & at.NEEDS_GROUND:
        _read_floor(world, swarms)
    for group in range(len(robots)):
        proximity.finish(rows(robots, group), episode)
        if needs & at.NEEDS_GROUND:
            ground.finish(rows(robots, group), episode)
    if needs & at.NEEDS_LIGHT:
        for group in range(len(robots)):
            if needs & at.NEEDS_EVERY_READING or anywhere(rows(robots, group)[at.LIGHT_GAIN] != 0.0):
                sense_light(rows(robots, group), episode, world.lights)


@stage
def _read_floor(world: World, swarms: Swarms) -> None:
    busy, count = swarms.busy, 0
    for group in range(len(swarms.robots)):
        busy[count] = group
        count += ground.read_tile(rows(swarms.robots, group), world)
    for index in range(count):
        ground.index_pixels(rows(swarms.robots, busy[index]), world)
    for index in range(count):
        ground.read_pixels(rows(swarms.robots, busy[index]), world)


@stage
def _meet_walls(world: World, swarms: Swarms) -> None:
    """Every group's first edge, then every second one, and so on."""
    episode, busy, count, edge = rows(swarms.episodes, 0), swarms.busy, 0, real(0.0)
    for group in range(len(swarms.robots)):
        busy[count] = group
        count += proximity.find_walls(rows(swarms.robots, group), world.walls)
    while count:
        remaining = 0
        for index in range(count):
            group = busy[remaining] = busy[index]
            robot, contacts = rows(swarms.robots, group), swarms.contacts[group]
            swarms.contacts[group], more = proximity.meet_wall(robot, episode, contacts, world.walls, edge)
            remaining += more
        count, edge = remaining, edge + 1.0


@stage
def decide(swarms: Swarms, tick: int, needs: int) -> None:
    robots, episode = swarms.robots, rows(swarms.episodes, 0)
    for group in range(len(robots)):
        chocolate.remember(rows(robots, group), tick, needs)
        chocolate.behave(rows(robots, group))
        chocolate.index_chances(rows(robots, group), episode, swarms.tables)
    if needs & at.NEEDS_EXTENDED:
        for group in range(len(robots)):
            extended.behave(rows(robots, group), episode, swarms.tables, tick, needs)
    busy, count = swarms.busy, 0
    for group in range(len(robots)):
        busy[count] = group
        count += decision.leaves(rows(robots, group), episode, swarms.tables, needs)
    for index in range(count):
        decision.enter(rows(robots, busy[index]), episode, swarms.tables, tick, needs)
