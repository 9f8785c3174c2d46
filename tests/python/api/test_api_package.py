import ast
import doctest
import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import pitlab
from pitlab import _core

ROOT = Path(__file__).resolve().parents[3]


@pytest.mark.parametrize("name", ["python.md", "environments.md"])
def test_every_example_in_the_manual_runs(name):
    page = ROOT / "docs" / name
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    assert {language for language, _ in blocks} == {"python", "pycon"}
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, None)
            assert doctest.DocTestRunner(verbose=False).run(example, clear_globs=False).failed == 0
            names = example.globs


def test_the_stub_declares_what_the_extension_has():
    def declared(node):
        names = (
            item.target.id if isinstance(item, ast.AnnAssign) else getattr(item, "name", "_")
            for item in node.body
        )
        return {name for name in names if not name.startswith("_")}

    def public(value):
        return {name for name in vars(value) if not name.startswith("_")}

    stub = ast.parse(Path(pitlab.__file__).with_name("_core.pyi").read_text())
    assert declared(stub) == public(_core)
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            assert declared(node) == public(getattr(_core, node.name))


@pytest.mark.parametrize("name", ["InputError", "Game", "State"])
def test_the_stub_has_the_extensions_docstrings(name):
    stub = ast.parse(Path(pitlab.__file__).with_name("_core.pyi").read_text())
    (declared,) = (node for node in stub.body if getattr(node, "name", "") == name)
    real = getattr(_core, name)
    assert ast.get_docstring(declared) == real.__doc__
    for member in declared.body:
        if isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
            assert ast.get_docstring(member) in getattr(real, member.name).__doc__


@pytest.mark.slow
def test_the_notebook_goes_from_a_rule_to_a_table(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(ROOT / "examples/search_rule.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [kind for output in outputs for kind in output.get("data", {})]
    assert shown.count("image/svg+xml") == 3 and shown.count("text/html") == 3
    assert "\\begin{tabular}" in outputs[-1].text and "Thompson" in outputs[-1].text
    assert Path("rules.pdf").read_bytes().startswith(b"%PDF")


def test_the_version_is_that_of_the_project(command):
    assert f"project(pitlab VERSION {pitlab.__version__} " in (ROOT / "CMakeLists.txt").read_text()
    assert pitlab.__version__ in command("--version").stdout


def test_importing_loads_no_large_library(python):
    script = "import pitlab, sys; print({'numpy', 'pandas', 'pettingzoo'} & set(sys.modules))"
    assert python("-c", script).stdout == "set()\n"


def test_an_old_processor_is_told_so_before_the_extension_loads(python):
    script = """
import sys, types, _pitlab_command
sys.modules["pitlab._processor"] = types.SimpleNamespace(supported=False)
print(_pitlab_command.main(), "pitlab._core" in sys.modules)
"""
    done = python("-c", script)
    assert done.stdout == "1 False\n"
    assert done.stderr.startswith("error: this build of pitlab cannot run on this processor")


def test_the_command_plots_with_its_own_interpreter(python, tournament, monkeypatch):
    monkeypatch.delenv("PITLAB_PYTHON", raising=False)
    pitlab.run(tournament("random", "alphabeta:depth=1"), "out")
    # Drawing has its own tests. This stand-in only says who runs it.
    Path("site/_pitlab_plot").mkdir(parents=True)
    Path("site/_pitlab_plot/__init__.py").write_text(
        "import sys\ndef main(*arguments): print(sys.executable)"
    )
    path = os.pathsep.join(["site", os.environ["PYTHONPATH"]])
    done = python("-m", "pitlab", "plot", "out", PYTHONPATH=path)
    assert done.stdout.splitlines()[0] == sys.executable
