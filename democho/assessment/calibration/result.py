"""A finished calibration, for the terminal and as a commented file."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

import tomlkit

from democho.assessment.calibration.records import Check, Estimate
from democho.assessment.calibration.wording import checks_table, estimates_table, explained
from democho.inputs.toml_files import PROFILE_FORMAT
from democho.mission import Noise

WIDTH = 110  # of a comment


@dataclass(frozen=True, repr=False)
class Calibration:
    """`profile` is fitted to all the tracks. `checks` are of a first fit, that was made without those `held_out`."""

    profile: Noise
    estimates: tuple[Estimate, ...]
    checks: tuple[Check, ...]
    held_out: str
    mission: str
    runs: int
    seed: int
    notes: tuple[str, ...]

    @property
    def toml(self) -> str:
        """The text of a file for `--profile`."""
        lines = _comments([self._heading, "Use this file with --profile.", *self.notes])
        lines += [f"format = {PROFILE_FORMAT}"]
        for each in self.estimates:
            setting = f"# There is no {each.name}." if each.value is None else f"{each.name} = {each.value}"
            lines += ["", *_comments(explained(each)), setting]
        lines += ["", "# Whether all robots shuffle their transitions in one order, as real e-pucks do under AutoMoDe."]
        lines += ["# Left as it was, since tracks cannot tell."]
        lines += [tomlkit.dumps({"shared_order": self.profile.shared_order})]
        return "\n".join([*lines, *_comments(checks_table(self.checks, self.held_out))]) + "\n"

    @property
    def _heading(self) -> str:
        runs = "1 tracked run" if self.runs == 1 else f"{self.runs} tracked runs"
        return f"A profile fitted to {runs} of the mission {self.mission!r}, with seed {self.seed}."

    def __repr__(self) -> str:
        return f"<Calibration: {self._heading}>"

    def __str__(self) -> str:
        parts = [self._heading, *self.notes], estimates_table(self.estimates), checks_table(self.checks, self.held_out)
        return "\n\n".join(map("\n".join, parts))


def _comments(lines: Iterable[str]) -> list[str]:
    """Users' names may hold anything, and a comment cannot hold control characters."""
    printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    return [f"# {part}" for line in printable for part in textwrap.wrap(line, WIDTH)]
