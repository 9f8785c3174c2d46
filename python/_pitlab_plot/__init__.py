"""Internal. The figures and the page of `pitlab plot`, made from a run's tables alone."""

import os
from collections.abc import Sequence
from pathlib import Path

from .catalogue import FIGURE_TYPES
from .page import page
from .run import RunRows
from .saving import FORMATS, SavedFigure, save_figure
from .style import COLOURS

__all__ = ["draw", "main"]

MAX_FIGURES_PER_TYPE = 4  # Rule sets that do not fit in NAME go to NAME_2, NAME_3 and NAME_4.


def main(folder: str | os.PathLike[str], out: str | os.PathLike[str]) -> None:
    """Draws a run, and writes figures/ and report.html into the empty folder `out`."""
    run = RunRows(Path(folder))
    saved: list[SavedFigure] = []
    for name, figure_type in FIGURE_TYPES.items():
        rule_sets = figure_type.rule_sets(run)
        size = figure_type.rule_sets_per_figure
        for index in range(MAX_FIGURES_PER_TYPE):
            stem = Path(out, "figures", f"{name}_{index + 1}" if index else name)
            if chosen := rule_sets[index * size : (index + 1) * size]:
                saved.append(save_figure(run, figure_type, chosen, stem))
        if len(rule_sets) > (drawn := MAX_FIGURES_PER_TYPE * size):
            saved[-1].caption += (
                f" Only the first {drawn} of {len(rule_sets)} rule sets are drawn;"
                " the tables have all."
            )
    Path(out, "report.html").write_text(page(run, saved), encoding="utf-8")


def draw(
    folder: str | os.PathLike[str],
    figure: str,
    stem: str | os.PathLike[str],
    rule_sets: Sequence[str] | None = None,
    formats: Sequence[str] = tuple(FORMATS),
) -> str:
    """Writes one figure of a run as STEM.svg and so on, and returns its caption.

    `rule_sets` are spelt as in the tables. The default is all that have data for the figure.
    """
    run = RunRows(Path(folder))
    if figure not in FIGURE_TYPES:
        raise ValueError(f"there is no figure {figure!r}; choose from {', '.join(FIGURE_TYPES)}")
    if not set(formats) <= set(FORMATS):
        raise ValueError(f"the formats are {', '.join(FORMATS)}")
    available = FIGURE_TYPES[figure].rule_sets(run)
    chosen = available if rule_sets is None else rule_sets
    if not chosen or not set(chosen) <= set(available):
        raise ValueError(f"the run has data for {figure} under these rule sets only: {available}")
    if len(chosen) > (limit := max(len(COLOURS), FIGURE_TYPES[figure].rule_sets_per_figure)):
        raise ValueError(f"one figure takes at most {limit} rule sets")
    saved = save_figure(run, FIGURE_TYPES[figure], chosen, Path(stem), formats)
    return " ".join([saved.caption, *saved.footnotes])
