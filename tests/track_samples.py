"""Generated tracks, written as trackers write them."""

import gzip

import numpy as np

ROS_HEADER = "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.child_frame_id," + ",".join(
    [f"field.pose.pose.position.{axis}" for axis in "xyz"]
    + [f"field.pose.pose.orientation.{axis}" for axis in "xyzw"]
    + [f"field.twist.twist.linear.{axis}" for axis in "xyz"]
)
EPOCH = 1_798_872_329 * 10**9


def circling(times, robots=3):
    """Positions with shape (times, robots, 2), and headings. Each robot drives round a circle of its own."""
    angles = np.asarray(times)[:, None] / 2 + np.arange(robots)
    radii = np.linspace(0.1, 0.4, robots)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], -1), angles + np.pi / 2


def write(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows), ""]).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


def write_wide(path, positions, names="bot{k}_x,bot{k}_y"):
    header = ",".join(names.format(k=k) for k in range(positions.shape[1]))
    return write(path, header, positions.reshape(len(positions), -1).round(5).tolist())


def write_long(path, times, positions, robots=None):
    robots = robots or range(positions.shape[1])
    frames = zip(times, positions.round(5).tolist(), strict=True)
    rows = [(time, robot, *place) for time, swarm in frames for robot, place in zip(robots, swarm, strict=True)]
    return write(path, "time,id,x,y", rows)


def write_odometry(folder, seconds=10, robots=3, start=0, suffix=".csv"):
    """As `rostopic echo -p`. Each robot is stamped 15 times a second, at moments of its own."""
    for k in range(robots):
        times = np.arange(0.017 * k, seconds, 1 / 15)
        positions, headings = (values[:, k] for values in circling(times, robots))
        rows = []
        for n, (time, (x, y), heading) in enumerate(zip(times, positions, headings, strict=True)):
            stamp, turn = EPOCH + round((start + time) * 1e9), (np.sin(heading / 2), np.cos(heading / 2))
            rows.append((stamp + 40_000_000, n, stamp, "odom", f"base_link_{k}", x, y, 0, 0, 0, *turn, 0.1, 0.2, 0))
        write(folder / f"epuck{k}{suffix}", ROS_HEADER, rows)
    return folder
