"""A user's Python file: its text, its syntax tree, and the names that running it defines."""

import ast
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pitlab._core import InputError
from pitlab._options import Option, Setting


class Source:
    def __init__(self, path: Path, text: str, cache: Path) -> None:
        self.path = str(path)
        self.text = text
        self.cache = cache
        self.tree: ast.Module = self.run(lambda: ast.parse(text, self.path))
        self.names = self._run_module()
        self.functions = {
            node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)
        }
        options = self.names.get("options", {})
        if not isinstance(options, Mapping) or not all(
            isinstance(option, Option) for option in options.values()
        ):
            example = 'options = {"size": pitlab.Option(5, min=3, max=9)}'
            raise self.error(self.line_of("options"), f"options are declared as in {example}")
        self.options: dict[str, Option] = dict(options)

    def _run_module(self) -> dict[str, Any]:
        module = ModuleType(f"pitlab_file_{id(self)}")
        module.__file__ = self.path
        sys.modules[module.__name__] = module  # A dataclass looks its module up.
        self.run(lambda: exec(compile(self.tree, self.path, "exec"), vars(module)))
        return vars(module)

    def run(self, work: Callable[[], Any]) -> Any:
        """Calls the file's code in the interpreter. An exception becomes an InputError."""
        try:
            return work()
        except (Exception, SystemExit) as error:
            advice = ""
            if isinstance(error, ImportError) and self._lies_beside(error.name):
                advice = "\nA run keeps one file of a game or a rule, so copy that code into it."
            raise InputError(
                f"{self.path} raises an exception.\n{self.traceback_of(error)}{advice}"
            ) from error

    def _lies_beside(self, module: str | None) -> bool:
        return Path(self.path).with_name(f"{module}.py").exists()

    def traceback_of(self, error: BaseException, function: str | None = None) -> str:
        """Python's traceback within this file. `function` is blamed if it has no frame here."""
        frames = [
            (frame.lineno or 0, frame.name.lstrip("_"))
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == self.path
        ]
        if function and not frames:
            frames = [(self.line_of(function), function)]
        shown = [(self.path, line, name, self.line_text(line)) for line, name in frames]
        heading = ["Traceback (most recent call last):\n"] if shown else []
        lines = [*heading, *traceback.format_list(shown), *traceback.format_exception_only(error)]
        return "".join(lines).rstrip()

    def line_text(self, line: int) -> str:
        return "".join(self.text.split("\n")[line - 1 : line]).strip()

    def error(self, line: int, problem: str, advice: str = "") -> InputError:
        lines = [f"{self.path}:{line}: {problem}", f"    {self.line_text(line)}", advice]
        return InputError("\n".join(lines).rstrip())

    def line_of(self, name: str) -> int:
        """Where a function or a variable of the module is defined."""
        if name in self.functions:
            return self.functions[name].lineno
        uses = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return next((node.lineno for node in uses if node.id == name), 1)

    def extra_parameters(self, signature: str) -> list[inspect.Parameter]:
        """The parameters of a function beyond those of a signature such as "play(state, move)"."""
        name, _, fixed = signature.rstrip(")").partition("(")
        count = len(fixed.split(",")) if fixed else 0
        parameters = list(inspect.signature(self.names[name]).parameters.values())
        if len(parameters) < count or any(
            parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            for parameter in parameters
        ):
            raise self.error(
                self.line_of(name), f"pitlab calls this as {signature}, and then any options"
            )
        return parameters[count:]

    def paragraphs(self, function: str | None = None) -> list[str]:
        """The paragraphs of the docstring of a function, or of the file."""
        text = ast.get_docstring(self.functions[function] if function else self.tree) or ""
        return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


def call_text(function: str, arguments: str, options: Mapping[str, Setting | None]) -> str:
    """Source code that calls a function. An option whose value is None is in a local variable."""
    keywords = [
        f"{name}={f'option_{name}' if value is None else repr(value)}"
        for name, value in options.items()
    ]
    return f"{function}({', '.join([arguments, *keywords])})"
