"""Hold a user's optimiser to the interface."""

from collections.abc import Sequence

from democho.controller import StateMachine
from democho.core.arguments import described
from democho.core.errors import InputError
from democho.optimisers.interface import FIRST_FRESH_SEED, OptimiserFactory, Scores, Search, Trial


class Guarded:
    """A comparison means nothing if one side overspends, sees the assessment's seeds or has larger machines."""

    def __init__(self, factory: OptimiserFactory, search: Search) -> None:
        self._optimiser, self._budget, self._space = factory(search), search.budget, search.space
        if not all(hasattr(self._optimiser, name) for name in ("ask", "tell")):
            raise InputError(f"your optimiser gave {described(self._optimiser)}, which lacks `ask` or `tell`.")
        self._spent = 0
        self._batch: list[Trial[StateMachine]] | None = None

    @property
    def best(self) -> StateMachine:
        return self._checked(self._optimiser.best)

    def ask(self) -> Sequence[Trial[StateMachine]]:
        if self._batch is None:
            self._batch = [Trial(self._checked(controller), seed) for controller, seed in self._optimiser.ask()]
            self._spent += len(self._batch)
            if self._spent > self._budget:
                raise InputError(f"your optimiser asked for {self._spent:,} trials; search.budget is {self._budget:,}.")
            if not self._spent:
                raise InputError("your optimiser asked for no trials. Its first `ask` has to return some.")
            if not all(0 <= trial.seed < FIRST_FRESH_SEED for trial in self._batch):
                raise InputError("your optimiser asked for a seed kept for assessment. Draw below FIRST_FRESH_SEED.")
        return self._batch

    def tell(self, scores: Scores) -> None:
        self._batch = None
        self._optimiser.tell(scores)

    def _checked(self, controller: StateMachine) -> StateMachine:
        if not isinstance(controller, StateMachine) or not self._space.allows(controller):
            raise InputError(f"your optimiser gave {controller}, which is not a machine in the search's design space.")
        return controller
