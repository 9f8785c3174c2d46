"""The figures that span rule sets: agents by games, and the score along a numeric rule."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Row, RunRows, evenly_spaced, group_by, interval, number
from .style import CaptionedFigure

MAX_AGENTS = 20
MAX_GAMES = 11
MAX_BUDGETS = 4
MAX_SERIES = 4


def _draw_scores(axes: Axes, rows: Sequence[Row], game: str, ys: Sequence[float], i: int) -> None:
    """Draws one budget's scores in a game, or in all games if `game` is empty."""
    column = f"score.{game}" if game else "score"
    played = [(y, row) for y, row in zip(ys, rows, strict=True) if row[column]]
    order = [number(r, f"rank.{game}") if game else -number(r, column) for _, r in played]
    for (y, row), place in zip(played, order, strict=True):
        face = style.COLOURS[i] if place == min(order) else "white"
        score = interval(row, column, 100)
        style.error_bars(axes, [y], [score], horizontal=True, series=i, mfc=face, markersize=4.5)


def scores(run: RunRows, _rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    rows = list(run.read_rows("across_games"))
    all_games = [column.removeprefix("rank.") for column in rows[0] if column.startswith("rank.")]
    games = ["", *all_games[:MAX_GAMES]] if len(all_games) > 1 else all_games
    by_budget = group_by(rows, lambda row: row["budget"])
    budgets = evenly_spaced(list(by_budget), MAX_BUDGETS)
    all_agents = [row["agent"] for row in by_budget[budgets[-1]]]
    agents = all_agents[:MAX_AGENTS]
    labels = [names.label(agent, 30, 1) for agent in agents]
    height = max(style.height_of_rows(labels), 0.13 * len(budgets) * len(agents)) + 0.6
    figure, panels = style.panels(len(games), 4, height, 0.3, share_y=True)
    for axes, game in zip(panels, games, strict=True):
        for i, budget in enumerate(budgets):
            shown = [row for row in by_budget[budget] if row["agent"] in agents]
            ys = [agents.index(r["agent"]) + style.series_offset(i, len(budgets)) for r in shown]
            _draw_scores(axes, shown, game, ys, i)
        style.label_rows(axes, labels)
        style.reference_line(axes, x=50)
        axes.grid()
        axes.set(xlim=(-4, 104), xticks=(0, 50, 100), xlabel="Score (%)")
        title = names.label(game, 18, 3) if game else "all games"
        axes.set_title(title, weight="normal" if game else "bold")
    if len(budgets) > 1:
        style.series_legend(figure, budgets)
    caption = (
        f"Each agent's score in each game, {run.conditions}, with 95% intervals. A solid mark is "
        "the best. In the mean over all games, each game weighs the same."
    )
    if run.config.get("format") == "gauntlet":
        caption += " The first agent played all the others, and they played only that one."
    if run.config.get("format") == "ladder" or "joint" in run.config:
        caption += " Where not all agents met, the scores are those that the ratings predict."
    for drawn, total, things in (
        (len(agents), len(all_agents), "agents"),
        (min(len(all_games), MAX_GAMES), len(all_games), "games"),
        (len(budgets), len(by_budget), "budgets"),
    ):
        caption += style.omission_note(drawn, total, things, "across_games")
    return CaptionedFigure(figure, caption)


def fair_values(run: RunRows, _rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    curves = group_by(
        run.read_rows("balance_scores"), lambda r: (r["game"], r["option"], r.get("budget", ""))
    )
    fair = {
        (row["game"], row["option"], row.get("budget", ""), row["agent"]): row
        for row in run.read_rows("balance")
    }
    keys = list(curves)[:MAX_SERIES]
    agents = evenly_spaced(run.agents, len(style.COLOURS))
    figure, panels = style.panels(len(keys), 2, 2.6, share_y=True)
    any_exact = False
    for axes, key in zip(panels, keys, strict=True):
        game, option, budget = key
        for agent, rows in group_by(curves[key], lambda row: row["agent"]).items():
            if agent not in agents:
                continue
            xs = [number(row, "value") for row in rows]
            percents = [interval(row, "score", 100) for row in rows]
            style.error_bars(axes, xs, percents, series=agents.index(agent), linestyle="-")
        exact = number(fair[(*key, curves[key][0]["agent"])], "exact_fair_value")
        if not math.isnan(exact):
            any_exact = True
            axes.axvline(exact, color=style.BLACK, linestyle="--", linewidth=1)
        style.reference_line(axes, y=50)
        axes.grid(axis="y")
        axes.set(xlabel=names.label(option, 30), ylim=(-4, 104))
        axes.set_title(names.label(f"{game} {budget}".strip(), 44))
    figure.supylabel("First player's score (%)")
    line = style.legend_handle(style.BLACK, "", linestyle="--")
    labels = [names.label(agent, 40) for agent in agents]
    style.series_legend(figure, labels, [(line, "a draw with perfect play")] if any_exact else [])
    return CaptionedFigure(
        figure,
        "The first player's score along a numeric rule, as each agent plays itself "
        f"{run.conditions}, with 95% intervals. The game is fair for an agent where its line "
        "crosses 50%."
        + style.omission_note(len(keys), len(curves), "rules", "balance")
        + style.omission_note(len(agents), len(run.agents), "agents", "balance"),
    )
