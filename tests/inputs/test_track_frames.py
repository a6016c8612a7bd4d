import shlex

import numpy as np
import platformdirs
import pytest
from design_samples import small
from PIL import Image
from track_samples import write, write_wide

from democho import Frame, InputError
from democho.core.geometry import uniform_points
from democho.inputs.tracks import read_tracked_runs
from democho.mission.space import free_space

UNEVEN = small(arena={"corners": [(-0.6, -0.5), (0.9, -0.6), (0.5, 0.3), (-0.3, 0.7)]})
WALLED = small(walls=[{"centre": (0.2, 0.3), "size": (0.5, 0.08)}])


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")


def everywhere(mission):
    return uniform_points(free_space(mission), 1800, np.random.default_rng(0)).reshape(-1, mission.robots, 2)


def refusal(path, mission):
    with pytest.raises(InputError) as caught:
        read_tracked_runs(path, mission, frame_rate=5)
    return str(caught.value)


def offered(message):
    """The frames that a user would get by pasting each line of options."""
    frames = []
    for words in (shlex.split(line) for line in message.splitlines() if line.startswith("    --")):
        values = {word[2:]: words[k + 1 : k + 3] for k, word in enumerate(words) if word.startswith("--")}
        numbers = {name: float(values[name][0]) for name in ("scale", "turn") if name in values}
        frames.append(Frame("mirror" in values, shift=map(float, values.get("shift", (0, 0))), **numbers))
    return frames


def test_the_frame_that_fits_is_offered_and_pictured_but_not_applied(tmp_path):
    positions = everywhere(UNEVEN)
    path = write_wide(tmp_path / "pixels.csv", Frame(True, 0.0023, 17, (-1.2, 0.4)).undo(positions))
    (frame,) = offered(message := refusal(path, UNEVEN))
    (run,) = read_tracked_runs(path, UNEVEN, frame_rate=5, frame=frame)
    assert np.abs(run.positions - positions).max() < 0.04
    assert Image.open(message.split(" is in ")[-1]).width > 500


def test_a_symmetric_arena_is_said_to_fit_in_several_frames(tmp_path):
    message = refusal(write_wide(tmp_path / "cm.csv", 100 * everywhere(small())), small())
    assert "8 frames fit equally well" in message
    assert offered(message)[0] == Frame(scale=0.01)


def test_tracks_that_cross_an_obstacle_get_a_note_with_the_frame_that_avoids_it(tmp_path):
    (run,) = read_tracked_runs(write_wide(tmp_path / "y-down.csv", everywhere(WALLED) * (1, -1)), WALLED, frame_rate=5)
    assert run.notes[0].endswith("may not be the mission's. They fit with: --mirror")


def test_last_positions_can_show_only_their_unit(tmp_path):
    ends = everywhere(small())[0]
    assert offered(refusal(write(tmp_path / "mm.csv", "x,y", 1000 * ends), small())) == [Frame(scale=0.001)]
    message = refusal(write(tmp_path / "shifted.csv", "x,y", ends + 2), small())
    assert not offered(message)
    assert "Give the frame with --mirror, --scale, --turn and --shift." in message


@pytest.mark.parametrize("fields", [{"scale": 0}, {"turn": np.nan}, {"shift": 1}, {"shift": (1, 2, 3)}, {"turn": "x"}])
def test_a_frame_that_means_nothing_is_refused(fields):
    with pytest.raises(InputError):
        Frame(**fields)
