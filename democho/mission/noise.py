"""How imperfect the robots are."""

from pydantic import Field

from democho.core.record import Record


class Noise(Record):
    """The defaults are the standard settings of Chocolate's experiments."""

    wheels: float = Field(default=0.05, ge=0, le=1)  # standard deviation of the factor on each wheel's speed
    proximity: float = Field(default=0.05, ge=0, le=1)  # half-widths of uniform noise on each reading
    light: float = Field(default=0.05, ge=0, le=1)
    ground: float = Field(default=0.05, ge=0, le=1)
    message_loss: float = Field(default=0.85, ge=0, le=1)
    message_range: float = Field(default=0.7, ge=0, le=5)  # metres, centre to centre


PROFILES = {
    "standard": Noise(),
    "pseudo-reality": Noise(wheels=0.15, light=0.9, message_loss=0.9),
}


def profile_name(noise: Noise) -> str | None:
    return next((name for name, profile in PROFILES.items() if profile == noise), None)


def pseudo_reality(own: Noise) -> Noise:
    """The published stand-in for real robots, with a mission's own message range."""
    return PROFILES["pseudo-reality"].model_copy(update={"message_range": own.message_range})
