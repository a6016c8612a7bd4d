"""Image files, within the limits."""

import base64
import io
import warnings
from typing import TYPE_CHECKING

import numpy as np

from democho.core import limits
from democho.core.errors import InputError, located
from democho.inputs.input_file import InputFile
from democho.mission.floor import MOST_PIXELS_A_SIDE, SHADES

if TYPE_CHECKING:
    from PIL import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".jpe", ".bmp", ".gif", ".webp", ".tif", ".tiff")
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF")


def open_image(data: bytes, formats: tuple[str, ...] = FORMATS) -> "Image.Image":
    from PIL import Image

    too_large = InputError(f"the image is over the limit of {limits.IMAGE_PIXELS // 10**6} megapixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=formats)
        if image.width * image.height <= limits.IMAGE_PIXELS:
            image.load()
            return image
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError("this is not an image that can be read, or it is cut short. Save it again as PNG.") from None
    raise too_large


def flatten(image: "Image.Image", background: int, longest_side: int) -> "Image.Image":
    """In RGB, the right way up, no larger than asked, and with a grey level behind whatever is transparent."""
    from PIL import Image, ImageOps

    if image.mode.startswith("I;16"):  # Pillow would clip these to 8 bits, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode != "RGB" or image.has_transparency_data:
        image = image.convert("RGBA")
    image.thumbnail((longest_side, longest_side), Image.Resampling.BOX)
    image = ImageOps.exif_transpose(image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, (background,) * 3), image).convert("RGB")


def floor_png(file: InputFile) -> str:
    """The image as a mission holds it: a grey PNG in base64."""
    stream = io.BytesIO()
    with located(file.name):
        flatten(open_image(file.data), SHADES["grey"], MOST_PIXELS_A_SIDE).convert("L").save(stream, "PNG")
    return base64.b64encode(stream.getvalue()).decode()


def check_floor_png(png: str) -> None:
    try:
        data = base64.b64decode(png)
    except ValueError:
        raise InputError('`png` holds a PNG file in base64. To name an image, write file = "floor.png".') from None
    open_image(data, ("PNG",))
