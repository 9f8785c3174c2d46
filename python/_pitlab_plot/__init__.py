"""Internal. The figures and the page of `pitlab plot`, made from a run's tables alone."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .catalogue import FIGURE_TYPES
from .page import page
from .run import RunRows
from .saving import FORMATS, DrawnFigure, FigureError, Look, SavedFigure, draw_figure
from .style import COLOURS

__all__ = ["FigureError", "Look", "draw", "figure_of", "main", "write_report"]

MAX_FIGURES_PER_TYPE = 4  # Rule sets that do not fit in NAME go to NAME_2, NAME_3 and NAME_4.


def main(folder: str, out: str, options: str) -> None:
    """Does the work of `pitlab plot`, whose `options` come as JSON, in the empty folder `out`.

    Bad input leaves its message in the file `error` there, and exits with status 2.
    """
    given = json.loads(options)
    try:
        look = Look(given["names"], given["title"], given["width"])
        if not given["figure"]:
            return write_report(Path(folder), Path(out), look)
        if (extension := given["format"].removeprefix(".")) not in FORMATS:
            raise FigureError("the file of --out must end in .pdf, .svg or .png")
        drawn = figure_of(Path(folder), given["figure"], None, look)
        Path(out, "figure").write_bytes(drawn.contents([extension])[extension])
        Path(out, "caption").write_text(drawn.full_caption, encoding="utf-8")
    except FigureError as error:
        Path(out, "error").write_text(str(error), encoding="utf-8")
        sys.exit(2)


def write_report(folder: Path, out: Path, look: Look) -> None:
    """Draws every figure of a run, and writes figures/ and report.html into `out`."""
    run = RunRows(folder)
    saved: list[SavedFigure] = []
    for name, figure_type in FIGURE_TYPES.items():
        rule_sets = figure_type.rule_sets(run)
        size = figure_type.rule_sets_per_figure
        for index in range(MAX_FIGURES_PER_TYPE):
            stem = out / "figures" / (f"{name}_{index + 1}" if index else name)
            if chosen := rule_sets[index * size : (index + 1) * size]:
                saved.append(draw_figure(run, figure_type, chosen, look).save(stem))
        if len(rule_sets) > (drawn := MAX_FIGURES_PER_TYPE * size):
            saved[-1].caption += (
                f" Only the first {drawn} of {len(rule_sets)} rule sets are drawn;"
                " the tables have all."
            )
    (out / "report.html").write_text(page(run, saved), encoding="utf-8")


def figure_of(
    folder: Path, name: str | None, rule_sets: Sequence[str] | None, look: Look
) -> DrawnFigure:
    """Draws one figure, by default the run's first. `rule_sets` are spelt as in the tables."""
    run = RunRows(folder)
    offered = {key: found for key, kind in FIGURE_TYPES.items() if (found := kind.rule_sets(run))}
    if name is None:
        name = next(iter(offered), "ratings")
    if name not in offered:
        raise FigureError(f"the run has no figure {name!r}; it has {', '.join(offered) or 'none'}")
    available = offered[name]
    limit = max(len(COLOURS), FIGURE_TYPES[name].rule_sets_per_figure)
    chosen = available[:limit] if rule_sets is None else rule_sets
    if not chosen or not set(chosen) <= set(available):
        raise FigureError(f"the run has data for {name} under these rule sets only: {available}")
    if len(chosen) > limit:
        raise FigureError(f"one figure takes at most {limit} rule sets")
    drawn = draw_figure(run, FIGURE_TYPES[name], chosen, look)
    if rule_sets is None and len(available) > limit:
        drawn.caption += f" Only the first {limit} of {len(available)} rule sets are drawn."
    return drawn


def draw(
    folder: str | os.PathLike[str],
    figure: str,
    stem: str | os.PathLike[str],
    rule_sets: Sequence[str] | None = None,
    formats: Sequence[str] = tuple(FORMATS),
) -> str:
    """Writes one figure of a run as STEM.svg and so on, and returns its caption."""
    if not set(formats) <= set(FORMATS):
        raise FigureError(f"the formats are {', '.join(FORMATS)}")
    drawn = figure_of(Path(folder), figure, rule_sets, Look())
    drawn.save(Path(stem), formats)
    return drawn.full_caption
