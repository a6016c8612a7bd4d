"""What `democho.design` gives back."""

from dataclasses import dataclass
from pathlib import Path

from democho.controller import Controller
from democho.mission import Mission
from democho.runs.result import Result


@dataclass(frozen=True)
class Design:
    controller: Controller
    result: Result
    mission: Mission  # the first, as it was judged: with its cues, or the sketch that an objective implies
    folder: Path | None = None

    def __repr__(self) -> str:
        result, place = self.result, f", in {str(self.folder)!r}" if self.folder else ""
        search = f"{result.episodes:,} episodes of {result.settings.method}, seed {result.settings.seed}"
        return f"<Design for {result.mission!r}: {result.verdict or 'no sketch'}, from {search}{place}>"
