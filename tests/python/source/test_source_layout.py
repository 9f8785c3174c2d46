"""The shape of the C++ source."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

import pytest

ROOT = Path(__file__).resolve().parents[3]


def includes():
    return {
        PurePosixPath(path.relative_to(ROOT)): re.findall(
            r"^#include <pitlab/(.*)>", path.read_text(), re.M
        )
        for top in ("core", "agents", "experiments", "python")
        for path in (ROOT / top).rglob("*.[ch]pp")
    }


def folder_of(path):
    """A file directly in core/, agents/ or experiments/ is a folder of its own."""
    return str(path.parent) if len(path.parts) > 2 else f"{path.with_suffix('')}.*"


def check_for_circles(included):
    order = TopologicalSorter()
    for path, headers in included.items():
        needed = {folder_of(PurePosixPath(header)) for header in headers}
        order.add(folder_of(path), *needed - {folder_of(path)})
    order.prepare()


def test_no_folders_include_each_other():
    check_for_circles(includes())


def test_a_circle_would_be_found():
    planted = {PurePosixPath("experiments/config/new.cpp"): ["experiments/kinds/tune/plan.hpp"]}
    with pytest.raises(CycleError):
        check_for_circles(includes() | planted)


@pytest.mark.parametrize("game", sorted(path.name for path in (ROOT / "agents/games").iterdir()))
def test_only_its_own_folders_and_the_stock_list_include_a_game(game):
    users = {
        "/".join(folder_of(path).split("/")[:3])
        for path, headers in includes().items()
        if any(f"/{game}/" in header for header in headers)
    }
    assert users == {f"core/games/{game}", f"agents/games/{game}", "agents/stock_games.*"}


def test_only_contracts_and_lists_lie_outside_the_folders():
    loose = {f"{path.parent}/{path.stem}" for path in includes() if len(path.parts) == 2}
    public = re.findall(
        r"(?:core|agents|experiments)/\w+", (ROOT / "cmake/install.cmake").read_text()
    )
    internal_contracts = {"agents/knowledge", "agents/signature", "experiments/kind"}
    lists = {"agents/stock_games", "experiments/kinds"}
    assert loose == {*public, *internal_contracts, *lists}


def test_python_calls_the_library_and_not_the_commands():
    for path, headers in includes().items():
        assert path.parts[0] != "python" or not any("/cli/" in header for header in headers)
