"""Reads a selection rule, a playout policy or an evaluation from a Python file, and compiles it."""

import ast
import math
from collections.abc import Mapping, Sequence

from pitlab._jit import entries, rewrite
from pitlab._jit.program import Entry, Program
from pitlab._jit.records import Field, dtype_of
from pitlab._jit.source import Source, call_text
from pitlab._options import BUDGETS, Option, Setting, declaration, parse_value

# For each function: the option of the searches that takes it, and its parameters.
RULE_FUNCTIONS = {
    "score": ("selection", "parent, child"),
    "weight": ("playout", "state, move"),
    "evaluate": ("evaluation", "state"),
}
_EXPLORATION = Option(math.sqrt(2), min=0, max=1000, help="the weight of exploration")


class RuleFile:
    """One rule, with the members that python/bindings/python_files.cpp reads."""

    def __init__(self, source: Source, function: str) -> None:
        self._source = source
        self._function = function
        self.option, parameters = RULE_FUNCTIONS[function]
        self.summary = (source.paragraphs(function) or source.paragraphs() or [self.option])[0]
        self.scores_untried_moves = bool(source.names.get("scores_untried_moves"))
        self.attributes = sorted(
            node.attr
            for name in rewrite.reachable(source.functions, [function])
            for node in ast.walk(source.functions[name])
            if isinstance(node, ast.Attribute)
        )
        self.takes_after = False
        self.options: dict[str, Option] = {}
        for parameter in source.extra_parameters(f"{function}({parameters})"):
            if function == "weight" and parameter.name == "after":
                self.takes_after = True
            else:
                default = None if parameter.default is parameter.empty else parameter.default
                self.options[parameter.name] = self._option(parameter.name, default)
        self.declarations = [declaration(name, o, {}) for name, o in self.options.items()]
        self._compiled: dict[object, tuple[Entry, Entry | None]] = {}

    def _option(self, name: str, default: object) -> Option:
        line = self._source.line_of(self._function)
        if name in BUDGETS:
            raise self._source.error(line, f"{name} is a budget of the search; choose another name")
        if name in self._source.options:
            return self._source.options[name]
        if isinstance(default, Option):
            return default
        if isinstance(default, Setting):
            return Option(default)
        if name == "exploration":
            return _EXPLORATION
        parameters = RULE_FUNCTIONS[self._function][1]
        problem = f"pitlab calls this as {self._function}({parameters}), and {name} is no option"
        raise self._source.error(line, problem, f"Give it a default, as in {name}=1.0.")

    def compile(
        self, settings: Mapping[str, str], fields: Sequence[Field], size: int
    ) -> tuple[Entry, Entry | None, list[float]]:
        """The entry, the one that seeds it if it uses chance, and the options that it takes.

        Numbers are passed with each call, so that a tune's trials share one compilation.
        """
        values = {name: parse_value(o, settings.get(name)) for name, o in self.options.items()}
        numbers = {name: value for name, value in values.items() if not isinstance(value, str)}
        fixed = {name: None if name in numbers else value for name, value in values.items()}
        key = repr((fixed, fields, size))
        if key not in self._compiled:
            body = "".join(
                entries.OPTION.format(name=name, kind=f"_{type(value).__name__}", index=index)
                for index, (name, value) in enumerate(numbers.items())
            )
            state = dtype_of(fields, size) if fields else None
            program = Program(self._source, {self._function: body + self._body(fixed)}, state)
            seed = program.compile("seed", entries.SEED) if program.random_use() else None
            self._compiled.setdefault(key, (program.compile(self._function), seed))
        return *self._compiled[key], [float(value) for value in numbers.values()]

    def _body(self, options: Mapping[str, Setting | None]) -> str:
        if self._function == "score":
            return entries.SCORE.format(call=call_text("score", "parent, child", options))
        if self._function == "evaluate":
            return entries.EVALUATE.format(call=call_text("evaluate", "state", options))
        arguments = "states[0], _int(moves[index])"
        if self.takes_after:
            arguments += ", after=states[1 + index]"
        state_count = "1 + number" if self.takes_after else "1"
        call = call_text("weight", arguments, options)
        return entries.WEIGHT.format(call=call, state_count=state_count)
