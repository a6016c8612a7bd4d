import numpy as np
import pytest
import shapely
from design_samples import EXPLORE, disc, drawn, patch, small, swarm

from democho import Mission, load_mission
from democho.assessment import Judge
from democho.controller import StateMachine
from democho.methods.cues import advise, lack_of, with_extended_trial
from democho.methods.cues.layouts import Drawing, Layout
from democho.methods.cues.rails import RAILS, rail_through
from democho.methods.cues.wording import changes
from democho.methods.records import Settings
from democho.mission.space import open_floor
from democho.objective.sketch import Sketch
from democho.runs.cues import cues_needed, offer_cues
from democho.runs.plan import make_plan

CHOCOLATE = Settings(seed=1, budget=2000)
EXTENDED = Settings(seed=1, budget=4000, modules="extended")


def circle(count, radius, x=0, y=0):
    turns = np.arange(count) * 2 * np.pi / count
    return np.c_[x + radius * np.cos(turns), y + radius * np.sin(turns)]


def marked(points, **fields):
    return drawn(small(robots=len(points), **fields), points)


def drawing_of(mission):
    sketch = Sketch(mission)
    return Drawing(sketch, sketch.stages)


def laid(mission):
    return shapely.union_all([added.geometry for added in mission.patches])


def assess(mission, controller):
    judge = Judge(mission)
    return judge.assess(controller, judge.fresh_runs(controller, 32))


@pytest.mark.parametrize("name", ["blob", "two-blobs", "ring", "letter-l"])
def test_every_layout_marks_the_drawing_can_be_cut_out_and_changes_nothing_else(name):
    mission = load_mission(name)
    drawing = drawing_of(mission)
    shape = shapely.union_all([region.geometry for region in mission.objective.regions])
    for layout in drawing.layouts("white", rails=True):
        cued = drawing.built(layout)
        assert cued.replace(patches=(), lights=()) == mission
        assert len(cued.lights) <= 4
        assert layout.rail or shape.buffer(0.1).contains(laid(cued))
        for piece in (added.geometry for added in cued.patches):
            assert piece.buffer(-0.024).buffer(0.03).contains(piece)
    assert lack_of(drawing.built(Layout("white"))) is None


def test_a_rail_with_seats_draws_a_ring_far_better_than_a_band():
    mission = marked(circle(10, 0.35, 0.1, 0.1), seconds=90)
    banded, railed = advise(mission, CHOCOLATE), advise(mission, EXTENDED)
    assert banded.machine.fsm_config
    assert [added.colour for added in railed.mission.patches] == ["black"] + ["white"] * 10
    before, after = (assess(each.mission, each.machine) for each in (banded, railed))
    assert after.verdict == "matched"
    assert after.stages[0].distance_cm < 0.6 * before.stages[0].distance_cm
    assert lack_of(railed.mission, "extended") is None


def test_an_offer_repeats_from_its_seed_and_starts_the_design():
    plan = make_plan([marked(circle(6, 0.3))], seed=4, budget=2000, modules="extended")
    offer = offer_cues(plan, threads=1)
    assert offer == offer_cues(plan, threads=2)
    assert offer.message == cues_needed(plan)
    assert StateMachine.parse(offer.plan.settings.start).states
    assert cues_needed(offer.plan) is offer_cues(offer.plan) is None


def test_a_hundred_seats_take_two_sentences():
    mission = drawn(Mission(robots=100), np.concatenate([circle(60, 1.1), circle(40, 0.7)]))
    layout = Layout("white", seats=True, rail="loop")
    rail, seats = changes(mission, drawing_of(mission).built(layout), layout)
    assert "black line" in rail
    assert seats.startswith("Lay 100 white discs on top, 5 cm wide")


def test_a_part_that_gets_too_few_robots_grows_and_a_crowded_one_shrinks():
    left, right = circle(3, 0.06, -0.4), circle(3, 0.06, 0.4)
    drawing, band = drawing_of(marked(np.concatenate([left, right]))), Layout("white")
    run = np.concatenate([left[:1], right, right[:2]])
    adjusted = drawing.resized(band, drawing.shortfall(band, run[None, None]))
    before, after = (
        [laid(drawing.built(each)).intersection(disc(x, 0, 0.3)).area for x in (-0.4, 0.4)] for each in (band, adjusted)
    )
    assert after[0] > before[0]
    assert after[1] < before[1]


@pytest.mark.parametrize("kind", RAILS)
def test_a_rail_never_crosses_a_wall(kind):
    mission = Mission(walls=[{"centre": (0, 0), "size": (0.02, 0.9)}])
    rail = rail_through(circle(8, 0.3) @ [[0.92, 0.38], [-0.38, 0.92]], kind, open_floor(mission))
    assert rail.length > 1
    assert not rail.intersects(mission.walls[0].geometry)


def test_seats_along_a_wall_can_have_a_rail_that_comes_back_through_the_room():
    drawing = drawing_of(drawn(Mission(robots=8), circle(48, 1.16)[:8]))
    (circuit,) = {each for each in drawing.layouts("white", rails=True) if each.rail == "circuit" and not each.lamps}
    (hole,) = drawing.built(circuit).patches[0].holes
    assert shapely.maximum_inscribed_circle(shapely.Polygon(hole)).length > 0.1


def test_cues_lead_a_swarm_to_one_place_and_then_to_another():
    bare = small(robots=5, seconds=100)
    stages = [{"points": circle(5, 0.1, -0.4).tolist(), "time": 40}, {"points": circle(5, 0.1, 0.4).tolist()}]
    advice = advise(bare.replace(demonstrations=stages), EXTENDED)
    assert all(stage.distance_cm < stage.random_walk_cm / 2 for stage in assess(advice.mission, advice.machine).stages)


def test_a_floor_that_cannot_change_gets_lamps_alone():
    mission = marked(circle(8, 0.35), seconds=60)
    advice = advise(mission, EXTENDED, floor=False)
    assert advice.mission.replace(lights=()) == mission
    assert assess(advice.mission, advice.machine).verdict == "matched"
    lit = advise(mission.replace(lights=[{"position": (1, 1)}]), EXTENDED, floor=False)
    assert (lit.changes, "already has a light" in lit.message) == ((), True)


@pytest.mark.parametrize(
    "patches",
    [
        [patch("black", x, x, 0.2) for x in (-0.3, 0.3)],
        [patch("white", 0, 0, 0.7), patch("black", -0.5, -0.5, 0.02)],
        [patch("black", 0, 0, 0.7), patch("white", -0.5, -0.5, 0.02)],
    ],
)
def test_cues_set_a_sketch_apart_from_the_patches_that_are_there(patches):
    mission = small(patches=patches, lights=[{"position": (-0.8, 0.8)}])
    cued = advise(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17))), CHOCOLATE).mission
    assert cued.patches[-1].colour != patches[0]["colour"]
    assert lack_of(cued) is None


def test_cues_that_cannot_work_or_cannot_be_added_are_said_to_be_so():
    both = small(patches=[patch("black", -0.3, 0.3, 0.25), patch("white", 0.3, -0.3, 0.25)])
    assert "will still look like" in advise(drawn(both, swarm(both, disc(0.3, 0.3, 0.15))), CHOCOLATE).message
    full = small(patches=[patch("black", -0.3, -0.3, 0.01)] * 1000)
    assert advise(drawn(full, swarm(full, disc(0.3, 0.3, 0.17))), CHOCOLATE).changes == ()


def test_walls_and_a_ring_round_a_lamp_need_cues_only_with_chocolate():
    lined = drawn(Mission(), circle(20, 1.17))
    ringed = drawn(Mission(lights=[{"position": (0, 0)}]), circle(20, 0.6))
    assert "Only a wall" in lack_of(lined)
    assert lack_of(ringed)
    assert lack_of(lined, "extended") is lack_of(ringed, "extended") is None
    assert "one stretch of wall" in lack_of(drawn(Mission(), circle(60, 1.17)[:20]), "extended")


@pytest.mark.parametrize(("radius", "width"), [(0.9, 0.16), (0.4, 0.08)])
def test_no_layout_strays_from_the_paint_of_a_face(radius, width):
    paths = [circle(41, 1)[[*range(41), 0]], circle(16, 0.55)[9:], [(-0.35, 0.3)], [(0.35, 0.3)]]
    strokes = [{"points": (radius * np.array(path)).tolist(), "width": width} for path in paths]
    mission = Mission(demonstrations=[{"strokes": strokes}])
    paint = shapely.union_all([stroke.geometry for stroke in mission.demonstrations[0].strokes])
    drawing = drawing_of(mission)
    layouts = [drawing.resized(each, k) for each in drawing.layouts("white", rails=True) for k in (0, 2)]
    built = {layout: cued for layout in layouts if not layout.lamps and (cued := drawing.built(layout))}
    assert {layout.seats for layout in built} == {False, True}
    for cued in built.values():
        assert laid(cued).intersection(paint).area >= 0.8 * laid(cued).union(paint).area


def test_a_miss_names_the_extended_modules_only_if_they_reach_the_sketch():
    for lights, told in ([{"position": (0, 0), "intensity": 2}], True), ([], False):
        judge = Judge(marked(circle(8, 0.35), lights=lights, seconds=60))
        missed = judge.assess(EXPLORE, judge.fresh_runs(EXPLORE, 16))
        reason = with_extended_trial(judge, missed, CHOCOLATE).reason
        assert reason.startswith(missed.reason)
        assert ("--modules extended" in reason) == told
