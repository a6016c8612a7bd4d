"""AutoMoDe's fsm-config string, in and out.

An extended machine has the same flags, but opens with `--extended 1 --states` where AutoMoDe looks for `--nstates`.
"""

import math
import re
import reprlib

from democho.controller.chocolate import CHOCOLATE
from democho.controller.extended import EXTENDED
from democho.controller.modules import Module, ModuleSet, Parameter
from democho.controller.states import State, Transition
from democho.core import limits
from democho.core.errors import InputError, did_you_mean, nearest_choice

EXTENDED_FORMAT = 1
EXTENDED_OPENING = re.compile(r"--extended[\s\\=]+(\S{1,20})[\s\\]+--states\b")
FLAG = re.compile(r"--(?:nstates|([a-z]+)(\d+)(x\d+)?)")
VALUE = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
# Gianduja extends Chocolate with a message that each state broadcasts. A state whose message is 0 is Chocolate's.
NO_BROADCAST = re.compile(r"--brd\d+\s+0+(?:[.,]0*)?(?![\w.,])")
# AutoMoDe checks no ranges, but it keeps these in unsigned integers. Outside them, what it does is undefined.
LARGEST_WHOLE = {"rwm": 1_000_000, "att": 255, "rep": 255, "p": 255}


def holds_machine(text: str) -> bool:
    """Whether a text is meant as a state machine, be it sound or not."""
    return "--nstates" in text or bool(EXTENDED_OPENING.search(text))


def opening(modules: ModuleSet) -> str:
    """What comes before the number of states."""
    return "--nstates" if modules is CHOCOLATE else f"--extended {EXTENDED_FORMAT} --states"


def write(states: tuple[State, ...], modules: ModuleSet) -> str:
    words = [f"{opening(modules)} {len(states)}"]
    for i, state in enumerate(states):
        words += [f"--s{i} {state.behaviour.code}", *_write_values(state.behaviour, state.values, f"{i}")]
        if state.transitions:
            words.append(f"--n{i} {len(state.transitions)}")
        for j, (target, condition, values) in enumerate(state.transitions):
            words += [f"--n{i}x{j} {target - (target > i)}", f"--c{i}x{j} {condition.code}"]
            words += _write_values(condition, values, f"{i}x{j}")
    return " ".join(words)


def _write_values(module: Module, values: tuple[float, ...], place: str) -> list[str]:
    numbers = (repr(float(value)).removesuffix(".0") for value in values)
    return [f"--{p.name}{place} {number}" for p, number in zip(module.parameters, numbers, strict=True)]


def read(text: str) -> tuple[State, ...]:
    """Read the string alone, or from within a command line, an XML attribute or irace's output."""
    words, modules = _words(text)
    flags = _flags(words, modules)
    count = _whole(flags, "nstates", 1, limits.STATES)
    return tuple(_state(flags, modules, i, count) for i in range(count))


def foreign_flags(text: str) -> list[str]:
    """The names of the flags that Chocolate does not have, in a string that need not be a whole controller."""
    names = re.findall(r"--(?!fsm-config\b)([a-z]+)", NO_BROADCAST.sub("", text))
    return sorted(set(names) - {"nstates", *_state_flags(CHOCOLATE), *_transition_flags(CHOCOLATE)})


def _state_flags(modules: ModuleSet) -> list[str]:
    return ["s", "n", *(parameter.name for module in modules.behaviours for parameter in module.parameters)]


def _transition_flags(modules: ModuleSet) -> list[str]:
    return ["n", "c", *{parameter.name: None for module in modules.conditions for parameter in module.parameters}]


def _words(text: str) -> tuple[list[str], ModuleSet]:
    """The words from a machine's first flag to its last value, and the modules that it may use."""
    if len(text) > limits.CONTROLLER_CHARACTERS:
        raise InputError(
            f"the text is over the limit of {limits.CONTROLLER_CHARACTERS:,} characters. Paste one controller."
        )
    # irace lists its elites best first, each after its number. Earlier iterations of a log have such lists too.
    text = re.split("Best configurations as commandlines.*", text)[-1]
    text = re.sub(r"(?m)^[ \t]*#.*|(?s:<!--.*?(?:-->|\Z))", "", text)
    ranked = re.split(r"(?m)^[ \t]*\d+[ \t]+(?=--nstates\s)", text)
    text = ranked[1] if len(ranked) > 1 and "--nstates" not in ranked[0] else text
    text = re.sub("[–—−]-?(?=[a-z])", "--", text)  # as word processors and PDFs print two hyphens
    text, modules = _as_fsm_config(NO_BROADCAST.sub("", text))
    words = re.findall(r"""[^\s"'“”‘’`\\=]+""", text)
    places = [place for place, word in enumerate(words) if FLAG.fullmatch(word)]
    if "--nstates" not in words:
        near = [word for word in words[:1000] if nearest_choice(word, ["--nstates"])]
        hint = f"Did you mean it by {near[0]!r}?" if near else "An fsm-config string is like: --nstates 1 --s0 1"
        raise InputError(f"there is no --nstates. {hint}")
    end = places[-1] + 2
    cut_off = any(VALUE.fullmatch(word) or re.fullmatch(r"-*[a-z]+\d+(x\d*)?", word) for word in words[end : end + 1])
    return words[places[0] : end + cut_off], modules


def _as_fsm_config(text: str) -> tuple[str, ModuleSet]:
    if not (match := EXTENDED_OPENING.search(text)):
        if "--extended" in text and "--nstates" not in text:
            raise InputError(f"an extended controller opens with {opening(EXTENDED)} and its number of states.")
        return text, CHOCOLATE
    if match[1] != str(EXTENDED_FORMAT):
        raise InputError(f"this is format {match[1]} of extended controllers, not {EXTENDED_FORMAT}. Upgrade democho.")
    return EXTENDED_OPENING.sub("--nstates", text), EXTENDED


def _flags(words: list[str], modules: ModuleSet) -> dict[str, float]:
    if words.count("--nstates") > 1:
        raise InputError(f"there are {words.count('--nstates')} controllers here. Keep the one you want.")
    flags: dict[str, float] = {}
    for place in range(0, len(words), 2):
        flag, value = words[place], "".join(words[place + 1 : place + 2])
        _check_flag(flag, words[max(place - 2, 0) : place], modules)
        number = float(value.replace(",", ".")) if len(value) < 100 and VALUE.fullmatch(value) else math.nan
        if not math.isfinite(number):
            raise InputError(
                f"{flag} needs a finite number after it, not {reprlib.repr(value) if value else 'nothing'}."
            )
        if flags.setdefault(flag[2:], number) != number:
            raise InputError(f"{flag} is given twice, with different values. Keep one.")
    return flags


def _check_flag(flag: str, before: list[str], modules: ModuleSet) -> None:
    match = FLAG.fullmatch(flag)
    if not match:
        raise InputError(f"after {' '.join(before)!r} comes {reprlib.repr(flag)}, where a flag such as --s0 should be.")
    name, state, transition = match.groups("")
    known = _transition_flags(modules) if transition else _state_flags(modules)
    if name and name not in known:
        hint = did_you_mean(flag, [f"--{other}{state}{transition}" for other in known])
        raise InputError(
            f"{modules.name} has no {flag}, and the modules of other AutoMoDe methods cannot be run. {hint}"
        )


def _value(flags: dict[str, float], flag: str, why: str = "") -> float:
    if flag not in flags:
        raise InputError(f"--{flag} is missing{why}. Add it, or check that the whole string was copied.")
    return flags[flag]


def _whole(flags: dict[str, float], flag: str, low: int, high: int, why: str = "") -> int:
    value = _value(flags, flag)
    if not (value.is_integer() and low <= value <= high):
        raise InputError(f"--{flag} is {value:g}, and has to be a whole number from {low} to {high}{why}.")
    return int(value)


def _state(flags: dict[str, float], modules: ModuleSet, i: int, states: int) -> State:
    code = _whole(flags, f"s{i}", 0, len(modules.behaviours) - 1, f", one of {modules.name}'s behaviours")
    behaviour = modules.behaviours[code]
    count = _whole(flags, f"n{i}", 0, limits.TRANSITIONS) if f"n{i}" in flags else 0
    if count and states == 1:
        raise InputError(f"--n0 is {count}, but there is no other state to go to. Remove the transitions.")
    transitions = tuple(_transition(flags, modules, i, f"{i}x{j}", states) for j in range(count))
    return State(behaviour, _values(flags, behaviour, f"{i}"), transitions)


def _transition(flags: dict[str, float], modules: ModuleSet, origin: int, place: str, states: int) -> Transition:
    other = _whole(flags, f"n{place}", 0, states - 2, f": a target counts the states other than state {origin}")
    code = _whole(flags, f"c{place}", 0, len(modules.conditions) - 1, f", one of {modules.name}'s conditions")
    condition = modules.conditions[code]
    return Transition(other + (other >= origin), condition, _values(flags, condition, place))


def _values(flags: dict[str, float], module: Module, place: str) -> tuple[float, ...]:
    values = []
    for parameter in module.parameters:
        flag = parameter.name + place
        value = _value(flags, flag, f", and {module.name} needs it")
        low, high = _readable_range(module, parameter)
        if not low <= value <= high:
            raise InputError(f"--{flag} is {value:g}, and has to be from {low} to {high}.")
        values.append(float(int(value)) if parameter.integer else value)
    return tuple(values)


def _readable_range(module: Module, parameter: Parameter) -> tuple[float, float]:
    if module not in CHOCOLATE.modules:
        return parameter.low, parameter.high
    return (0, LARGEST_WHOLE[parameter.name]) if parameter.integer or parameter.truncated else (-math.inf, math.inf)
