import numpy as np
import openpyxl
import pytest
from design_samples import small
from track_samples import EPOCH, circling, write, write_long, write_odometry, write_wide

from democho import Frame, InputError
from democho.core import limits
from democho.inputs import long_tables
from democho.inputs.tracks import notes_of, read_tracked_runs

MISSION = small(robots=3, seconds=10)
TIMES = np.arange(51) / 5
POSITIONS, HEADINGS = circling(TIMES)


def read_one(path, mission=MISSION, **options):
    (run,) = read_tracked_runs(path, mission, **options)
    return run


def assert_circles(run):
    assert run.times == pytest.approx(TIMES, abs=1e-5)
    assert run.positions == pytest.approx(POSITIONS, abs=1e-4)


@pytest.mark.parametrize(
    "names",
    ["bot{k}_x,bot{k}_y", "x{k},y{k}", "X_{k},Y_{k}", "robot {k} x (m),robot {k} y (m)", "e{k}.pos.x,e{k}.pos.y"],
)
def test_a_pair_of_columns_for_each_robot(tmp_path, names):
    assert_circles(read_one(write_wide(tmp_path / "wide.csv.gz", POSITIONS, names), frame_rate=5))


def test_pairs_of_columns_with_times_units_headings_and_gaps(tmp_path):
    cells = np.dstack([100 * POSITIONS, np.degrees(HEADINGS), -POSITIONS]).round(4).astype(object)
    cells[7, 1], cells[-1, 2] = "NaN", ""
    header = ",".join(f"{r}_x_cm,{r}_y_cm,{r}_theta,{r}_vel_x,{r}_vel_y" for r in ("ann", "bo", "cy"))
    run = read_one(write(tmp_path / "wide.csv", f"t,{header}", np.column_stack([TIMES, cells.reshape(51, -1)])))
    assert run.robots == ("ann", "bo", "cy")
    assert np.argwhere(~run.seen).tolist() == [[7, 1], [50, 2]]
    assert run.positions[run.seen] == pytest.approx(POSITIONS[run.seen], abs=1e-4)
    assert np.cos(run.headings - HEADINGS)[run.seen] == pytest.approx(1)


def test_other_pairs_beside_a_plain_x_and_y_are_not_robots(tmp_path):
    run = read_one(write(tmp_path / "ends.csv", "x,y,goal_x,goal_y", [(0.1, 0.2, 0.5, 0.5), (0.3, 0.4, 0.5, 0.5)]))
    assert run.positions.tolist() == [[[0.1, 0.2], [0.3, 0.4]]]


def test_without_times_or_a_frame_rate_the_last_frame_is_taken_and_the_option_named(tmp_path):
    run = read_one(write_wide(tmp_path / "wide.csv", POSITIONS))
    assert (run.times.tolist(), run.positions) == ([10], pytest.approx(POSITIONS[-1:], abs=1e-4))
    assert "--frame-rate" in run.notes[0]


@pytest.mark.parametrize("header", ["frame,id,x,y", "_,id,x,y", "frame,_,x,y"])
def test_a_frame_rate_times_a_row_for_each_reading(tmp_path, header):
    rows = [(f, k, *POSITIONS[f, k]) for f in range(51) for k in (range(3) if f % 2 == 0 else (2, 0, 1))]
    assert_circles(read_one(write(tmp_path / "long.csv", header, rows), frame_rate=5))


@pytest.mark.parametrize("header", ["time,x,y", "_,x,y"])
def test_a_file_for_each_robot_is_one_run(tmp_path, header):
    files = [write(tmp_path / f"r{k}.csv", header, np.column_stack([TIMES, POSITIONS[:, k]])) for k in range(3)]
    run = read_one(files, frame_rate=5)
    assert_circles(run)
    assert run.robots == ("r0", "r1", "r2")


def test_a_sheet_for_each_robot_is_one_run(tmp_path):
    book = openpyxl.Workbook()
    for k in range(3):
        sheet = book.create_sheet(f"r{k}")
        for row in [["time", "x", "y"], *np.column_stack([TIMES, POSITIONS[:, k]]).tolist()]:
            sheet.append(row)
    book.save(tmp_path / "run.xlsx")
    run = read_one(tmp_path / "run.xlsx")
    assert_circles(run)
    assert (run.name, run.robots) == ("run.xlsx", ("r0", "r1", "r2"))


def test_a_file_of_a_robot_that_stands_still_belongs_to_the_run_too(tmp_path):
    still = np.random.default_rng(0).normal(300, 2, (51, 2))
    for k, track in enumerate([1000 * POSITIONS[:, 0], 1000 * POSITIONS[:, 1], still]):
        write(tmp_path / f"r{k}.csv", "time,x,y", np.column_stack([TIMES, track]))
    assert read_one(tmp_path, frame=Frame(scale=0.001)).robots == ("r0", "r1", "r2")


def test_ros_odometry_in_a_folder_for_each_run(tmp_path):
    write_odometry(tmp_path / "monday")
    write_odometry(tmp_path / "tuesday", start=86_400, suffix=".csv.gz")
    runs = read_tracked_runs(tmp_path, MISSION)
    assert [(run.name, run.robots[2]) for run in runs] == [("monday", "base_link_2"), ("tuesday", "base_link_2")]
    for run in runs:
        positions, headings = circling(run.times)
        assert run.seen[1:-1].all()
        assert run.positions[1:-1] == pytest.approx(positions[1:-1], abs=1e-3)
        assert np.cos(run.headings - headings)[1:-1] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("header", "stamp"),
    [
        ("header.stamp.secs,header.stamp.nsecs,child_frame_id,pose.pose.position.x,pose.pose.position.y", "{s},{ns}"),
        ("%time,field.header.stamp,field.child_frame_id,field.pose.position.x,field.pose.position.y", "{whole},0"),
        ("timestamp,id,x,y", "{whole}"),
        ("timestamp,id,x,y", '"{whole:,}"'),
        ("time (ns),id,x,y", "{whole}"),
    ],
)
def test_nanosecond_stamps(tmp_path, header, stamp):
    wholes = [EPOCH + f * 200_000_000 for f in range(51)]
    stamps = [stamp.format(whole=whole, s=whole // 10**9, ns=whole % 10**9) for whole in wholes]
    rows = [(stamps[f], f"e{k}", *POSITIONS[f, k]) for f in range(51) for k in range(3)]
    assert_circles(read_one(write(tmp_path / "ros.csv", header, rows)))


def test_two_runs_of_robots_files_in_one_folder_are_refused(tmp_path):
    write_odometry(tmp_path, robots=2)
    write_odometry(tmp_path, robots=2, start=500, suffix=".txt")
    with pytest.raises(InputError, match=r"more than one file.*folder of their own"):
        read_tracked_runs(tmp_path, MISSION)


def test_files_of_whole_swarms_stay_separate_runs(tmp_path):
    for name in "ab":
        write_long(tmp_path / f"{name}.csv", TIMES, POSITIONS)
        write(tmp_path / f"{name}-end.csv", "x,y", POSITIONS[-1])
    assert [run.positions.shape[:2] for run in read_tracked_runs(tmp_path, MISSION)] == [(1, 3), (51, 3)] * 2


def test_a_frame_is_applied_to_positions_and_headings(tmp_path):
    rows = [(0, 300, 100, 90)]
    run = read_one(
        write(tmp_path / "px.csv", "id,x (px),y (px),yaw (deg)", rows), frame=Frame(True, 0.001, 90, (0.1, 0))
    )
    assert (*run.positions[0, 0], run.headings[0, 0]) == pytest.approx((0.2, 0.3, 0), abs=1e-6)


@pytest.mark.parametrize("corner", [0.6, 0.7, 0.55], ids=["on the wall", "outside", "on the floor"])
def test_fixed_corner_tags_get_a_note(tmp_path, corner):
    tags = np.broadcast_to(corner * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]), (51, 4, 2))
    run = read_one(write_long(tmp_path / "tags.csv", TIMES, np.hstack([POSITIONS, tags]), [0, 1, 2, 90, 91, 92, 93]))
    assert_circles(run)
    assert run.notes == ("Left out as fixed tags, such as those at an arena's corners: 90, 91, 92, 93.",)


def test_corner_tags_are_told_from_a_robot_that_never_started(tmp_path):
    positions = np.hstack([POSITIONS, np.broadcast_to([(0.55, 0.55), (-0.55, 0.55)], (51, 2, 2))])
    positions[:, 0] = 0.2, 0.56
    assert read_one(write_long(tmp_path / "tags.csv", TIMES, positions)).robots == ("0", "1", "2")


def test_corner_tags_off_the_floor_are_left_out_of_last_positions(tmp_path):
    run = read_one(write(tmp_path / "end.csv", "x,y", [(-0.65, 0.65), *POSITIONS[-1], (0.65, 0.65)]))
    assert run.positions == pytest.approx(POSITIONS[-1:])
    assert run.notes[0].endswith("line 2, line 6.")


def test_a_jump_to_exactly_zero_is_a_robot_that_was_not_seen(tmp_path):
    positions = POSITIONS.copy()
    positions[-3:, 2] = positions[:, 0] = 0
    run = read_one(write_long(tmp_path / "zeros.csv", TIMES, positions))
    assert np.argwhere(~run.seen).tolist() == [[48, 2], [49, 2], [50, 2]]
    assert "(0, 0)" in run.notes[0]


def test_each_run_in_a_table_of_pairs_counts_its_own_frames(tmp_path):
    rows = [(run, *POSITIONS[f].ravel()) for run, frames in ((1, 4), (2, 51)) for f in range(frames)]
    path = write(tmp_path / "runs.csv", "run,x1,y1,x2,y2,x3,y3", [*rows, ["# stopped by hand"]])
    assert_circles(read_tracked_runs(path, MISSION, frame_rate=5)[1])


def test_a_robot_that_never_moves_is_no_fixed_tag(tmp_path):
    positions = POSITIONS.copy()
    positions[:, 1] = 0.56
    assert read_one(write_long(tmp_path / "still.csv", TIMES, positions)).robots == ("0", "1", "2")


def test_a_robot_that_is_found_again_under_a_new_id_keeps_its_track(tmp_path):
    rows = [(TIMES[f], 7 if k == 1 and f > 20 else k, *POSITIONS[f, k]) for f in range(51) for k in range(3)]
    run = read_one(write(tmp_path / "renamed.csv", "time,id,x,y", rows))
    assert_circles(run)
    assert "7 as 1" in run.notes[0]


def test_a_tag_too_many_that_is_seen_for_a_moment_is_left_out(tmp_path):
    ghost = np.where((TIMES > 6)[:, None, None], POSITIONS[:, :1] + 0.3, np.nan)
    run = read_one(write_long(tmp_path / "ghost.csv", TIMES, np.hstack([ghost, POSITIONS]), [17, 0, 1, 2]))
    assert_circles(run)
    assert run.notes[0].endswith("seen only at times: 17.")


def test_on_a_clock_a_run_starts_when_the_waiting_robots_move(tmp_path):
    positions = np.concatenate([POSITIONS[[0] * 20], POSITIONS])
    run = read_one(write_long(tmp_path / "early.csv", EPOCH / 1e9 + np.arange(71) / 5, positions))
    assert_circles(run)
    assert "when the robots first move, 4.0 s into the track" in run.notes[0]


def test_a_long_file_is_read_in_blocks_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    monkeypatch.setattr(long_tables, "BLOCK_CELLS", 1)
    monkeypatch.setattr(long_tables, "LEAST_ROWS", 7)
    rows = [(run if f == k == 0 else "", TIMES[f], k, *POSITIONS[f, k]) for run in "ab" for f, k in np.ndindex(51, 3)]
    runs = read_tracked_runs(write(tmp_path / "long.csv.gz", "run,time,id,x,y", rows), MISSION)
    runs.append(read_one(write_wide(tmp_path / "wide.csv", POSITIONS), frame_rate=5))
    assert [run.name for run in runs] == ["run a", "run b", "wide.csv"]
    assert notes_of(runs) == []
    for run in runs:
        assert_circles(run)
    monkeypatch.setattr(limits, "TRACK_READINGS", 100)
    for name in "long.csv.gz", "wide.csv":
        with pytest.raises(InputError, match=f"{name}: .*over the limit of 100 r"):
            read_tracked_runs(tmp_path / name, MISSION)


def test_a_gzipped_file_that_was_cut_short_is_refused(tmp_path):
    path = write_wide(tmp_path / "wide.csv.gz", POSITIONS)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match=r"wide\.csv\.gz: this is not a whole gzip file"):
        read_tracked_runs(path, MISSION)


@pytest.mark.parametrize("face", ["00:{:04.1f}", "0:00:{:06.3f}", "14:02:{:04.1f}", '"00:{:04.1f}"'])
def test_times_as_a_clock_shows_them(tmp_path, face):
    times = [face.format(time).replace(".", "," if '"' in face else ".") for time in TIMES]
    assert_circles(read_one(write_long(tmp_path / "clock.csv", times, POSITIONS)))
    with pytest.raises(InputError, match="line 152: the time is not written like the others"):
        read_one(write_long(tmp_path / "clock.csv", [*times[:-1], "end"], POSITIONS))


def test_a_mission_or_a_video_beside_the_tracks_is_no_run(tmp_path):
    (tmp_path / "mission.toml").write_text("format = 1\nrobots = 3\n[[demonstrations]]\npoints = [[0, 0], [0.2, 0]]\n")
    (tmp_path / "camera.MP4").write_bytes(bytes(9))
    with pytest.raises(InputError, match="no table or picture"):
        read_one(tmp_path)
    write_long(tmp_path / "tracks.csv", TIMES, POSITIONS)
    assert_circles(read_one(tmp_path))


def test_a_file_that_is_named_twice_is_one_run(tmp_path):
    assert_circles(read_one([write_long(tmp_path / "tracks.csv", TIMES, POSITIONS), tmp_path]))
