"""Draws a figure in the shared style, and saves it as SVG, PDF and PNG."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from . import style
from .catalogue import FigureType
from .names import Names
from .run import RunRows

# The metadata of each file format. Dates are left out, so that equal runs give equal files.
FORMATS: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


class FigureError(ValueError):
    """The user asked for a figure that cannot be drawn."""


@dataclass(frozen=True)
class Look:
    """What a user may choose about a figure."""

    names: Mapping[str, str] = field(default_factory=dict)  # What to call agents and rule sets.
    title: str | None = None  # In place of the figure's own. An empty one leaves it out.
    width: float = style.FULL_WIDTH

    def __post_init__(self) -> None:
        if not isinstance(self.width, int | float) or not 3 <= self.width <= 20:
            raise FigureError(f"width is in inches, from 3 to 20, and not {self.width!r}")
        if not isinstance(self.names, Mapping):
            raise FigureError("names takes a dict, such as {'mcts:iterations=100': 'UCT'}")


@dataclass
class SavedFigure:
    """What report.html needs of a figure that has been saved."""

    name: str
    title: str
    caption: str
    footnotes: list[str]  # The full text of the names that the figure abbreviates.
    svg: bytes


def replace_file(path: Path, content: bytes) -> None:
    """Replaces a file atomically: a reader sees the old content or the new, never a part."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@dataclass
class DrawnFigure:
    figure: Figure
    title: str
    caption: str
    footnotes: list[str]

    @property
    def full_caption(self) -> str:
        return " ".join([self.caption, *self.footnotes])

    def contents(self, formats: Sequence[str]) -> dict[str, bytes]:
        contents = {}
        for extension in sorted(formats):
            content = io.BytesIO()
            self.figure.savefig(content, format=extension, metadata=FORMATS[extension])
            self.figure.set_layout_engine("none")  # Layout is slow, so do it only once.
            contents[extension] = content.getvalue()
        return contents

    def save(self, stem: Path, formats: Sequence[str] = tuple(FORMATS)) -> SavedFigure:
        contents = self.contents(formats)
        stem.parent.mkdir(parents=True, exist_ok=True)
        for extension, data in contents.items():
            replace_file(stem.with_name(f"{stem.name}.{extension}"), data)
        svg = contents.get("svg", b"")
        return SavedFigure(stem.name, self.title, self.caption, self.footnotes, svg)


def _members_renamed(run: RunRows, renamed: Mapping[str, str]) -> dict[str, str]:
    """The members of each renamed family take its new name, and their budget in brackets."""
    agents = {agent["name"]: agent for agent in run.config.get("agents", [])}
    return {
        member: f"{renamed[name]} ({agents[member][family['budget']]:,})"
        for name, family in run.config.get("families", {}).items()
        if name in renamed
        for member in family["agents"]
    }


def _names_of(run: RunRows, look: Look) -> Names:
    parameters = run.config.get("parameters", {})
    choices = [str(value) for spec in parameters.values() for value in spec.get("values", [])]
    shown = [*run.agents, *map(run.title, run.rule_sets), *parameters, *choices]
    labels = [row["label"] for row in run.read_rows("fairness")]
    known = dict.fromkeys([*shown, *run.rule_sets, *run.config.get("families", {}), *labels])
    if unknown := [name for name in look.names if name not in known]:
        listed = ", ".join(repr(name) for name in list(known)[:20])
        raise FigureError(f"the run has nothing called {unknown[0]!r}; it has {listed}")
    renamed = {**_members_renamed(run, look.names), **look.names}
    return Names(shown, run.titles, renamed, look.width / style.FULL_WIDTH, look.title)


def draw_figure(
    run: RunRows, figure_type: FigureType, rule_sets: Sequence[str], look: Look
) -> DrawnFigure:
    names = _names_of(run, look)
    own = {"font.family": ["sans-serif", *names.fallback_fonts], "figure.figsize": (look.width, 1)}
    # The style "default" overrides the user's matplotlibrc, which might pass names to TeX.
    with matplotlib.style.context(["default", style.SETTINGS, own]):
        drawn = figure_type.draw(run, rule_sets, names)
        if look.title is not None:
            style.set_title(drawn.figure, look.title)
    return DrawnFigure(drawn.figure, figure_type.title, drawn.caption, names.footnotes())
