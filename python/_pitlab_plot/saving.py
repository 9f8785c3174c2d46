"""Draws a figure in the shared style, and saves it as SVG, PDF and PNG."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style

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


def save_figure(
    run: RunRows,
    figure_type: FigureType,
    rule_sets: Sequence[str],
    stem: Path,
    formats: Sequence[str] = tuple(FORMATS),
) -> SavedFigure:
    parameters = run.config.get("parameters", {})
    choices = [str(value) for spec in parameters.values() for value in spec.get("values", [])]
    names = Names([*run.agents, *map(run.title, run.rule_sets), *parameters, *choices], run.titles)
    fonts = {"font.family": ["sans-serif", *names.fallback_fonts]}
    # The style "default" overrides the user's matplotlibrc, which might pass names to TeX.
    with matplotlib.style.context(["default", style.SETTINGS, fonts]):
        drawn = figure_type.draw(run, rule_sets, names)
        contents = {}
        for extension in sorted(formats):
            content = io.BytesIO()
            drawn.figure.savefig(content, format=extension, metadata=FORMATS[extension])
            drawn.figure.set_layout_engine("none")  # Layout is slow, so do it only once.
            contents[extension] = content.getvalue()
    stem.parent.mkdir(parents=True, exist_ok=True)
    for extension, data in contents.items():
        replace_file(stem.with_name(f"{stem.name}.{extension}"), data)
    svg = contents.get("svg", b"")
    return SavedFigure(stem.name, figure_type.title, drawn.caption, names.footnotes(), svg)
