"""Wraps Python classes and functions as agents and evaluators, for the C++ extension."""

import functools
import importlib
import inspect
import math
import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from pitlab._core import InputError, State
from pitlab._digests import Digester, Digests
from pitlab._functions import FunctionPlayer, MoveFunction, chooses_moves, options_of
from pitlab._options import BUDGETS, Declaration, Option, declaration, parse_value
from pitlab._turns import Budget, Clock, Decision, Turn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Evaluator = Callable[["NDArray[np.float32]"], tuple["ArrayLike", "ArrayLike"]]
# The move, value, nodes, depth and policy of a Decision, as the extension reads them.
DecisionFields = tuple[str, float | None, int, int, dict[str, float]]


class Player(Protocol):
    """A Python agent, with the method `choose(state)` or `choose(state, turn: Turn)`.

    It may also have `new_game(seed)`, which is called before each game.
    """

    # To a type checker, `*args: Any, **kwargs: Any` matches any further parameters, or none.
    def choose(self, state: State, /, *args: Any, **kwargs: Any) -> str | Decision:
        """Returns one of `state.legal_moves`, or a Decision that holds one."""


# A class, a function that makes an instance, or a function that chooses a move.
PlayerConstructor = Callable[..., Player] | MoveFunction


def _takes_turn(player: Any) -> bool:
    """Whether `choose` has a parameter `turn`, or hands `**kwargs` on to a function that has."""
    if isinstance(player, FunctionPlayer):
        return player.takes_turn
    classes = inspect.getmro(player if isinstance(player, type) else type(player))
    waiting = [owner.choose for owner in (player, *classes) if hasattr(owner, "choose")]
    seen = []
    while waiting:
        if (choose := waiting.pop(0)) in seen:
            continue
        seen.append(choose)
        try:
            parameters = inspect.signature(choose).parameters
            if "turn" in parameters or all(p.kind != p.VAR_KEYWORD for p in parameters.values()):
                return "turn" in parameters
            # A decorator without functools.wraps shows what it calls only in its closure.
            closure = inspect.getclosurevars(choose).nonlocals
        except (TypeError, ValueError):
            return False
        waiting[:0] = filter(inspect.isfunction, closure.values())
    return False


class PlayerAdapter:
    """Wraps a player for one game. It passes on the extension's requests, and checks the moves."""

    def __init__(self, name: str, player: Any) -> None:
        if not hasattr(player, "choose"):
            raise InputError(f"agent {name!r}: {type(player).__name__} has no choose(state) method")
        self._name = name
        self._player = player
        self.takes_turn = _takes_turn(player)

    def __call__(self, state: State, turn: Sequence[Any] | None) -> DecisionFields:
        keywords = {}
        if turn:
            start, moves, limits, clock = turn
            budget = Budget(*(limit or None for limit in limits))
            keywords["turn"] = Turn(start, moves, budget, clock and Clock(*clock))
        try:
            answer = self._player.choose(state, **keywords)
        except Exception as error:
            error.add_note(f"The agent {self._name!r} was choosing a move in {state!r}.")
            raise
        return self._checked(answer if isinstance(answer, Decision) else Decision(answer), state)

    def _checked(self, decision: Decision, state: State) -> DecisionFields:
        def invalid(what: str, rule: str) -> InputError:
            return InputError(f"agent {self._name!r} {what} in {state!r}; {rule}")

        legal = state.legal_moves
        if hasattr(decision.move, "__index__"):
            raise invalid(
                f"chose the number {decision.move}",
                "that could be a move or an action's index. Return text, as for State.play: "
                f"one of {legal}, or state.game.actions[index] for an index as for State.apply",
            )
        if not isinstance(decision.move, str) or decision.move not in legal:
            raise invalid(f"chose {decision.move!r}", f"the legal moves are {legal}")
        value = None if decision.value is None else float(decision.value)
        if not math.isfinite(value or 0):
            raise invalid(f"gave the value {value}", "it must be finite")
        if not (0 <= decision.nodes < 2**63 and 0 <= decision.depth < 2**31):
            raise invalid(f"gave {decision}", "nodes and depth are counts")
        policy = {move: float(weight) for move, weight in decision.policy.items()}
        total = sum(policy.values())
        if policy and not (
            policy.keys() <= set(legal) and min(policy.values()) >= 0 and 0 < total < math.inf
        ):
            rule = f"it must share a positive sum among {legal}"
            raise invalid(f"gave the policy {policy}", rule)
        shares = {move: weight / total for move, weight in policy.items()}
        return decision.move, value, int(decision.nodes), int(decision.depth), shares


class PlayerFactory:
    """Makes a player for each game, from a class or function and the options that it declares."""

    def __init__(self, name: str, make: PlayerConstructor) -> None:
        if not callable(make):
            raise InputError(
                f"agent {name!r}: give a class, a function that makes an instance, or a function "
                f"that takes a state and returns a move, and not {make!r}"
            )
        self._name = name
        self._make: Callable[..., Any] = make
        self.digester = Digester(make, "its Python code")
        source = make.func if isinstance(make, functools.partial) else make
        declared = getattr(source, "options", None)
        if not (
            isinstance(declared, Mapping) and all(isinstance(o, Option) for o in declared.values())
        ):
            declared = {}
        if chooses_moves(make, declared):
            function = cast(MoveFunction, make)
            declared = options_of(name, function) | dict(declared)
            self._make = functools.partial(FunctionPlayer, function)
        # An argument that functools.partial has fixed is no longer an option.
        self._fixed = getattr(make, "keywords", {}) if source is not make else {}
        self._options: dict[str, Option] = {
            key: option for key, option in declared.items() if key not in self._fixed
        }
        # A function shows what it makes only when it is called.
        is_class = isinstance(source, type) and hasattr(source, "choose")
        example = source if is_class else self._new_player({})
        self._budgets = BUDGETS if _takes_turn(example) else {}

    def _new_player(self, settings: Mapping[str, str]) -> Player:
        values = {name: parse_value(o, settings.get(name)) for name, o in self._options.items()}
        player: Player = self._make(**values)
        return player

    def declarations(self) -> list[Declaration]:
        own = {name: declaration(name, o, self._fixed) for name, o in self._options.items()}
        return list((self._budgets | own).values())

    def digests(self) -> Digests:
        return self.digester.take()

    def start(self, settings: Mapping[str, str], seed: int) -> PlayerAdapter:
        """Makes the player of a new game. `settings` has the options that the config gives."""
        player = self._new_player(settings)
        adapter = PlayerAdapter(self._name, player)
        if hasattr(player, "new_game"):
            player.new_game(seed)
        return adapter


class EvaluatorAdapter:
    """Wraps an evaluator, and checks the shapes of what it returns."""

    def __init__(self, name: str, evaluate: Evaluator) -> None:
        if not callable(evaluate):
            raise InputError(f"evaluator {name!r}: give a function")
        self._name = name
        self._evaluate = evaluate
        self.digester = Digester(evaluate, f"the evaluator {name!r}")

    def __call__(self, observations: "NDArray[np.float32]", actions: int) -> object:
        import numpy as np  # Not at the top, because it would slow every `pitlab` command.

        count = len(observations)
        parts = self._evaluate(observations)
        values, priors = (np.ascontiguousarray(part, np.float32) for part in parts)
        if values.size != count or priors.shape != (count, actions):
            raise InputError(
                f"an evaluator must return values of shape {(count,)} and priors of shape "
                f"{(count, actions)}, not {values.shape} and {priors.shape}"
            )
        return values, priors

    def digests(self) -> Digests:
        return self.digester.take()


class Plugins:
    """The user's agents and evaluators, and the folders in which to look for agents' modules.

    The extension holds no references to these objects, so keep this alive while it uses them.
    """

    def __init__(
        self,
        agents: Mapping[str, PlayerConstructor] | None = None,
        evaluators: Mapping[str, Evaluator] | None = None,
        folders: Sequence[Path] = (),
    ) -> None:
        if not isinstance(agents or {}, Mapping):
            raise InputError(
                "agents= takes a dict, such as {'mine': choose}; the config lists who plays"
            )
        self.agents = {name: PlayerFactory(name, make) for name, make in (agents or {}).items()}
        self.evaluators = {
            name: EvaluatorAdapter(name, function) for name, function in (evaluators or {}).items()
        }
        self._folders = [str(folder.absolute()) for folder in (*folders, Path())]
        self._classes: dict[str, PlayerFactory] = {}

    def end_run(self) -> None:
        for factory in (*self.agents.values(), *self._classes.values()):
            factory.digester.end_run()
        for evaluator in self.evaluators.values():
            evaluator.digester.end_run()

    def _check_module_clash(self, module: str) -> None:
        """Python imports a name only once, so another config's module could shadow this one's."""
        beside = Path(self._folders[0], *module.split(".")).with_suffix(".py")
        imported = getattr(sys.modules.get(module), "__file__", None)
        if imported and beside.is_file() and beside.resolve() != Path(imported).resolve():
            raise InputError(f"cannot load {beside}: {module!r} is already {imported}; rename one")

    def load(self, name: str) -> PlayerFactory:
        """Imports the class that a config names as "module:Name"."""
        module, _, attribute = name.partition(":")
        if not (module and attribute):
            raise InputError(f"a class is written module:Name, not {name!r}")
        sys.path.extend(folder for folder in dict.fromkeys(self._folders) if folder not in sys.path)
        importlib.invalidate_caches()
        self._check_module_clash(module)
        try:
            make = operator.attrgetter(attribute)(importlib.import_module(module))
        except Exception as error:
            raise InputError(f"cannot load {name!r}: {type(error).__name__}: {error}") from error
        return self._classes.setdefault(name, PlayerFactory(name, make))
