"""Whether it pays to move first, and how that changes with skill."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Row, RunRows, interval, number, spread
from .style import Picture

MOST_AGENTS = 14
MOST_BOARDS = 6
_FILES = "abcde"


def _by_round_one(row: Row) -> bool:
    return row["verdict"] == "no_verdict" and not row["score_without_limit"]


def _measure(row: Row) -> str:
    if row["verdict"] != "no_verdict":
        return "score"
    return "round_one_score" if _by_round_one(row) else "score_without_limit"


def _exact_percent(row: Row) -> float:
    """The value under perfect play of the measure that the row is shown by."""
    if _by_round_one(row):
        return 50 + 50 * float(np.sign(number(row, "exact_margin")))
    return 100 * number(row, "exact_score")


def _skill_line(axes: Axes, rows: dict[float, Row], exact_place: float, series: int) -> None:
    """Matches and first rounds are different measures, so no line joins one to the other."""
    colour = style.COLOURS[series]
    for by_round_one in (False, True):
        own = [row for row in rows.values() if _by_round_one(row) == by_round_one]
        if not own:
            continue
        scores = [
            interval(row, _measure(row), 100 if row in own else math.nan) for row in rows.values()
        ]
        face = "white" if by_round_one else colour
        style.dots(
            axes,
            list(rows),
            scores,
            colour=colour,
            marker=style.MARKERS[series],
            markerfacecolor=face,
            linestyle=":" if by_round_one else "-",
        )
        exact = _exact_percent(own[0])
        if not math.isnan(exact):
            size = 8 if by_round_one else 12  # Both show where they coincide.
            axes.plot(exact_place, exact, "*", color=colour, markerfacecolor=face, markersize=size)


def advantage(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    agents = spread(run.agents, MOST_AGENTS)
    figure, (axes,) = style.panels(1, 1, 3.0)
    shown: list[Row] = []
    for series, rule_set in enumerate(rule_sets):
        shift = 0.09 * (series - (len(rule_sets) - 1) / 2)
        rows = {
            agents.index(row["agent"]) + shift: row
            for row in run.rows("advantage", rule_set)
            if row["agent"] in agents
        }
        _skill_line(axes, rows, len(agents) + 1.6 * shift, series)
        shown += rows.values()
    caption = (
        "The first player's score when each agent plays itself, with 95% intervals. A draw counts "
        "half, so 50% is fair. Agents are in the config's order."
    )
    more: list[tuple[Artist, str]] = []
    if any(map(_by_round_one, shown)):
        hollow = style.symbol(style.INK, "o", markerfacecolor="white", linestyle=":")
        more.append((hollow, "hollow: round one only"))
        caption += (
            " Hollow marks show round one instead of the match, since too few of those matches "
            "ended; they say nothing of rules that act only in later rounds."
        )
    if any(_measure(row) == "score_without_limit" for row in shown):
        caption += (
            " Where the round limit ended over 5% of matches, solid marks show the Markov chain's "
            "score without it."
        )
    solved = any(not math.isnan(_exact_percent(row)) for row in shown)
    crowded = len(agents) + solved > 6
    width = 30 if crowded else min(30, 90 // (len(agents) + solved))
    labels = [names.label(agent, width, 1 if crowded else 4) for agent in agents]
    if solved:
        labels.append("perfect play (exact)" if crowded else "perfect play\n(exact)")
        axes.axvspan(len(agents) - 0.5, len(agents) + 0.5, color="#f3f3f3", zorder=0)
        caption += " Stars are exact values for perfect play from the true start."
        if any(run.rows("markov", game) for game in rule_sets) and not all(
            map(_by_round_one, shown)
        ):
            caption += " Those of whole matches assume no round limit."
    if not run.from_true_start:
        caption += " The games began from openings, which change the advantage."
    axes.set_xticks(range(len(labels)), labels, size=8)
    if crowded:
        for label in axes.get_xticklabels():
            label.set(rotation=30, ha="right", rotation_mode="anchor")
    style.reference_line(axes, y=50)
    axes.grid(axis="y")
    farthest = max(abs(percent - 50) for percent in axes.dataLim.intervaly)
    reach = 10 if farthest <= 10 else 20 if farthest <= 20 else 50
    axes.set_yticks(range(50 - reach, 51 + reach, reach // 2))
    axes.set(xlim=(-0.5, len(labels) - 0.5), ylim=(50 - 1.08 * reach, 50 + 1.08 * reach))
    measure = "score in round one" if all(map(_by_round_one, shown)) else "score"
    axes.set(xlabel="Agent, playing itself", ylabel=f"First player's {measure} (%)")
    style.series_legend(figure, [names.rules(game, 48) for game in rule_sets], more)
    return Picture(
        figure, caption + style.part_shown(len(agents), len(run.agents), "agents", "advantage")
    )


def _has_games_enough(row: Row) -> bool:
    return int(row["games"]) >= style.FEWEST_COLOURED_GAMES


def has_board(run: RunRows, rule_set: str) -> bool:
    is_choko = rule_set.partition(":")[0] == "choko"
    return is_choko and any(map(_has_games_enough, run.rows("first_moves", rule_set)))


def _board(axes: Axes, rows: Sequence[Row]) -> None:
    size = len(_FILES)
    percents = np.full((size, size), math.nan)
    for row in rows:
        score = interval(row, "score", 100)
        for hole in row["same_as"].split():
            x, y = _FILES.index(hole[0]), size - int(hole[1])
            if not _has_games_enough(row):
                style.cell_text(
                    axes, x, y, f"n={row['games']}" * (hole == row["move"]), 50, size=5.5
                )
                continue
            percents[y, x] = score.value
            if hole != row["move"]:
                style.score_text(axes, x, y, score)
                continue
            style.score_text(axes, x, y - 0.24, score)
            detail = f"{score.low:.0f}\N{EN DASH}{score.high:.0f}\nn={row['games']}"
            style.cell_text(axes, x, y + 0.19, detail, score.value, size=5.5)
    style.score_map(axes, percents)
    axes.set_xticks(range(size), _FILES)
    axes.set_yticks(range(size), [str(size - y) for y in range(size)])
    axes.set_aspect("equal")


def opening_board(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    tables = {game: run.by_pairing("first_moves", game) for game in rule_sets}
    boards = [(game, key) for game in tables for key in spread(list(tables[game]), MOST_BOARDS)]
    figure, panels = style.panels(len(boards), 3, 2.9 if len(boards) in (1, 2, 4) else 2.5, 0.9)
    for axes, (rule_set, pairing) in zip(panels, boards, strict=True):
        _board(axes, tables[rule_set][pairing])
        title = names.pairing(pairing, 28)
        axes.set_title(title if len(tables) == 1 else f"{names.rules(rule_set, 28)}\n{title}")
    if len(tables) == 1:
        figure.suptitle(names.rules(rule_sets[0], 80), size=9, weight="bold")
    figure.colorbar(
        panels[0].collections[0],
        ax=panels,
        label="First player's score (%)",
        location="bottom",
        shrink=0.5,
        aspect=35,
    )
    chooser = "The agents chose the move." if run.from_true_start else "The opening set the move."
    if run.experiment != "analysis":
        chooser += " Both seatings count, so unequal agents pull every score towards 50%."
    return Picture(
        figure,
        "The first player's score, in per cent, by the hole of the first stick. Holes that are "
        "equal by symmetry share their games; one of them gives the 95% interval and the number "
        "of games. Bold scores have an interval that excludes 50%. Grey holes had fewer than "
        f"{style.FEWEST_COLOURED_GAMES} games, too few to show. "
        + chooser
        + style.part_shown(len(boards), sum(map(len, tables.values())), "pairings", "first_moves"),
    )
