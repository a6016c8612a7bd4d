"""A profile: what the robots are like, and how imperfect they are."""

from typing import Any

from pydantic import Field, SerializerFunctionWrapHandler, StrictBool, model_serializer

from democho.core.record import Record
from democho_sim.robot import ON_BOARD_MESSAGES, TOP_SPEED

# The settings that describe the robots themselves. With their defaults, robots are as ARGoS has them.
TRAITS = ("top_speed", "wheel_bias", "stall_rate", "pause_rate", "pause_seconds", "message_cap", "shared_order")
HIGHEST_TOP_SPEED = 0.3  # m/s


class Noise(Record):
    """The defaults are the standard settings of Chocolate's experiments."""

    wheels: float = Field(default=0.05, ge=0, le=1)  # standard deviation of the factor on each wheel's speed
    proximity: float = Field(default=0.05, ge=0, le=1)  # half-widths of uniform noise on each reading
    light: float = Field(default=0.05, ge=0, le=1)
    ground: float = Field(default=0.05, ge=0, le=1)
    message_loss: float = Field(default=0.85, ge=0, le=1)
    message_range: float = Field(default=0.7, ge=0, le=5)  # metres, centre to centre
    top_speed: float = Field(default=TOP_SPEED, ge=0.01, le=HIGHEST_TOP_SPEED)  # m/s, that full drive really gives
    wheel_bias: float = Field(default=0.0, ge=0, le=0.3)  # as `wheels`, but drawn once in an episode
    stall_rate: float = Field(default=0.0, ge=0, le=60)  # how often in a minute a robot stops for good
    pause_rate: float = Field(default=0.0, ge=0, le=60)  # and how often one that is not pausing begins to
    pause_seconds: float = Field(default=9.0, ge=0.1, le=600)  # tracked e-pucks paused for about this long
    message_cap: int | None = Field(default=None, ge=1, le=32)  # the most messages that a robot takes in a tick
    shared_order: StrictBool = False  # whether all robots shuffle their transitions by one sequence

    @property
    def traits(self) -> dict[str, Any]:
        """Those of TRAITS that differ from their defaults."""
        return {name: value for name, value in self if name in TRAITS and value != Noise.model_fields[name].default}

    @property
    def stated(self) -> dict[str, Any]:
        """The settings that are written and shown: all the noise, and the traits that differ from their defaults."""
        return {name: value for name, value in self if name not in TRAITS} | self.traits

    @model_serializer(mode="wrap")
    def _as_stated(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Stored work is known by a hash of this text, so a trait that is not used may not appear in it."""
        stated = self.stated
        return {name: value for name, value in dump(self).items() if name in stated}


PROFILES = {
    "standard": Noise(),
    "pseudo-reality": Noise(wheels=0.15, light=0.9, message_loss=0.9),
    # Fitted to one tracked run of 15 e-pucks, published in eelias13/automode-docker. See docs/calibration.md.
    "measured": Noise(
        proximity=0.027,
        message_loss=0.952,
        stall_rate=0.152,
        pause_rate=0.38,
        message_cap=ON_BOARD_MESSAGES,
        shared_order=True,
    ),
}


def profile_name(noise: Noise) -> str | None:
    return next((name for name, profile in PROFILES.items() if profile == noise), None)


def pseudo_reality(own: Noise) -> Noise:
    """The published stand-in for real robots, with a mission's own message range and traits."""
    return PROFILES["pseudo-reality"].model_copy(update={"message_range": own.message_range, **own.traits})


def measured(own: Noise) -> Noise:
    """As physical e-pucks were tracked, with a mission's own message range and top speed."""
    return PROFILES["measured"].model_copy(update={"message_range": own.message_range, "top_speed": own.top_speed})


def on_board(own: Noise) -> Noise:
    """With what AutoMoDe does on a real e-puck: it hears few messages, and shuffles as all the others do."""
    cap = min(own.message_cap or ON_BOARD_MESSAGES, ON_BOARD_MESSAGES)
    return own.model_copy(update={"message_cap": cap, "shared_order": True})


def noisier(own: Noise) -> Noise:
    """For a design to try its finalists in. Pseudo-reality judges designs, so none may have seen it."""
    rough = {"wheels": 0.1, "proximity": 0.1, "light": 0.5, "message_loss": (1 + 2 * own.message_loss) / 3}
    return own.model_copy(update={name: max(value, getattr(own, name)) for name, value in rough.items()})
