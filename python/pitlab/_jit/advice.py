"""Turns Numba's refusal to compile a function into the line at fault, and what to write instead."""

import ast
import re
from pathlib import Path
from typing import TYPE_CHECKING

from pitlab._core import InputError

if TYPE_CHECKING:
    from pitlab._jit.program import Program

_SUBSET = (
    "Compiled code can use numbers, tuples, lists of one type, this file's functions, and most "
    "of math and NumPy."
)

# A pattern in Numba's message, the problem in plain words, and the advice. The first match counts.
_KNOWN = [
    (
        r"a move is of the type (.*)",
        "a move must be a whole number, and not {0}",
        "It is an index into move_names, such as row * columns + column. Divide with //.",
    ),
    (
        r"required for linear algebra",
        "a matrix product cannot be compiled",
        "Write np.sum(a * b), or a loop.",
    ),
    (
        r"NameError: name '(\w+)' is not defined",
        "{0} is not defined",
        "Check its spelling. A function gets an option by having a parameter of that name.",
    ),
    (
        r"^KeyError: '(\w+)'|Field '(\w+)' was not found|Unknown attribute '(\w+)' of type Record",
        "the state has no field {0}",
        "It has {fields}. Write a method as a function that takes the state.",
    ),
    (
        r"Unknown attribute '(\w+)' of type Node",
        "a node has no {0}",
        "It has mean, variance, visits and prior.",
    ),
    (
        r"Unknown attribute '(\w+)' of type (?:readonly |nested)?array",
        "an array has no {0} in compiled code",
        "An array keeps its size. Write a loop over it.",
    ),
    (
        r"Unknown attribute '(\w+)' of type (?:Uni)?Tuple|setitem\((?:readonly|UniTuple|Tuple)"
        r"|Cannot modify readonly",
        "a tuple, or a list or an array of the module, cannot be changed and has no methods",
        "Keep all that changes in the state, and search a constant with a loop or with `in`.",
    ),
    (
        r"Untyped global name '(\w+)'",
        "{0} cannot be used in compiled code",
        "Write what it does as a function of this file. Change a state in place, rather than "
        "making another.",
    ),
    (
        r"Use of unsupported NumPy function '([\w.]+)'|Unknown attribute '(\w+)' of type Module",
        "{0} cannot be compiled",
        "Write a loop in its place.",
    ),
    (
        r"Cannot unify (.+?) and (.+?) for '([^'.]+)",
        "{2} has values of two types, {0} and {1}",
        "A variable keeps one type, so use two variables. Let a number such as -1 stand for None.",
    ),
    (
        r"Can't unify return type from the following types: (.*)",
        "the function returns values of different types: {0}",
        "Return one type in every branch.",
    ),
    (
        r"Cannot infer the type of variable '([^'.]+)|imprecise type",
        "the type of an empty list or dict cannot be told",
        "Put something into it within the same function, or use an array.",
    ),
    (
        r"cannot type infer runaway recursion|Cannot type infer runaway",
        "this recursion cannot be compiled",
        "Let the function return without recursing first, or use a loop with a list as a stack.",
    ),
    (
        r">>> [gs]etitem\([^\n]*float",
        "an index must be a whole number",
        "Divide with //, or convert it with int(). np.zeros makes floats unless it has a dtype.",
    ),
    (
        r"No implementation of function .*?<(?:built-in function|function|class|ufunc) '?([\w.]+)"
        r".*?>>> (.*?)\n",
        "compiled code has no {0} for these types: {1}",
        "Write a plain loop in its place. A list from the top of the file is a tuple or an array.",
    ),
]


def explain_refusal(program: "Program", function: str, error: str) -> InputError:
    """`error` came from compiling the user's `function` itself, and not one that it calls."""
    source = program.source
    message = re.sub(r"\x1b\[[0-9;]*m", "", error)
    problem, advice, names = _diagnose(message)
    file = re.escape(Path(source.path).name)
    if place := re.search(rf'(?:^|[ "/]){file}(?:", line | \(|:)(\d+)', message, re.M):
        line = int(place[1])
    else:
        line = _line_with(names, program.definitions[function])
    fields = ", ".join(program.state.names or ()) if program.state else ""
    return source.error(line, problem, advice.replace("{fields}", fields))


def _diagnose(message: str) -> tuple[str, str, list[str]]:
    """The problem, the advice, and the names that the problem mentions."""
    for pattern, problem, advice in _KNOWN:
        if found := re.search(pattern, message, re.S):
            parts = [_plain(part) for part in found.groups() if part]
            return problem.format(*parts), advice, parts
    lines = [text.strip() for text in message.partition(": ")[2].splitlines()]
    reason = next((text for text in lines if text and not text.startswith("Failed in")), "")
    return f"this cannot be compiled: {_plain(reason.partition('. Raised')[0])}", _SUBSET, []


def _line_with(names: list[str], function: ast.FunctionDef) -> int:
    """The line that has one of the names, or else a statement that Numba seldom takes."""
    lines = (
        getattr(node, "lineno", function.lineno)
        for node in ast.walk(function)
        if getattr(node, "attr", getattr(node, "id", None)) in names
        or (not names and isinstance(node, ast.With | ast.Try | ast.Match | ast.Delete))
        or (not names and isinstance(getattr(node, "op", None), ast.MatMult))
    )
    return min(lines, default=function.lineno)


def explain_wrong_result(program: "Program", entry: str, error: Exception) -> InputError:
    """The user's functions compile, but the entry cannot use what one of them returns."""
    named = re.search(r"(\w+)_result", str(error))
    function = named[1] if named and named[1] in program.source.functions else entry
    wanted = {
        "winner": "1 or 2 for the winner, 0 for a draw, and None before the end",
        "observe": "a NumPy array",
    }.get(function, "a number")
    problem = f"{function} returns the wrong type, or nothing"
    return program.source.error(program.source.line_of(function), problem, f"Return {wanted}.")


def _plain(text: str) -> str:
    """Numba's names of types, in the words that Python's users know."""
    for pattern, words in (
        (r"Literal\[(\w+)\]\(.*?\)", r"\1"),
        (r"Record\(.*?;\d+;(?:True|False)\)", "state"),
        (r"(?:readonly )?(?:nested)?array\((?:[^()]|\([^()]*\))*\)", "array"),
        (r"\bu?int\d+\b", "int"),
        (r"\bfloat\d+\b", "float"),
        (r"unicode_type", "str"),
        (r"(?:Uni)?Tuple\([^()]*\)", "a tuple"),
        (r"<iv=.*?>", ""),
        (r"range_state_\w+", "range"),
        (r"^\$.*", "an expression"),
    ):
        text = re.sub(pattern, words, text)
    return text.partition("\n")[0]
