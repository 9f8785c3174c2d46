"""Python classes as agents, and Python functions as evaluators."""

import functools
import importlib
import inspect
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pitlab._core import InputError, State
from pitlab._options import BUDGETS, Declaration, Option, declaration, value_of
from pitlab._turns import Budget, Clock, Decision, Turn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Evaluator = Callable[["NDArray[np.float32]"], tuple["ArrayLike", "ArrayLike"]]
# The move, value, nodes, depth and policy.
Answer = tuple[str, float | None, int, int, dict[str, float]]


class Player(Protocol):
    """What plays in an experiment. It may also have `new_game(seed)`, which is called first."""

    def choose(self, state: State, /) -> str | Decision:
        """One of `state.legal_moves`."""
        ...


class TurnPlayer(Protocol):
    """A player that also sees the moves so far, its budget and the clock."""

    def choose(self, state: State, /, turn: Turn) -> str | Decision: ...


Maker = Callable[..., Player | TurnPlayer]


def _takes_turn(choose: Any) -> bool:
    try:
        return "turn" in inspect.signature(choose).parameters
    except (TypeError, ValueError):
        return False


class Seated:
    """A player in one game."""

    def __init__(self, name: str, player: Any) -> None:
        if not hasattr(player, "choose"):
            raise InputError(f"agent {name!r}: {type(player).__name__} has no choose(state) method")
        self._name = name
        self._player = player
        self.sees_turn = _takes_turn(player.choose)

    def __call__(self, state: State, turn: Sequence[Any] | None) -> Answer:
        more = {}
        if turn:
            start, moves, limits, clock = turn
            budget = Budget(*(limit or None for limit in limits))
            more["turn"] = Turn(start, moves, budget, clock and Clock(*clock))
        try:
            answer = self._player.choose(state, **more)
        except Exception as error:
            error.add_note(f"The agent {self._name!r} was choosing a move in {state!r}.")
            raise
        return self._checked(answer if isinstance(answer, Decision) else Decision(answer), state)

    def _checked(self, decision: Decision, state: State) -> Answer:
        def refuse(what: str, rule: str) -> InputError:
            return InputError(f"agent {self._name!r} {what} in {state!r}; {rule}")

        legal = state.legal_moves
        if not isinstance(decision.move, str) or decision.move not in legal:
            raise refuse(f"chose {decision.move!r}", f"the legal moves are {legal}")
        value = None if decision.value is None else float(decision.value)
        if not math.isfinite(value or 0):
            raise refuse(f"gave the value {value}", "it must be finite")
        if not (0 <= decision.nodes < 2**63 and 0 <= decision.depth < 2**31):
            raise refuse(f"gave {decision}", "nodes and depth are counts")
        policy = {move: float(weight) for move, weight in decision.policy.items()}
        total = sum(policy.values())
        if policy and not (
            policy.keys() <= set(legal) and min(policy.values()) >= 0 and 0 < total < math.inf
        ):
            raise refuse(f"gave the policy {policy}", f"it must share a positive sum among {legal}")
        shares = {move: weight / total for move, weight in policy.items()}
        return decision.move, value, int(decision.nodes), int(decision.depth), shares


class Recruit:
    """A class, or a function that makes players, with the options that it declares."""

    def __init__(self, name: str, make: Maker) -> None:
        if not callable(make):
            raise InputError(f"agent {name!r}: give a class, or a function that makes an instance")
        self._name = name
        self._make = make
        source = make.func if isinstance(make, functools.partial) else make
        found = getattr(source, "options", None)
        declared = isinstance(found, Mapping) and all(isinstance(o, Option) for o in found.values())
        # What a partial has fixed is no longer an option.
        fixed = getattr(make, "keywords", {}) if source is not make else {}
        self._options: dict[str, Option] = {
            key: option
            for key, option in (found if declared and found else {}).items()
            if key not in fixed
        }
        self._budgets = BUDGETS if _takes_turn(getattr(source, "choose", None)) else {}

    def declarations(self) -> list[Declaration]:
        own = {name: declaration(name, option) for name, option in self._options.items()}
        return list((self._budgets | own).values())

    def start(self, settings: Mapping[str, str], seed: int) -> Seated:
        values = {name: value_of(o, settings.get(name)) for name, o in self._options.items()}
        player = self._make(**values)
        seated = Seated(self._name, player)
        if hasattr(player, "new_game"):
            player.new_game(seed)
        return seated


def _checked_evaluator(name: str, evaluate: Evaluator) -> Callable[..., object]:
    import numpy as np  # Not at the top, because it would slow every `pitlab` command.

    if not callable(evaluate):
        raise InputError(f"evaluator {name!r}: give a function")

    def checked(observations: "NDArray[np.float32]", actions: int) -> object:
        count = len(observations)
        values, priors = (np.ascontiguousarray(part, np.float32) for part in evaluate(observations))
        if values.size != count or priors.shape != (count, actions):
            raise InputError(
                f"an evaluator must return values of shape {(count,)} and priors of shape "
                f"{(count, actions)}, not {values.shape} and {priors.shape}"
            )
        return values, priors

    return checked


class Guests:
    """What Python adds to the stock agents. The extension borrows all of it."""

    def __init__(
        self,
        agents: Mapping[str, Maker] | None = None,
        evaluators: Mapping[str, Evaluator] | None = None,
        folders: Sequence[Path] = (),
    ) -> None:
        self.agents = {name: Recruit(name, make) for name, make in (agents or {}).items()}
        self.evaluators = {
            name: _checked_evaluator(name, function)
            for name, function in (evaluators or {}).items()
        }
        self._folders = [str(folder.absolute()) for folder in (*folders, Path())]
        self._classes: dict[str, Recruit] = {}

    def _refuse_namesake(self, module: str) -> None:
        """Python imports a name once, so an earlier config's module would play for this one's."""
        beside = Path(self._folders[0], *module.split(".")).with_suffix(".py")
        imported = getattr(sys.modules.get(module), "__file__", None)
        if imported and beside.is_file() and beside.resolve() != Path(imported).resolve():
            raise InputError(f"cannot load {beside}: {module!r} is already {imported}; rename one")

    def load(self, name: str) -> Recruit:
        module, _, attribute = name.partition(":")
        if not (module and attribute):
            raise InputError(f"a class is written module:Name, not {name!r}")
        sys.path.extend(folder for folder in dict.fromkeys(self._folders) if folder not in sys.path)
        importlib.invalidate_caches()
        self._refuse_namesake(module)
        try:
            make: Any = functools.reduce(
                getattr, attribute.split("."), importlib.import_module(module)
            )
        except Exception as error:
            raise InputError(f"cannot load {name!r}: {type(error).__name__}: {error}") from error
        return self._classes.setdefault(name, Recruit(name, make))
