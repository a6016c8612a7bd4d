"""Generated photographs of a printed page."""

import io

import cv2
import numpy as np
from PIL import ExifTags, Image


def photograph(page, seed, size=(1200, 1600), turn=None, shadow=None):
    """A JPEG, on its side, of the page on a desk: in perspective, curled, shadowed, blurred, noisy and sharpened."""
    random = np.random.default_rng(seed)
    printed = 12 + 235 * (np.asarray(page, np.float32) / 255) ** random.uniform(0.85, 1.5)
    paper = cv2.copyMakeBorder(printed, 90, 90, 50, 50, cv2.BORDER_CONSTANT, value=(247,) * 3)
    rows, columns = np.indices(paper.shape[:2], np.float32)
    curl = random.uniform(-3, 3) * np.sin(np.pi * rows / len(paper))
    paper = cv2.remap(paper, columns + curl, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * paper.shape[1::-1]
    angle = np.radians(random.uniform(0, 360) if turn is None else turn)
    seen = (corners - corners.mean(axis=0) + random.uniform(-90, 90, (4, 2))) @ [
        [np.cos(angle), -np.sin(angle)],
        [np.sin(angle), np.cos(angle)],
    ]
    seen = seen * random.uniform(0.75, 0.98) * np.min(np.divide(size, 2 * np.abs(seen).max(axis=0))) + np.divide(
        size, 2
    )
    grain = cv2.resize(random.uniform(0.6, 1.2, (300, 12)).astype(np.float32), size)
    scene = grain[..., None] * np.float32([(150, 105, 60), (40, 40, 45), (205, 205, 200)][seed % 3])
    homography = cv2.getPerspectiveTransform(np.float32(corners), np.float32(seen))
    cv2.warpPerspective(paper, homography, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    scene = cv2.GaussianBlur(scene * _light(random, size, shadow), (0, 0), random.uniform(0.6, 1.8))
    scene += 4 * random.standard_normal(scene.shape, np.float32)
    scene += random.uniform(0, 1) * (scene - cv2.GaussianBlur(scene, (0, 0), 2))
    stream, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = Image.fromarray(scene.clip(0, 255).astype(np.uint8)).rotate(90, expand=True)
    stored.save(stream, "JPEG", quality=int(random.integers(55, 92)), exif=exif)
    return stream.getvalue()


def _light(random, size, shadow):
    """A tint, a gradient, and the shadow of an arm. `shadow` is how many pixels its edge is blurred by."""
    gradient = cv2.resize(random.uniform(0.7, 1, (2, 2)).astype(np.float32), size)
    arm = np.zeros(size[::-1], np.float32)
    tip = np.multiply(size, random.uniform(0.35, 0.65, 2)).astype(int).tolist()
    cv2.line(arm, (int(random.integers(size[0])), size[1]), tip, 1, int(random.integers(120, 400)))
    blur = shadow or random.choice([3, 12, 40])
    arm = cv2.resize(cv2.GaussianBlur(arm[::4, ::4], (0, 0), blur / 4), size)
    tint = [(1, 0.9, 0.72), (0.88, 0.94, 1), (1, 1, 0.95)][random.integers(3)]
    return (gradient * (1 - random.uniform(0.2, 0.5) * arm))[..., None] * np.float32(tint)
