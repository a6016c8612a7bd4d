from typing import NamedTuple

import numpy as np
import pytest
from design_samples import drawn, small
from input_samples import SQUARE

from democho import InputError
from democho.inputs.tracks import notes_of, read_tracked_runs
from democho.inputs.tracks.moments import judged_moments

MISSION = drawn(small(robots=3, seconds=10), [(0, 0)])
SEQUENCE = drawn(MISSION, [(0, 0)], time=4)


def place(robot, seconds):
    return round(robot / 10, 3), round(seconds / 50, 3)


def swarm(seconds):
    return tuple(place(robot, seconds) for robot in range(3))


def track(header, line, seconds=10):
    """Three robots that drive up the arena, five frames a second."""
    rows = [
        line.format(f=f, t=f / 5, ms=200 * f, late=f / 5 + i / 100, epoch=1798872329 + f / 5, i=i, x=x, y=y)
        for f in range(5 * seconds + 1)
        for i, (x, y) in enumerate(swarm(f / 5))
    ]
    return "\n".join([header, *rows]) + "\n"


class Judged(NamedTuple):
    moments: list  # (time, positions), run by run
    notes: list


def rounded(swarm):
    return tuple((round(x, 3), round(y, 3)) for x, y in swarm.tolist() if not np.isnan(x))


@pytest.fixture
def read(tmp_path):
    def read(text, mission=MISSION):
        (tmp_path / "tracked.csv").write_text(text)
        runs, moments = zip(
            *(judged_moments(run, mission) for run in read_tracked_runs(tmp_path, mission)), strict=True
        )
        return Judged([(time, rounded(swarm)) for run in moments for time, swarm in run.items()], notes_of(runs))

    return read


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("time,id,x,y", "{t},{i},{x},{y}"),
        ("time,x,y", "{t},{x},{y}"),
        ("time (ms),frame,robot,x,y", "{ms},{f},e{i},{x},{y}"),
        ("time,id,x,y", "{late},{i},{x},{y}"),
        ("timestamp,id,x,y", "{epoch},{i},{x},{y}"),
        ("timestamp,id,x,y", "2026-05-14 10:02:{t:04.1f},{i},{x},{y}"),
        ("frame,id,x,y", "{f},{i},{x},{y}"),
        ("frame,x,y", "{f},{x},{y}"),
        ("id,x,y", "{i},{x},{y}"),
    ],
)
def test_a_whole_track_gives_its_end_and_says_so(read, header, line):
    tracks = read(track(header, line))
    assert tracks.moments == [(10, swarm(10))]
    assert tracks.notes


def test_a_sequence_takes_each_of_its_times_and_nothing_after_the_end(read):
    tracks = read(track("time,id,x,y", "{t},{i},{x},{y}", 14), SEQUENCE)
    assert tracks.moments == [(4, swarm(4)), (10, swarm(10))]


def test_a_track_that_ends_early_is_judged_by_its_last_frame_and_says_so(read):
    tracks = read(track("time,id,x,y", "{t},{i},{x},{y}", 7))
    assert tracks.moments[0][1] == swarm(7)
    assert "ends at 7 s, before 10 s" in tracks.notes[-1]


def test_a_robot_lost_for_a_moment_is_kept_and_one_lost_for_good_is_left_out(read):
    text = track("time,id,x,y", "{t},{i},{x},{y}", 7) + "3,2,9,9\n9.8,0,0.1,0.1\n10,0,NaN,NaN\n10,1,0.2,0.2\n10,2,,\n"
    assert read(text).moments[0][1] == ((0.1, 0.1), (0.2, 0.2))


def test_one_moment_for_each_run_is_taken_as_it_is(read):
    tracks = read("run,timestamp,x,y\n1,1798872329,0,0\n1,1798872329,0.1,0\n2,1798872929,0,0.1\n")
    assert ([points for _, points in tracks.moments], tracks.notes) == ([((0, 0), (0.1, 0)), ((0, 0.1),)], [])


def stamped(run, start, *seconds):
    return "".join(f"{run},{start + t},{i},{x},{y}\n" for t in seconds for i, (x, y) in enumerate(swarm(t)))


@pytest.mark.parametrize("starts", [(0, 13), (0, 10), (7, 500)])
@pytest.mark.parametrize("seconds", [range(11), (4, 10)], ids=["whole", "the moments alone"])
def test_runs_on_one_clock_are_each_judged_from_their_own_start(read, starts, seconds):
    tracks = read("run,time,id,x,y\n" + "".join(stamped(k, t, *seconds) for k, t in enumerate(starts)), SEQUENCE)
    assert tracks.moments == [(4, swarm(4)), (10, swarm(10))] * 2
    assert any("clock" in note for note in tracks.notes)


def test_a_track_that_begins_late_keeps_its_times(read):
    assert read("run,time,id,x,y\n" + stamped(1, 0, 8, 9, 10, 11)).moments[0][1] == swarm(10)


def test_a_run_that_misses_one_of_the_moments_is_named(read):
    tracks = read("run,time,id,x,y\n" + stamped(1, 0, 4, 10) + stamped(2, 0, 10), SEQUENCE)
    assert tracks.notes == ["run 2: Nothing was tracked at 4 s, so the run is not judged there."]


def test_a_reading_off_the_floor_gets_a_note_and_does_not_sink_the_file(read):
    walled = MISSION.replace(arena={"corners": SQUARE}, walls=[{"centre": (0, 0.5), "size": (1, 0.1)}])
    tracks = read("run,x,y\n1,1.02,0\n1,0,0.52\n1,0,0\n2,9,9\n2,0,0\n2,0.1,0\n", walled)
    assert [points for _, points in tracks.moments] == [((0.965, 0), (0, 0.585), (0, 0)), ((0, 0), (0.1, 0))]
    assert "run 1: 2 readings (lines 2, 3) were outside the arena or inside a wall" in tracks.notes[0]
    assert "(line 5) was outside the arena or inside a wall, and left out" in tracks.notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (track("time,id,x,y", "{ms},{i},{x},{y}"), r"tracked.csv: line 152 .*time \(ms\)"),
        (track("time,id,x,y", "{t},{i},{x},{y}") + "10,1,0.3,0\n", "line 155: robot '1' is listed twice.*`run` column"),
        (track("time,id,x,y", "{t},{i},{x},{y}") + ",1,0.3,0\n", "line 155 has no time"),
        ("run,time,id,x,y\n" + stamped(1, 0, 10) + stamped(2, 0, 0, 5, 12), "run 2: no robot was tracked at 10 s"),
        ("run,x,y\n1,0,0\n2,NaN,NaN\n", "run 2: no robot"),
        ("run,time,id,x,y\n" + stamped(1, 8, *range(7)), "stamped 8 to 14 s.*not clear when the run began"),
        ("run,time,id,x,y\n" + stamped(1, 0, *range(11)) + stamped(1, 15, *range(11)), "several runs"),
        ("time,x,y\n0,0,0\n", "no robot was tracked at 10 s"),
        ("time,x,y\n10,7,0\n", "outside the arena"),
    ],
)
def test_a_track_that_could_mean_two_things_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
