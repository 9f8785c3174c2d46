"""Builds and searches pieces of Python's syntax trees."""

import ast
import copy


def statements(text: str, at: ast.AST, **parts: ast.expr) -> list[ast.stmt]:
    """Parses code that counts as being on the line of `at`. `parts` replace names in it."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, at)

    class Substitute(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node)

    body: list[ast.stmt] = Substitute().visit(tree).body
    return body


def expression(text: str, at: ast.AST, **parts: ast.expr) -> ast.expr:
    (statement,) = statements(text, at, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


def function_def(header: str, body: list[ast.stmt], at: ast.AST) -> ast.FunctionDef:
    (function,) = statements(f"def {header}: pass", at)
    assert isinstance(function, ast.FunctionDef)
    function.body = body
    return function


def loops_over(values: ast.expr, body: str) -> list[ast.stmt]:
    """Runs `body` with each of the values as VALUE. A comprehension then builds no list."""
    if isinstance(values, ast.List | ast.Tuple) and not contains(values, ast.Starred):
        return [line for value in values.elts for line in statements(body, value, VALUE=value)]
    if isinstance(values, ast.IfExp):
        branches = (loops_over(branch, body) for branch in (values.body, values.orelse))
        then, otherwise = (lines or statements("pass", values) for lines in branches)
        return [ast.copy_location(ast.If(values.test, then, otherwise), values)]
    clauses = [ast.comprehension(ast.Name("_value", ast.Store()), values, [], 0)]
    value: ast.expr = ast.Name("_value", ast.Load())
    if isinstance(values, ast.GeneratorExp | ast.ListComp):
        clauses, value = values.generators, values.elt
    lines = statements(body, values, VALUE=value)
    for clause in reversed(clauses):
        for condition in reversed(clause.ifs):
            lines = [ast.copy_location(ast.If(condition, lines, []), values)]
        loop = ast.For(clause.target, clause.iter, lines, [])
        lines = [ast.copy_location(loop, values)]
    return lines


def contains(tree: ast.AST, kind: type[ast.AST]) -> bool:
    return any(isinstance(node, kind) for node in ast.walk(tree))


def names_in(tree: ast.AST, context: type[ast.expr_context] = ast.Load) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in nodes if isinstance(node.ctx, context)}


def as_loaded(target: ast.expr) -> ast.expr:
    loaded = copy.deepcopy(target)
    vars(loaded)["ctx"] = ast.Load()
    return loaded
