"""The optimisers that a design can name."""

from dataclasses import dataclass
from pkgutil import resolve_name

from democho.core.errors import InputError, did_you_mean
from democho.optimisers.interface import OptimiserFactory

OWN = "own"  # stands in the settings for a factory that the user gave


@dataclass(frozen=True)
class Kind:
    factory: str  # module:name, imported on use
    requirement: str | None = None  # module:function, which raises InputError if something has to be installed
    least_budget: int = 200  # of one search

    def load(self) -> OptimiserFactory:
        return resolve_name(self.factory)

    def require(self) -> None:
        if self.requirement:
            resolve_name(self.requirement)()


KINDS = {
    "race": Kind("democho.optimisers.race:IteratedRace"),
    "irace": Kind("democho.optimisers.irace:Irace", "democho.optimisers.irace:require"),
    "pymoo": Kind("democho.optimisers.genetic:Evolution"),
}


def kind_of(name: str) -> Kind:
    if name == OWN:
        return Kind(factory="")
    if name not in KINDS:
        raise InputError(f"There is no optimiser {name!r}. {did_you_mean(name, KINDS)}")
    return KINDS[name]
