"""A search space as irace's flat list of conditional parameters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from democho.controller import Module, Parameter, StateMachine
from democho.controller.fsm_config import opening
from democho.controller.modules import PROBABILITY
from democho.optimisers.space import Space


class Rule(NamedTuple):
    """One parameter. The flags and values of those that apply, in order, are a machine's text."""

    name: str
    flag: str
    domain: str
    condition: str = ""

    def __str__(self) -> str:
        return f'{self.name} "--{self.flag} " {self.domain}{" | " * bool(self.condition)}{self.condition}'


def grammar(space: Space) -> list[Rule]:
    rules = [Rule("nstates", opening(space.module_set).removeprefix("--"), f"i (1, {space.most_states})")]
    for i in range(space.most_states):
        rules += _choice(space, "s", f"{i}", space.behaviours, f"nstates > {i}")
        rules.append(Rule(f"n{i}", f"n{i}", f"i (1, {space.most_transitions})", f"nstates > {max(i, 1)}"))
        for j in range(space.most_transitions):
            rules.append(Rule(f"n{i}x{j}", f"n{i}x{j}", 'i (0, "max(0, nstates - 2)")', f"n{i} > {j}"))
            rules += _choice(space, "c", f"{i}x{j}", space.conditions, f"n{i} > {j}")
    return rules


def _choice(space: Space, flag: str, place: str, modules: Sequence[Module], condition: str) -> Iterator[Rule]:
    """Which module stands at a place, and then its parameters."""
    yield Rule(flag + place, flag + place, f"c ({_codes(modules)})", condition)
    users: dict[tuple[str, Parameter], list[Module]] = {}
    for module in modules:
        for parameter in module.parameters:
            users.setdefault((_name(module, parameter, place), space.narrowed(parameter)), []).append(module)
    for (name, parameter), using in users.items():
        domain = f"{'i' if parameter.integer else 'r'} ({parameter.low}, {parameter.high})"
        yield Rule(name, parameter.name + place, domain, f"{flag}{place} %in% c({_codes(using)})")


def _name(module: Module, parameter: Parameter, place: str) -> str:
    """As in Chocolate's own grammar, a transition keeps its probability when its condition changes."""
    return parameter.name + place if parameter is PROBABILITY else f"{parameter.name}{place}_{module.code}"


def _codes(modules: Sequence[Module]) -> str:
    return ", ".join(f'"{module.code}"' for module in modules)


def configurations(rules: Sequence[Rule], controllers: Sequence[StateMachine]) -> str:
    """The table from which irace reads its initial configurations."""
    rows = [[rule.name for rule in rules]]
    for values in map(_values, controllers):
        rows.append([f"{values[rule.name]:g}" if rule.name in values else "NA" for rule in rules])
    return "\n".join(map(" ".join, rows))


def _values(controller: StateMachine) -> dict[str, float]:
    found: dict[str, float] = {"nstates": len(controller.states)}

    def choose(flag: str, place: str, module: Module, values: tuple[float, ...]) -> None:
        found[flag + place] = module.code
        found.update((_name(module, p, place), value) for p, value in zip(module.parameters, values, strict=True))

    for i, state in enumerate(controller.states):
        choose("s", f"{i}", state.behaviour, state.values)
        if state.transitions:
            found[f"n{i}"] = len(state.transitions)
        for j, (target, condition, values) in enumerate(state.transitions):
            found[f"n{i}x{j}"] = target - (target > i)
            choose("c", f"{i}x{j}", condition, values)
    return found
