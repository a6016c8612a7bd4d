"""Episodes of the iCub, one after another, as a captioned GIF."""

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mujoco
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from democho.figures import palette
from democho.lessons.icub.camera import BACKGROUND, Camera, View
from democho_sim import Array

OUTCOME_MS = 1400  # time to read what came of an episode
MARGIN = 34  # pixels above and below the views, for the captions
CREDIT = "iCub model: IIT, CC BY-SA 4.0"  # a picture of the model has to credit it


class Shot(NamedTuple):
    model: mujoco.MjModel
    states: Array  # the engine's, one for each frame
    title: str
    outcome: str


def film(shots: Sequence[Shot], views: Sequence[View], frame_ms: int) -> bytes:
    scenes = [list(_frames(shot, views)) for shot in shots]
    # One table of colours for all frames, so that what stands still neither flickers nor is stored again.
    samples = np.vstack([np.asarray(frames[index]) for frames in scenes for index in (0, -1)])
    colours = Image.fromarray(samples).quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frames in scenes for frame in frames)
    durations = [ms for frames in scenes for ms in (*[frame_ms] * (len(frames) - 1), OUTCOME_MS)]
    first.save(stream := io.BytesIO(), "GIF", append_images=rest, duration=durations, loop=0)
    return stream.getvalue()


def _frames(shot: Shot, views: Sequence[View]) -> Iterator[Image.Image]:
    camera, font, small = Camera(shot.model, views), ImageFont.load_default(17), ImageFont.load_default(11)
    for count, state in enumerate(shot.states, 1):
        frame = ImageOps.expand(camera.picture(state), (0, MARGIN), BACKGROUND)
        pen, bottom = ImageDraw.Draw(frame), frame.height - 12
        pen.text((12, 8), shot.title, palette.INK, font)
        pen.text((frame.width - 12, bottom), CREDIT, palette.MUTED, small, anchor="rs")
        if count == len(shot.states):
            pen.text((12, bottom), shot.outcome, palette.INK, font, anchor="ls")
        yield frame
