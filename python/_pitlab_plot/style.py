"""The colours, matplotlib settings and drawing helpers that all figures share."""

import io
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from numpy.typing import NDArray

from .names import BASE_FONT, Names
from .run import Interval

FULL_WIDTH = 7.0  # In inches. This is a paper's text width, so figures need no scaling there.

# Okabe and Ito's palette for colour-blind readers. Series also differ in marker, for greyscale.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
BLUE, VERMILION = COLOURS[:2]
MIN_GAMES_PER_CELL = 20  # With fewer games, a heatmap cell's colour would be mostly noise.
MARKERS = "os^Dvp"
BLACK, GREY, LIGHT_GREY = "#222222", "#777777", "#e6e6e6"
_SCORE_COLOURS = LinearSegmentedColormap.from_list("score", [VERMILION, "#fafafa", BLUE])

SETTINGS: dict[str, Any] = {
    "font.size": 8.5,
    "font.sans-serif": [BASE_FONT, "Verdana"],
    "text.parse_math": False,  # A $ in a name is a dollar sign.
    "text.hinting": "no_hinting",  # Text is then as wide in one format as in another.
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 9),
    "grid.color": LIGHT_GREY,
    "grid.linewidth": 0.6,
    "figure.labelsize": 8.5,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "pitlab",  # Equal runs give equal files.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
}


Legend = list[tuple[Artist, str]]  # Each entry is a handle and its label.


class StyledFigure(Figure):
    """Keeps the settings that it was made under, since fonts are chosen only when it is saved."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        kept = {*SETTINGS, "font.family", "text.usetex"}
        self._settings = {key: value for key, value in mpl.rcParams.copy().items() if key in kept}

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with mpl.rc_context(self._settings):
            super().savefig(*arguments, **keywords)

    def _repr_svg_(self) -> str:
        content = io.StringIO()
        self.savefig(content, format="svg")
        return content.getvalue()


@dataclass
class CaptionedFigure:
    figure: Figure
    caption: str


def is_narrow() -> bool:
    """Whether the figure being drawn is nearer a column's width than a page's."""
    return bool(mpl.rcParams["figure.figsize"][0] < 0.75 * FULL_WIDTH)


def panels(
    count: int, columns: int, height: float, extra_height: float = 0.6, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels in at most `columns` columns. Each row is `height` inches tall."""
    width = mpl.rcParams["figure.figsize"][0]
    rows = math.ceil(count / max(1, round(columns * min(width / FULL_WIDTH, 1))))
    columns = math.ceil(count / rows)
    figure = StyledFigure(width, rows * height + extra_height)
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def legend_below(figure: Figure, entries: Legend, columns: int) -> None:
    """Adds a legend and makes room for it, which matplotlib 3.6's layout engine does not do."""
    legend = figure.legend(
        [handle for handle, _ in entries],
        ["label"] * len(entries),  # Matplotlib drops labels that start with an underscore.
        loc="lower center",
        ncols=max(1, int(columns * min(figure.get_figwidth() / FULL_WIDTH, 1) + 0.2)),
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label)
    room = legend.get_window_extent().height / figure.dpi + 0.1
    height = figure.get_figheight() + room
    figure.set_figheight(height)
    figure.set_layout_engine("constrained", rect=(0, room / height, 1, 1 - room / height))


def legend_handle(colour: str, marker: str, **properties: Any) -> Line2D:
    return Line2D([], [], **{"color": colour, "marker": marker, "linestyle": "none", **properties})


def reference_line(axes: Axes, *, x: float | None = None, y: float = 0) -> None:
    """Draws a vertical line at `x` if that is given, and otherwise a horizontal line at `y`."""
    if x is None:
        axes.axhline(y, color=GREY, linewidth=0.8, zorder=1)
    else:
        axes.axvline(x, color=GREY, linewidth=0.8, zorder=1)


def error_bars(
    axes: Axes,
    positions: Sequence[float],
    intervals: Sequence[Interval],
    *,
    horizontal: bool = False,
    series: int = 0,
    colour: str | None = None,
    **properties: Any,
) -> None:
    """Draws estimates as markers and their intervals as bars, in the style of series `series`."""
    colour = colour or COLOURS[series]
    values, lows, highs = np.array(intervals).T
    known = np.isfinite(lows) & np.isfinite(highs)  # One sample gives no interval.
    bars = axes.hlines if horizontal else axes.vlines
    bars(np.array(positions)[known], lows[known], highs[known], color=colour, linewidth=1.2)
    x, y = (values, np.array(positions)) if horizontal else (np.array(positions), values)
    axes.plot(x, y, color=colour, **{"marker": MARKERS[series], "linestyle": "none", **properties})


def rating_bars(
    axes: Axes,
    positions: Sequence[float],
    ratings: Sequence[Interval],
    limits: tuple[float, float],
    *,
    horizontal: bool = False,
    series: int = 0,
    **properties: Any,
) -> None:
    """As error_bars, on an axis with these limits.

    A rating with an infinite end has no marker, since only the prior places it. It is drawn as an
    arrow, from the end that the games set to the edge of the axis.
    """
    unknown = Interval(math.nan, math.nan, math.nan)
    bounded = [rating if np.isfinite(rating).all() else unknown for rating in ratings]
    error_bars(axes, positions, bounded, horizontal=horizontal, series=series, **properties)
    for position, (_, low, high) in zip(positions, ratings, strict=True):
        if math.isinf(low) or math.isinf(high):
            ends = (max(low, limits[0]), min(high, limits[1]))
            start, end = ((value, position) if horizontal else (position, value) for value in ends)
            arrow = f"{'<|' if math.isinf(low) else ''}-{'|>' if math.isinf(high) else ''}"
            patch = FancyArrowPatch(
                start, end, arrowstyle=arrow, mutation_scale=9, shrinkA=0, shrinkB=0
            )
            patch.set(color=COLOURS[series], linewidth=1.2)
            axes.add_patch(patch)
    (axes.set_xlim if horizontal else axes.set_ylim)(limits)


def rating_range(ratings: Sequence[Interval]) -> tuple[float, float]:
    """The limits of an axis that shows 0 and every finite end, with room for arrows."""
    ends = [0.0, *(end for rating in ratings for end in rating[1:] if math.isfinite(end))]
    span = max(max(ends) - min(ends), 20)
    below = 0.25 if any(math.isinf(rating.low) for rating in ratings) else 0.05
    above = 0.25 if any(math.isinf(rating.high) for rating in ratings) else 0.05
    return min(ends) - below * span, max(ends) + above * span


def series_offset(series: int, count: int) -> float:
    """How far to shift one of `count` series from the middle of a row, so that none overlap."""
    return 0.7 * ((series + 0.5) / count - 0.5)


def integer_ticks(axis: Axis, max_intervals: int) -> None:
    axis.set_major_locator(MaxNLocator(max_intervals, integer=True, steps=[1, 2, 5, 10]))


def plain_log_ticks(axis: Axis, low: float, high: float) -> None:
    """Labels a log axis with plain numbers. Matplotlib's labels need mathtext, which is off."""
    decades = math.log10(high / low)
    if decades < 1:
        axis.set_major_locator(MaxNLocator(4))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 3) if decades < 2.5 else (1,), numticks=6))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def height_of_rows(labels: Sequence[str]) -> float:
    """The height in inches of a chart with a row for each label."""
    return len(labels) * (0.24 + 0.1 * max((label.count("\n") for label in labels), default=0))


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Labels the rows of a horizontal chart, with row 0 at the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def score_heatmap(axes: Axes, percents: NDArray[np.float64]) -> ScalarMappable:
    """Draws cells centred on integer coordinates, with row 0 at the top. NaN is left grey."""
    rows, columns = percents.shape
    axes.set_facecolor("#cccccc")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_ylim(rows - 0.5, -0.5)
    return axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        np.ma.masked_invalid(percents),
        cmap=_SCORE_COLOURS,
        norm=Normalize(0, 100),
        edgecolors="white",
        linewidth=0.8,
    )


def score_hexagons(axes: Axes, percents: NDArray[np.float64]) -> None:
    """Draws score_heatmap's cells as a rhombus of hexagons, whose row y is shifted by y / 2."""
    rows, columns = percents.shape
    corners = np.array([(0, -4), (3, -2), (3, 2), (0, 4), (-3, 2), (-3, -2)]) / 6
    centres = [(x + y / 2, y) for y in range(rows) for x in range(columns)]
    cells = PolyCollection(
        [corners + centre for centre in centres],
        array=np.ma.masked_invalid(percents).ravel(),
        cmap=_SCORE_COLOURS.with_extremes(bad="#cccccc"),
        norm=Normalize(0, 100),
        edgecolors="white",
        linewidth=0.8,
    )
    axes.add_collection(cells)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_xlim(-1.3, columns + rows / 2 - 0.9)
    axes.set_ylim(rows - 0.3, -0.7)


def cell_text(axes: Axes, x: float, y: float, text: str, percent: float, **properties: Any) -> None:
    """Writes in a heatmap cell, in a colour that shows on the cell's score, `percent`."""
    colour = "white" if percent > 90 else "black"
    axes.text(x, y, text, ha="center", va="center", color=colour, in_layout=False, **properties)


def score_text(axes: Axes, x: float, y: float, percent: Interval, size: float = 8) -> None:
    weight = "bold" if percent.low > 50 or percent.high < 50 else "normal"
    cell_text(axes, x, y, f"{percent.value:.0f}", percent.value, size=size, weight=weight)


def set_title(figure: Figure, title: str) -> None:
    characters = int(figure.get_figwidth() * 12)
    heading = figure.suptitle(
        textwrap.fill(title, characters) if "\n" not in title else title, size=9, weight="bold"
    )
    heading.set_in_layout(bool(title))


def rule_set_title(figure: Figure, names: Names, rule_set: str) -> None:
    set_title(figure, names.panel_title(rule_set, 1, 80))


def omission_note(shown: int, total: int, things: str, table: str) -> str:
    """A sentence for the caption if the figure leaves something out, or else the empty string."""
    if shown >= total:
        return ""
    return f" Only {shown} of {total} {things} are drawn; {table}.csv has all."


def series_legend(figure: Figure, labels: Sequence[str], extra: Legend | None = None) -> None:
    """Adds a legend in which labels[i] names series i, followed by any extra entries."""
    series = [(legend_handle(COLOURS[i], MARKERS[i]), label) for i, label in enumerate(labels)]
    entries: Legend = [*series, *(extra or [])]
    longest = max(len(line) for _, label in entries for line in label.split("\n"))
    legend_below(figure, entries, 3 if longest <= 30 else 2)
