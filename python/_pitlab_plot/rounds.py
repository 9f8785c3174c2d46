"""The figures of a game played in rounds: the margins of rounds, and the holes owned by round."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from . import style
from .names import Names
from .run import RunRows, evenly_spaced, interval, number
from .style import CaptionedFigure

MAX_HISTOGRAMS = 10
MAX_ROUNDS = 50
_MIN_MATCHES = 5  # A mean of fewer matches has an interval so wide that it hides the others.


def has_later_rounds(run: RunRows, rule_set: str) -> bool:
    return any(
        row["round"] != "1" and int(row["matches"]) >= _MIN_MATCHES
        for row in run.rows("holes_by_round", rule_set)
    )


def _exact_margin(run: RunRows, rule_set: str) -> float:
    """Round one's margin under perfect play, or NaN if the histograms pool other rounds too."""
    rows = run.rows("advantage", rule_set)
    one_round = all(row["round"] == "1" for row in run.rows("holes_by_round", rule_set))
    return number(rows[0], "exact_margin") if one_round and run.from_true_start else math.nan


def _histograms(
    run: RunRows, rule_set: str, pooled: bool, width: int
) -> dict[tuple[str, str], Counter[int]]:
    histograms: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for row in run.rows("margins", rule_set):
        # Rounding away from zero keeps wins, draws and losses apart.
        margin = number(row, "margin")
        rounded = int(math.copysign(math.ceil(abs(margin) / width) * width, margin))
        pairing = ("all pairings", "all pairings") if pooled else (row["agent"], row["opponent"])
        histograms[pairing][rounded] += int(row["count"])
    return histograms


def margins(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    pooled = run.experiment != "analysis" and len(run.agents) > 4
    widest = max(abs(number(row, "margin")) for g in rule_sets for row in run.rows("margins", g))
    # In most games the margins are all even or all odd, so bins of one would leave gaps.
    width = 2 * max(1, math.ceil(widest / 80))
    tables = [_histograms(run, game, pooled, width) for game in rule_sets]
    all_pairings = list(dict.fromkeys(pairing for table in tables for pairing in table))
    pairings = evenly_spaced(all_pairings, MAX_HISTOGRAMS)
    x_limit = 1.5 * width + max(
        abs(x) for table in tables for counts in table.values() for x in counts
    )
    half = 0.425 * width  # Half the width of a bar.
    height = max(1.5, 0.55 * len(pairings) + 0.6)
    figure, panels = style.panels(len(tables), 3, height, share_y=True)
    colours = {1: style.BLUE, 0: style.GREY, -1: style.VERMILION}
    exact = [_exact_margin(run, game) for game in rule_sets]
    for axes, rule_set, table, perfect in zip(panels, rule_sets, tables, exact, strict=True):
        for index, pairing in enumerate(pairings):
            counts = table[pairing]
            baseline = index + 0.4
            tops = {x: baseline - 0.82 * n / max(counts.values()) for x, n in counts.items()}
            bars = [
                [(x - half, baseline), (x - half, y), (x + half, y), (x + half, baseline)]
                for x, y in tops.items()
            ]
            faces = [colours[(x > 0) - (x < 0)] for x in tops]
            axes.add_collection(PolyCollection(bars, facecolors=faces, linewidths=0))
            axes.axhline(baseline, color=style.GREY, linewidth=0.5)
        if not math.isnan(perfect):
            axes.axvline(perfect, color=style.BLACK, linestyle="--", linewidth=1)
        style.label_rows(axes, [names.pairing(pairing) for pairing in pairings])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.grid(axis="x")
        axes.set(xlim=(-x_limit, x_limit), xlabel="First player's margin")
        axes.set_title(names.panel_title(rule_set, len(tables), 66 // min(len(tables), 3), 4))
    swapped = run.experiment != "analysis"
    outcomes = {-1: "second player wins", 0: "level", 1: "first player wins"}
    legend: style.Legend = [(Patch(color=colours[sign]), text) for sign, text in outcomes.items()]
    if not all(map(math.isnan, exact)):
        legend.append((style.legend_handle(style.BLACK, "", linestyle="--"), "perfect play"))
    style.legend_below(figure, legend, 4)
    return CaptionedFigure(
        figure,
        "How often a game, or a round of a match, ends with each margin: the first player's count "
        f"less the second's, with any komi, in games played {run.conditions}. A margin counts "
        f"with the next multiple of {width} away from zero. "
        "Each histogram is scaled to its tallest bar."
        + (" Two agents take each seat in turn, so it does not show which is stronger." * swapped)
        + style.omission_note(len(pairings), len(all_pairings), "pairings", "margins"),
    )


def holes_by_round(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    tables = [run.by_pairing("holes_by_round", game) for game in rule_sets]
    all_pairings = list(dict.fromkeys(pairing for table in tables for pairing in table))
    pairings = evenly_spaced(all_pairings, len(style.COLOURS))
    figure, panels = style.panels(2 * len(tables), 2, 2.0, 0.3)
    match_counts = set()
    for index, (game, table) in enumerate(zip(rule_sets, tables, strict=True)):
        holes, survival = panels[2 * index : 2 * index + 2]
        for i, pairing in enumerate(pairings):
            rows = table.get(pairing, [])[:MAX_ROUNDS]
            if not rows or int(rows[0]["all_matches"]) < _MIN_MATCHES:
                continue
            match_counts.add(int(rows[0]["all_matches"]))
            rounds = [int(row["round"]) for row in rows]
            means, lows, highs = zip(*(interval(row, "owned_all") for row in rows), strict=True)
            shares = [100 * int(row["matches"]) / int(row["all_matches"]) for row in rows]
            colour, marker, every = style.COLOURS[i], style.MARKERS[i], max(1, len(rows) // 8)
            holes.fill_between(rounds, lows, highs, color=colour, alpha=0.15, linewidth=0)
            for axes, ys in ((holes, means), (survival, shares)):
                axes.plot(rounds, ys, color=colour, marker=marker, ms=3.5, markevery=every, lw=1)
        style.reference_line(holes, y=6)
        holes.set(title=names.panel_title(game, len(tables), 40, 3), ylabel="First player's holes")
        survival.set(ylabel="Matches still going (%)", ylim=(0, 104))
        for axes in (holes, survival):
            style.integer_ticks(axes.xaxis, 6)
            axes.set_xlabel("Round")
    # The panels of holes share one range, which is centred on an even split of the 12 holes.
    deviation = max(abs(limit - 6) for axes in panels[::2] for limit in axes.get_ylim())
    radius = min(6.2, max(deviation, 1))
    for axes in panels[::2]:
        axes.set_ylim(6 - radius, 6 + radius)
    style.series_legend(figure, [names.pairing(pairing) for pairing in pairings])
    extremes = sorted({min(match_counts, default=0), max(match_counts, default=0)})
    sizes = " to ".join(f"{size:,}" for size in extremes)
    return CaptionedFigure(
        figure,
        f"For games played {run.conditions}: "
        "the mean number of the 12 holes that the first player owns as each round begins, with "
        f"95% bands, over all {sizes} matches of a line. One that has ended gives all its holes "
        "to its winner. Beside it is the share of matches that reach the round. Lines end with the "
        f"last match, or at round {MAX_ROUNDS}."
        + style.omission_note(len(pairings), len(all_pairings), "pairings", "holes_by_round"),
    )
