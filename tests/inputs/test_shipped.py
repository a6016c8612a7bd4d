import re
from pathlib import Path

import pytest
import shapely
from democho_demonstrations.generate import target
from scipy.spatial.distance import pdist

from democho.inputs import InputFile, load_mission, read_profile, shipped, shipped_missions
from democho.inputs.mission_file import parse_mission, write_mission
from democho.mission.space import free_space

MANUAL = Path(__file__).parents[2] / "docs" / "missions.md"


@pytest.mark.parametrize("name", shipped_missions())
def test_a_shipped_mission_is_complete(name):
    mission = load_mission(name)
    assert mission.name == name
    assert mission.description
    assert mission.demonstrations or mission.objective.kind == "foraging"
    assert shipped.mission_path(name).with_suffix(".png").is_file()
    assert f"### {name}\n" in MANUAL.read_text("utf-8")
    assert parse_mission(write_mission(mission), "copy.toml", None) == mission


@pytest.mark.parametrize("name", ["homing", "aac", "sac", "cfa"])
def test_a_benchmark_has_five_demonstrations_that_robots_could_stand_on(name):
    mission = load_mission(name)
    allowed = free_space(mission) & target(mission).buffer(0.02)
    assert len(set(mission.demonstrations)) == 5
    for demonstration in mission.demonstrations:
        assert len(demonstration.points) == mission.robots
        assert pdist(demonstration.positions).min() >= 0.07
        assert shapely.contains_xy(allowed, *demonstration.positions.T).all()


def test_the_examples_in_the_manual_are_read():
    mission, paint, profile = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert parse_mission(mission, "example.toml", None).robots == 15
    assert parse_mission(f"format = 2\n{paint}", "example.toml", None).demonstrations[0].strokes
    assert read_profile(InputFile("lab.toml", profile.encode())).wheels == 0.1
