"""The R package irace (López-Ibáñez et al., 2016), behind ask and tell."""

from functools import lru_cache
from random import Random

from democho.controller import StateMachine
from democho.controller.modules import DECIMALS
from democho.controller.tidy import tidy
from democho.optimisers.grammar import configurations, grammar
from democho.optimisers.interface import Batches, Search, Stepped, Trial
from democho.optimisers.r_session import session
from democho.optimisers.tally import Tally

LEAST_FOR_DEFAULTS = 1350  # irace refuses less: 9 races of 10 candidates or more, on up to 15 seeds


class Irace(Stepped):
    def __init__(self, search: Search) -> None:
        super().__init__(self._search(search))
        self.best = search.elites[0] if search.elites else search.space.sample(Random(search.seed))

    def _search(self, search: Search) -> Batches:
        tally = Tally(search.budget)
        with session() as r:
            reply = r.exchange(_request(search))
            while "best" not in reply:
                trials = [Trial(_machine(text), seed) for text, seed in zip(*reply["trials"], strict=True)]
                scores = yield trials
                tally.add(trials, scores)
                # irace names its best only at the end.
                self.best = tally.ranked([self.best] * (self.best in tally) + [t.controller for t in trials])[0]
                reply = r.exchange((-scores).tolist())
        self.best = _machine(reply["best"])


def _request(search: Search) -> dict[str, object]:
    rules = grammar(search.space)
    scenario = {"maxExperiments": search.budget, "seed": search.seed}
    if search.budget < LEAST_FOR_DEFAULTS:
        scenario |= {"nbIterations": max(2, search.budget // 200), "minNbSurvival": 3}
    return {
        "grammar": "\n".join(map(str, rules)),
        "digits": DECIMALS,
        "initial": configurations(rules, search.elites) if search.elites else "",
        "scenario": scenario,
    }


@lru_cache(4096)
def _machine(text: str) -> StateMachine:
    return tidy(StateMachine.parse(text).states)


def require() -> None:
    """Raises InputError unless R, irace and rpy2 are all there."""
    with session():
        pass
