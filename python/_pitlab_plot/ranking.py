"""Rule sets by how fair they are, and openings by how good."""

import math
from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Row, RunRows, interval, number, spread
from .style import Picture

MOST_RULE_SETS = 200
MOST_ROWS = 40
MOST_PANELS = 4


def _notes_at_right(axes: Axes, notes: Sequence[str]) -> None:
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(notes)), notes, size=7.5)
    right.tick_params(length=0)
    right.spines[:].set_visible(False)


def _rank_note(row: Row) -> str:
    low, high = row["rank_low"], row["rank_high"]
    rank = f"rank {row['rank']}" + f" ({low}\N{EN DASH}{high})" * (low != high)
    return f"{rank if row['rank'] else 'no rank'}, {number(row, 'draws'):.0%} drawn"


def _ranked_rows(axes: Axes, rows: Sequence[Row], names: Names) -> None:
    for place, row in enumerate(rows):
        face = style.BLUE if row["rank"] else "white"
        style.dots(axes, [place], [interval(row, "score", 100)], horizontal=True, mfc=face)
        exact = 100 * number(row, "exact_score")
        axes.plot(exact, place, "*", color=style.VERMILION, markersize=8, zorder=1.5)
    style.name_rows(axes, [names.label(row["label"], 44, 1) for row in rows])
    _notes_at_right(axes, [_rank_note(row) for row in rows])
    style.reference_line(axes, x=50)
    axes.grid()
    axes.set(xlim=(-4, 104), xticks=range(0, 101, 25))
    unlimited = any(row["measure"] == "score_without_limit" for row in rows)
    axes.set_xlabel(f"First player's score{', no round limit' * unlimited} (%)")


def rule_sets_by_fairness(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    everything = [row for game in rule_sets for row in run.rows("fairness", game)]
    agents = spread(list(dict.fromkeys(row["agent"] for row in everything)), MOST_PANELS)
    count = min(len(rule_sets), MOST_ROWS // len(agents))
    figure, panels = style.panels(len(agents), 1, 0.22 * count + 0.7, 0.1)
    shown: list[Row] = []
    for axes, agent in zip(panels, agents, strict=True):
        rows = [row for row in everything if row["agent"] == agent]
        rows = sorted(rows, key=lambda row: float(row["rank"] or math.inf))[:count]
        _ranked_rows(axes, rows, names)
        axes.set_title(names.label(agent, 40))
        shown += rows
    legend: list[tuple[Artist, str]] = [(style.symbol(style.BLUE, "o"), "measured")]
    caption = (
        "The rule sets from the fairest down, as each agent plays itself, with 95% intervals. A "
        "draw counts half. Brackets hold the ranks that the data allow, all at once."
    )
    if not all(row["rank"] for row in shown):
        legend.append((style.symbol(style.BLUE, "o", mfc="white"), "round one only"))
        caption += " Hollow marks show round one, because too few matches ended to rank them."
    if any(row["exact_score"] for row in shown):
        start = "" if "list" in run.config["openings"] else " from the true start"
        legend.append((style.symbol(style.VERMILION, "*", markersize=8), f"perfect play{start}"))
    style.legend_below(figure, legend, 3)
    return Picture(
        figure, caption + style.part_shown(len(shown), len(everything), "rows", "fairness")
    )


def _exact_note(row: Row) -> str:
    if not row["exact_margin"]:
        return ""
    margin = int(row["exact_margin"])
    if row["game"].partition(":")[0] == "choko":
        return f"exact: {('draw', 'first wins', 'second wins')[margin]}"
    return f"exact: {margin:+}" if margin else "exact: 0"


def openings(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    figure, panels = style.panels(len(rule_sets), 1, 1)
    omission = ""
    heights = []
    agents = spread(run.agents, MOST_PANELS)
    for axes, game in zip(panels, rule_sets, strict=True):
        tables = run.by_pairing("opening_scores", game)
        first = sorted(next(iter(tables.values())), key=lambda row: -number(row, "score"))
        lines = spread(first, MOST_ROWS // max(1, len(agents) // 2))
        places = {row["opening"]: place for place, row in enumerate(lines)}
        for i, agent in enumerate(agents):
            rows = [row for row in tables.get((agent, agent), []) if row["opening"] in places]
            shift = 0.7 * ((i + 0.5) / len(agents) - 0.5)
            if rows:
                style.dots(
                    axes,
                    [places[row["opening"]] + shift for row in rows],
                    [interval(row, "score", 100) for row in rows],
                    horizontal=True,
                    colour=style.COLOURS[i],
                    marker=style.MARKERS[i],
                    markersize=4,
                )
        style.name_rows(axes, [names.label(opening, 40, 1) for opening in places])
        _notes_at_right(axes, [_exact_note(row) for row in lines])
        style.reference_line(axes, x=50)
        axes.grid(axis="x")
        axes.set(title=names.rules(game, 60), xlabel="First player's score (%)", ylabel="Opening")
        heights.append(len(lines) * max(0.2, 0.12 * len(agents)) + 1)
        omission += style.part_shown(len(lines), len(first), "openings", "opening_scores")
    figure.set_figheight(max(heights) * len(heights))
    style.series_legend(figure, [names.label(agent, 40) for agent in agents])
    return Picture(
        figure,
        "The first player's score after each opening, as each agent plays itself, with a 95% "
        "interval from that opening's games alone. Exact values are for perfect play from there: "
        "the first player's margin, in a match that of round one, or the result."
        + omission
        + style.part_shown(len(agents), len(run.agents), "agents", "opening_scores"),
    )
