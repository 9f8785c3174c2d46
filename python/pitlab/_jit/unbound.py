"""Makes compiled code raise where Python would, on reading a variable that has no value yet.

Numba gives such a variable some value of its own choosing. So each one that a path may leave
unassigned gets a flag, which is checked where it is read.
"""

import ast
from collections.abc import Iterator

from pitlab._jit.syntax import expression, names_in, statements

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_SCOPES = (ast.comprehension, ast.NamedExpr, ast.Lambda, ast.FunctionDef, ast.Try)


def _doubtful_reads(block: list[ast.stmt], unassigned: set[str]) -> Iterator[ast.Name]:
    """Reads of the `unassigned` names, which loses those that the block is sure to assign."""

    def reads(tree: ast.AST) -> Iterator[ast.Name]:
        nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        target = tree.target if isinstance(tree, ast.AugAssign) else None
        read = (node for node in nodes if isinstance(node.ctx, ast.Load) or node is target)
        return (node for node in read if node.id in unassigned)

    for statement in block:
        if isinstance(statement, ast.If):
            yield from reads(statement.test)
            branches = [(statement.body, set(unassigned)), (statement.orelse, set(unassigned))]
            for branch, names in branches:
                yield from _doubtful_reads(branch, names)
            unassigned &= branches[0][1] | branches[1][1]
        elif isinstance(statement, ast.For):
            yield from reads(statement.iter)
            in_body = unassigned - names_in(statement.target, ast.Store)
            yield from _doubtful_reads(statement.body, in_body)
            yield from _doubtful_reads(statement.orelse, set(unassigned))
        elif isinstance(statement, ast.While):
            yield from reads(statement.test)
            yield from _doubtful_reads(statement.body, set(unassigned))
            yield from _doubtful_reads(statement.orelse, set(unassigned))
        else:
            yield from reads(statement)
            unassigned -= names_in(statement, ast.Store)
        if isinstance(statement, _JUMPS):
            unassigned.clear()  # What follows is reached only by other paths.


def check_unbound_reads(function: ast.FunctionDef) -> None:
    """Changes the function in place."""
    variables = names_in(function, ast.Store) - {
        node.arg for node in ast.walk(function) if isinstance(node, ast.arg)
    }
    # A name that is also bound in one of these ways is left unchecked.
    for node in ast.walk(function):
        if node is not function and isinstance(node, _SCOPES):
            variables -= names_in(node, ast.Store)
    doubtful = list(_doubtful_reads(function.body, variables))
    flagged = {node.id for node in doubtful}

    def set_flags(target: ast.AST, value: bool) -> list[ast.stmt]:
        names = sorted(names_in(target, ast.Store) & flagged)
        return statements("\n".join(f"_has_{name} = {value}" for name in names), target)

    class Flags(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node not in doubtful or isinstance(node.ctx, ast.Store):
                return node
            return expression(f"_bound(_has_{node.id}, {node.id})", node)

        def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
            self.generic_visit(node)
            name = ast.unparse(node.target)
            check = f"_bound(_has_{name}, {name})" if node.target in doubtful else ""
            return [*statements(check, node), node]

        def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
            self.generic_visit(node)
            return [node, *set_flags(node, True)]

        def visit_For(self, node: ast.For) -> ast.stmt:
            self.generic_visit(node)
            node.body[:0] = set_flags(node.target, True)
            return node

    unset = set_flags(function, False)
    Flags().visit(function)
    function.body[:0] = unset
