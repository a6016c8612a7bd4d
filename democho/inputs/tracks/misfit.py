"""Refuses tracks that do not fit the arena."""

import numpy as np

from democho.core.errors import InputError
from democho.inputs.tracks.floor import stray
from democho.inputs.tracks.frame import Frame
from democho.inputs.tracks.readings import Recording
from democho.mission import Mission

MOST_MISREAD = 0.2  # of the readings; if more are far off, the unit or the origin is wrong


def check_fit(recordings: list[Recording], mission: Mission, frame: Frame) -> None:
    for path in dict.fromkeys(recording.path for recording in recordings):
        points = np.concatenate([recording.readings["point"] for recording in recordings if recording.path == path])
        if np.isnan(stray(points, mission)[1][:, 0]).sum() > MOST_MISREAD * len(points):
            raise InputError(f"{path}: many readings are outside the arena. Give --shift, --turn, --scale or --mirror.")
