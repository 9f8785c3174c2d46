"""How Jimafesosh's rounds go."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from . import style
from .names import Names
from .run import RunRows, interval, number, spread
from .style import Picture

MOST_HISTOGRAMS = 10
MOST_ROUNDS = 50
_POOL = ("all pairings", "all pairings")
_FEWEST_MATCHES = 5  # A mean over fewer says little, and its interval would hide the rest.


def has_later_rounds(run: RunRows, rule_set: str) -> bool:
    return any(
        row["round"] != "1" and int(row["matches"]) >= _FEWEST_MATCHES
        for row in run.rows("holes_by_round", rule_set)
    )


def _exact_margin(run: RunRows, rule_set: str) -> float:
    """NaN unless it is comparable with the histograms, which pool all rounds."""
    rows = run.rows("advantage", rule_set)
    one_round = all(row["round"] == "1" for row in run.rows("holes_by_round", rule_set))
    return number(rows[0], "exact_margin") if one_round and run.from_true_start else math.nan


def _histograms(run: RunRows, rule_set: str, pooled: bool) -> dict[tuple[str, str], Counter[int]]:
    histograms: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for row in run.rows("margins", rule_set):
        margin = int(row["margin"])
        # Odd margins are rare, and bars of their own would make a comb.
        even = margin + margin % 2 * (1 if margin > 0 else -1)
        histograms[_POOL if pooled else (row["agent"], row["opponent"])][even] += int(row["count"])
    return histograms


def margins(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    pooled = run.experiment != "analysis" and len(run.agents) > 4
    tables = [_histograms(run, game, pooled) for game in rule_sets]
    everything = list(dict.fromkeys(pairing for table in tables for pairing in table))
    pairings = spread(everything, MOST_HISTOGRAMS)
    reach = 3 + max(abs(x) for table in tables for counts in table.values() for x in counts)
    half_bar = 0.85
    height = max(1.5, 0.55 * len(pairings) + 0.6)
    figure, panels = style.panels(len(tables), 3, height, share_y=True)
    colours = {1: style.BLUE, 0: style.GREY, -1: style.VERMILION}
    exact = [_exact_margin(run, game) for game in rule_sets]
    for axes, rule_set, table, perfect in zip(panels, rule_sets, tables, exact, strict=True):
        for place, pairing in enumerate(pairings):
            counts = table[pairing]
            floor = place + 0.4
            tops = {x: floor - 0.82 * count / max(counts.values()) for x, count in counts.items()}
            bars = [
                [(x - half_bar, floor), (x - half_bar, y), (x + half_bar, y), (x + half_bar, floor)]
                for x, y in tops.items()
            ]
            faces = [colours[(x > 0) - (x < 0)] for x in tops]
            axes.add_collection(PolyCollection(bars, facecolors=faces, linewidths=0))
            axes.axhline(floor, color=style.GREY, linewidth=0.5)
        if not math.isnan(perfect):
            axes.axvline(perfect, color=style.INK, linestyle="--", linewidth=1)
        style.name_rows(axes, [names.pairing(pairing) for pairing in pairings])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.grid(axis="x")
        axes.set(xlim=(-reach, reach), xlabel="Margin (counters)")
        axes.set_title(names.rules(rule_set, 66 // min(len(tables), 3), 4))
    outcomes = {-1: "second player wins", 0: "level", 1: "first player wins"}
    perfect_play = [(style.symbol(style.INK, "", linestyle="--"), "perfect play")]
    style.legend_below(
        figure,
        [
            *((Patch(color=colours[sign]), text) for sign, text in outcomes.items()),
            *(perfect_play if not all(map(math.isnan, exact)) else []),
        ],
        4,
    )
    return Picture(
        figure,
        "How often a round ends with each margin: the counters captured by the match's first "
        "player less the second's, over all rounds. An odd margin counts with the next even one "
        "away from zero. Each histogram is scaled to its tallest bar."
        + style.part_shown(len(pairings), len(everything), "pairings", "margins"),
    )


def holes_by_round(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    tables = [run.by_pairing("holes_by_round", game) for game in rule_sets]
    everything = list(dict.fromkeys(pairing for table in tables for pairing in table))
    pairings = spread(everything, len(style.COLOURS))
    figure, panels = style.panels(2 * len(tables), 2, 2.0, 0.3)
    counts = set()
    for holes, going, game, table in zip(panels[::2], panels[1::2], rule_sets, tables, strict=True):
        for i, pairing in enumerate(pairings):
            rows = table.get(pairing, [])[:MOST_ROUNDS]
            if not rows or int(rows[0]["all_matches"]) < _FEWEST_MATCHES:
                continue
            counts.add(int(rows[0]["all_matches"]))
            rounds = [int(row["round"]) for row in rows]
            means, lows, highs = zip(*(interval(row, "owned_all") for row in rows), strict=True)
            shares = [100 * int(row["matches"]) / int(row["all_matches"]) for row in rows]
            colour, marker, every = style.COLOURS[i], style.MARKERS[i], max(1, len(rows) // 8)
            holes.fill_between(rounds, lows, highs, color=colour, alpha=0.15, linewidth=0)
            for axes, values in ((holes, means), (going, shares)):
                axes.plot(
                    rounds, values, color=colour, marker=marker, ms=3.5, markevery=every, lw=1
                )
        style.reference_line(holes, y=6)
        holes.set(title=names.rules(game, 40, 3), ylabel="First player's holes")
        going.set(ylabel="Matches still going (%)", ylim=(0, 104))
        for axes in (holes, going):
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
            axes.set_xlabel("Round")
    reach = max(abs(limit - 6) for axes in panels[::2] for limit in axes.get_ylim())
    for axes in panels[::2]:
        axes.set_ylim(6 - min(6.2, max(reach, 1)), 6 + min(6.2, max(reach, 1)))
    style.series_legend(figure, [names.pairing(pairing) for pairing in pairings])
    sizes = " to ".join(
        f"{size:,}" for size in sorted({min(counts, default=0), max(counts, default=0)})
    )
    return Picture(
        figure,
        "The mean number of the 12 holes that the first player owns as each round begins, with "
        f"95% bands, over all {sizes} matches of a line. One that has ended gives all its holes "
        "to its winner. Beside it is the share of matches that reach the round. Lines end with the "
        f"last match, or at round {MOST_ROUNDS}."
        + style.part_shown(len(pairings), len(everything), "pairings", "holes_by_round"),
    )
