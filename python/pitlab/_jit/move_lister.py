"""Turns a game's `legal_moves` into a function that fills a C++ MoveList."""

import ast
import copy

from pitlab._jit.syntax import loops_over, statements

MAX_LEGAL_MOVES = 2048


def move_lister(legal_moves: ast.FunctionDef, name: str, move_count: int) -> ast.FunctionDef:
    """A copy of `legal_moves` that writes the moves to a first parameter, and returns their number.

    It allocates nothing for a comprehension or a generator, and its branches may return sequences
    of different types.
    """
    put = f"""
_move = _as_move(VALUE)
if not 0 <= _move < {move_count}:
    return _refuse("the move {{}} is not an index into move_names, which has {move_count}", _move)
if _count == {MAX_LEGAL_MOVES}:
    return _refuse("there are more legal moves than the limit of {{}}", _count)
_out[_count] = _move
_count += 1
"""

    function = copy.deepcopy(legal_moves)

    class Lister(ast.NodeTransformer):
        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
            return self.generic_visit(node) if node is function else node

        def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
            listed = loops_over(node.value, put) if node.value else []
            return [*listed, *statements("return _count", node)]

        def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
            if isinstance(node.value, ast.Yield) and node.value.value:
                return statements(put, node, VALUE=node.value.value)
            if isinstance(node.value, ast.YieldFrom):
                return loops_over(node.value.value, put) or statements("pass", node)
            return node

    Lister().visit(function)
    function.name = name
    function.args.posonlyargs.insert(0, ast.arg("_out"))
    function.body = [
        *statements("_count = 0", function),
        *function.body,
        *statements("return _count", function),
    ]
    return function
