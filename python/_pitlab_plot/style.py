"""The look that all figures share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from numpy.typing import NDArray

from .names import BASE_FONT
from .run import Interval

WIDTH = 7.0  # Inches: the text of a page, so that type keeps its size in a paper.

# Okabe and Ito's palette for colour-blind readers. Shapes repeat the distinction for grey print.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
)
FEWEST_COLOURED_GAMES = 20  # Fewer would colour a cell by luck.
MARKERS = "os^Dvp"
INK, GREY, PALE = "#222222", "#777777", "#e6e6e6"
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
    "grid.color": PALE,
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


@dataclass
class Picture:
    figure: Figure
    caption: str


def panels(
    count: int, columns: int, height: float, extra_height: float = 0.6, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    """`height` is that of one row of panels."""
    rows = math.ceil(count / columns)
    columns = math.ceil(count / rows)
    figure = Figure(figsize=(WIDTH, rows * height + extra_height), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def legend_below(figure: Figure, entries: Sequence[tuple[Artist, str]], columns: int) -> None:
    """Reserves the room itself, as matplotlib 3.6 lays out no figure legends."""
    legend = figure.legend(
        [handle for handle, _ in entries],
        ["label"] * len(entries),  # Matplotlib drops labels that start with an underscore.
        loc="lower center",
        ncols=columns,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label)
    room = legend.get_window_extent().height / figure.dpi + 0.1
    height = figure.get_figheight() + room
    figure.set_figheight(height)
    figure.set_layout_engine("constrained", rect=(0, room / height, 1, 1 - room / height))


def symbol(colour: str, marker: str, **style: Any) -> Line2D:
    """For a legend."""
    return Line2D([], [], **{"color": colour, "marker": marker, "linestyle": "none", **style})


def reference_line(axes: Axes, *, x: float | None = None, y: float = 0) -> None:
    if x is None:
        axes.axhline(y, color=GREY, linewidth=0.8, zorder=1)
    else:
        axes.axvline(x, color=GREY, linewidth=0.8, zorder=1)


def dots(
    axes: Axes,
    places: Sequence[float],
    intervals: Sequence[Interval],
    *,
    horizontal: bool = False,
    colour: str = BLUE,
    **style: Any,
) -> None:
    """Estimates with their intervals."""
    values, lows, highs = np.array(intervals).T
    known = np.isfinite(lows) & np.isfinite(highs)  # One sample gives no interval.
    bars = axes.hlines if horizontal else axes.vlines
    bars(np.array(places)[known], lows[known], highs[known], color=colour, linewidth=1.2)
    x, y = (values, np.array(places)) if horizontal else (np.array(places), values)
    axes.plot(x, y, color=colour, **{"marker": "o", "linestyle": "none", **style})


def plain_log_ticks(axis: Axis, least: float, most: float) -> None:
    """Matplotlib's own labels need mathtext, which is off."""
    decades = math.log10(most / least)
    if decades < 1:
        axis.set_major_locator(MaxNLocator(4))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 3) if decades < 3 else (1,), numticks=6))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Row 0 is at the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def score_map(axes: Axes, percents: NDArray[np.float64]) -> ScalarMappable:
    """Cells centred on whole coordinates, with row 0 at the top. NaN is left grey."""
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


def cell_text(axes: Axes, x: float, y: float, text: str, percent: float, **style: Any) -> None:
    colour = "white" if percent > 90 else "black"
    axes.text(x, y, text, ha="center", va="center", color=colour, in_layout=False, **style)


def score_text(axes: Axes, x: float, y: float, percent: Interval, size: float = 8) -> None:
    weight = "bold" if percent.low > 50 or percent.high < 50 else "normal"
    cell_text(axes, x, y, f"{percent.value:.0f}", percent.value, size=size, weight=weight)


def part_shown(shown: int, total: int, things: str, table: str) -> str:
    """A caption's admission that the figure leaves something out."""
    return f" Only {shown} of {total} {things} are drawn; {table}.csv has all." * (shown < total)


def series_legend(
    figure: Figure, labels: Sequence[str], more: Sequence[tuple[Artist, str]] = ()
) -> None:
    """Names the series that were drawn in the order of COLOURS and MARKERS."""
    series = [(symbol(COLOURS[i], MARKERS[i]), label) for i, label in enumerate(labels)]
    longest = max(len(line) for _, label in [*series, *more] for line in label.split("\n"))
    legend_below(figure, [*series, *more], 3 if longest <= 30 else 2)
