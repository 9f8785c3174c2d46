"""Internal. The figures and the page of `pitlab plot`, made from a run's tables alone."""

import os
from collections.abc import Sequence
from pathlib import Path

from .catalogue import KINDS
from .page import page
from .run import RunRows
from .sheets import FORMATS, Sheet, replace_file, write_sheet
from .style import COLOURS

__all__ = ["draw", "main"]

MOST_SHEETS = 4  # Of one kind.


def main(folder: str | os.PathLike[str]) -> None:
    """Writes figures/ and report.html into a run's folder."""
    run = RunRows(Path(folder))
    figures = run.folder / "figures"
    figures.mkdir(exist_ok=True)
    sheets: list[Sheet] = []
    for name, kind in KINDS.items():
        rule_sets = kind.rule_sets(run)
        size = kind.rule_sets_per_sheet
        for index in range(MOST_SHEETS):
            stem = figures / (f"{name}_{index + 1}" if index else name)
            if chosen := rule_sets[index * size : (index + 1) * size]:
                sheets.append(write_sheet(run, kind, chosen, stem))
                continue
            for extension in FORMATS:  # An earlier state of the run may have had this figure.
                stem.with_suffix(f".{extension}").unlink(missing_ok=True)
        if len(rule_sets) > MOST_SHEETS * size:
            sheets[-1].caption += (
                f" Only the first {MOST_SHEETS * size} of {len(rule_sets)} rule sets are drawn;"
                " the tables have all."
            )
    replace_file(run.folder / "report.html", page(run, sheets).encode())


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
    if figure not in KINDS:
        raise ValueError(f"there is no figure {figure!r}; choose from {', '.join(KINDS)}")
    if not set(formats) <= set(FORMATS):
        raise ValueError(f"the formats are {', '.join(FORMATS)}")
    available = KINDS[figure].rule_sets(run)
    chosen = available if rule_sets is None else rule_sets
    if not chosen or not set(chosen) <= set(available):
        raise ValueError(f"the run has data for {figure} under these rule sets only: {available}")
    if len(chosen) > (most := max(len(COLOURS), KINDS[figure].rule_sets_per_sheet)):
        raise ValueError(f"one figure takes at most {most} rule sets")
    sheet = write_sheet(run, KINDS[figure], chosen, Path(stem), formats)
    return " ".join([sheet.caption, *sheet.key])
