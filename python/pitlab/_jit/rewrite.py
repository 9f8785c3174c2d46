"""Rewrites a user's functions, keeping their lines, so that Numba compiles them and they are safe.

Numba lacks some everyday Python, such as `any` of a generator. It also lets a number wrap round in
a small array, a loop or a recursion run for ever, and 2 ** -1 be 0. The same rewritten code is run
by the interpreter when it explains an exception.
"""

import ast
import copy
from collections.abc import Collection, Iterable, Mapping

from pitlab._jit.source import Source
from pitlab._jit.syntax import (
    as_loaded,
    contains,
    expression,
    function_def,
    loops_over,
    names_in,
    statements,
)
from pitlab._jit.unbound import check_unbound_reads

_MAX_LOOP_TURNS = 1_000_000
_MAX_RECURSION = 900  # About Python's own limit.
_UNCHECKED_ATTRIBUTES = {
    "flat": "Write .ravel() instead.",
    "ctypes": "Index the array itself.",
    "as_strided": "Use slices.",
}
_REDUCTIONS = {
    "any": ("pass", "if VALUE: return True", "return False"),
    "all": ("pass", "if not VALUE: return False", "return True"),
    "sum": ("_total = 0", "_total += VALUE", "return _total"),
}


class _Rewriter(ast.NodeTransformer):
    """Rewrites one function. `helpers` are the further functions that it then calls."""

    def __init__(self, source: Source, function: ast.FunctionDef, arrays: Collection[str]) -> None:
        self._source = source
        self._function = function
        self._arrays = arrays
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        self._locals = parameters | names_in(function, ast.Store)
        self.helpers: list[ast.FunctionDef] = []

    def visit_Global(self, node: ast.Global) -> ast.AST:
        advice = "Keep all that changes in the state: many games are played at once."
        raise self._source.error(node.lineno, "a global variable cannot be changed", advice)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if advice := _UNCHECKED_ATTRIBUTES.get(node.attr):
            problem = f".{node.attr} would not check its indices when compiled"
            raise self._source.error(node.lineno, problem, advice)
        if isinstance(node.ctx, ast.Store) and node.attr in self._arrays:
            advice = f"Write {ast.unparse(node)}[:] on the left, which changes its content."
            raise self._source.error(node.lineno, "a state's array cannot be replaced", advice)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        is_shadowed = name in self._locals or name in self._source.names
        if name not in _REDUCTIONS or is_shadowed or len(node.args) != 1 or node.keywords:
            return self.generic_visit(node)
        (values,) = node.args
        own = names_in(values, ast.Store)
        if isinstance(values, ast.GeneratorExp | ast.ListComp):
            own -= names_in(values.generators[0].iter)
        used = ", ".join(sorted((names_in(values) - own) & self._locals))
        header = f"_{name}_{len(self.helpers)}_in_{self._function.name}({used})"
        first, each, last = _REDUCTIONS[name]
        body = [*statements(first, node), *loops_over(values, each), *statements(last, node)]
        self.helpers.append(function_def(header, body, node))
        return expression(header, node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        return self.generic_visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = self._without_list(node.iter)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            node.comparators[0] = self._without_list(node.comparators[0])
        self.generic_visit(node)
        if all(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops):
            node.left, *node.comparators = map(self._comparable, [node.left, *node.comparators])
        return node

    def _comparable(self, value: ast.expr) -> ast.expr:
        """Numba raises on `winner(state) == 1` while that is None."""
        if isinstance(value, ast.Tuple):
            value.elts = list(map(self._comparable, value.elts))
        is_none = isinstance(value, ast.Constant) and value.value is None
        is_local = isinstance(value, ast.Name) and value.id in self._locals
        is_own = isinstance(value, ast.Call) and ast.unparse(value.func) in self._source.functions
        if is_none or is_local or is_own:
            return expression("_comparable(VALUE)", value, VALUE=value)
        return value

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and not isinstance(node.right, ast.Constant):
            return expression("_power(BASE, EXPONENT)", node, BASE=node.left, EXPONENT=node.right)
        return node

    @staticmethod
    def _without_list(values: ast.expr) -> ast.expr:
        """A tuple needs no allocation, but its items must be of one type, as whole numbers are."""
        nodes = [node for node in ast.walk(values) if isinstance(node, ast.expr)]
        is_whole = all(
            isinstance(node, ast.Tuple | ast.UnaryOp)
            or (isinstance(node, ast.Constant) and type(node.value) is int)
            for node in nodes[1:]
        )
        if isinstance(values, ast.List | ast.Set) and values.elts and is_whole:
            return ast.copy_location(ast.Tuple(values.elts, ast.Load()), values)
        return values

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if isinstance(node.value, ast.List) and not node.value.elts:
            node.value = expression("[0][:0]", node)  # An empty list has no type of its own.
        return self.generic_visit(node)

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        turns = f"_turns_{node.lineno}"
        guard = f"""
{turns} += 1
if {turns} > {_MAX_LOOP_TURNS}:
    raise RuntimeError("this loop has not ended after {_MAX_LOOP_TURNS:,} turns")
"""
        node.body[:0] = statements(guard, node)
        return [*statements(f"{turns} = 0", node), node]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.copy_location(ast.Pass(), node)
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        for target in node.targets:
            node.value = self._fitted(target, node.value)
        return self._with_quick_slices(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.target, ast.Attribute) and node.target.attr in self._arrays:
            whole = ast.Subscript(as_loaded(node.target), ast.Slice(), ast.Store())
            node.target = ast.copy_location(whole, node)
        self.generic_visit(node)
        if isinstance(node.target, ast.Name) or contains(node.target, ast.Call):
            return node
        total = ast.copy_location(ast.BinOp(as_loaded(node.target), node.op, node.value), node)
        assignment = ast.Assign([node.target], self._fitted(node.target, total))
        return self._with_quick_slices(ast.copy_location(assignment, node))

    @staticmethod
    def _with_quick_slices(node: ast.Assign) -> ast.stmt:
        """An assignment to a slice becomes a call of `_assign`, which compiles much sooner."""

        def as_value(index: ast.expr) -> ast.expr:
            if isinstance(index, ast.Tuple):
                return ast.Tuple([*map(as_value, index.elts)], ast.Load())
            if not isinstance(index, ast.Slice):
                return index
            bounds = [index.lower, index.upper, *([index.step] if index.step else [])]
            arguments = [bound or ast.Constant(None) for bound in bounds]
            return ast.Call(ast.Name("_slice", ast.Load()), arguments, [])

        target = node.targets[0]
        if len(node.targets) > 1 or not isinstance(target, ast.Subscript):
            return node
        index = target.slice
        if not any(isinstance(part, ast.Slice) for part in getattr(index, "elts", [index])):
            return node
        parts = {"HOLDER": target.value, "INDEX": as_value(index), "VALUE": node.value}
        return statements("_assign(HOLDER, INDEX, VALUE)", node, **parts)[0]

    def _fitted(self, target: ast.expr, value: ast.expr) -> ast.expr:
        """The value, checked to be one that the target can hold."""
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            if len(target.elts) == len(value.elts):
                value.elts = list(map(self._fitted, target.elts, value.elts))
            return value
        if not isinstance(target, ast.Subscript | ast.Attribute):
            return value
        holder = target.value if isinstance(target, ast.Subscript) else target
        if contains(holder, ast.Call):
            return value  # It would be called twice.
        return expression("_fit(HOLDER, VALUE)", value, HOLDER=as_loaded(holder), VALUE=value)


class _BoolArrays(ast.NodeTransformer):
    """Marks each use of the state's arrays of bools, which Numba takes for arrays of bytes."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def visit_Call(self, node: ast.Call) -> ast.AST:
        method = node.func
        self.generic_visit(node)
        node.func = method  # A method may have the name of a field.
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return (
            expression("_as_bools(ARRAY)", node, ARRAY=node) if node.attr in self._names else node
        )


def _limit_recursion(functions: dict[str, ast.FunctionDef]) -> None:
    """Gives each recursive function a first parameter that counts its depth."""
    reached = {name: reachable(functions, names_in(node)) for name, node in functions.items()}
    recursive = {name for name in functions if name in reached[name]}
    for name, function in functions.items():
        for call in ast.walk(function):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in recursive:
                call.args.insert(0, expression("_depth + 1" if name in recursive else "0", call))
        if name in recursive:
            function.args.posonlyargs.insert(0, ast.arg("_depth"))
            guard = f"if _depth > {_MAX_RECURSION}: raise RecursionError('it recurses too deeply')"
            function.body[:0] = statements(guard, function)


def reachable(functions: dict[str, ast.FunctionDef], names: Iterable[str]) -> set[str]:
    """Those of the names that are functions, and all that they call."""
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) in functions and name not in found:
            found.add(name)
            waiting += names_in(functions[name]) - names_in(functions[name], ast.Store)
    return found


def rewritten(
    source: Source,
    entries: list[ast.FunctionDef],
    extra: Iterable[ast.FunctionDef],
    arrays: Mapping[str, str],
) -> list[ast.FunctionDef]:
    """The functions that the `entries` reach, rewritten. The entries are changed to match.

    `arrays` has NumPy's kind of each array of the state, by its name.
    """
    known = source.functions | {function.name: function for function in extra}
    called = reachable(known, (name for entry in entries for name in names_in(entry)))
    waiting = [copy.deepcopy(known[name]) for name in sorted(called)]
    functions = {}
    while waiting:
        function = waiting.pop()
        function.decorator_list = []
        rewriter = _Rewriter(source, function, arrays)
        functions[function.name] = rewriter.visit(function)
        check_unbound_reads(function)
        waiting += rewriter.helpers
    with_entries = functions | {entry.name: entry for entry in entries}
    _limit_recursion(with_entries)
    for function in with_entries.values():
        _BoolArrays({name for name, kind in arrays.items() if kind == "b"}).visit(function)
    return [ast.fix_missing_locations(function) for function in functions.values()]
