"""The figure of the first player's advantage, against the skill of the agents."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Row, RunRows, evenly_spaced, interval, number
from .style import CaptionedFigure

MAX_AGENTS = 14


def _shows_round_one(row: Row) -> bool:
    """Whether the round limit ended so many matches that only round one can be scored."""
    return row["measure"] == "round_one_score"


def _exact_percent(row: Row) -> float:
    """The value of the row's score column under perfect play, or NaN if it is unknown."""
    if _shows_round_one(row):
        return 50 + 50 * float(np.sign(number(row, "exact_margin")))
    return 100 * number(row, "exact_score")


def pooled_rows(run: RunRows, rule_set: str) -> list[Row]:
    """The rows of self-play, less those whose openings differ too much for one score."""
    rows = run.rows("advantage", rule_set)
    return [r for r in rows if r["verdict"] != "openings_differ" and r["agent"] == r["opponent"]]


def _family_of(run: RunRows, agent: str) -> str:
    """An agent outside any family is a family of its own."""
    families = run.config.get("families", {})
    return next((f"family {key}" for key in families if agent in families[key]["agents"]), agent)


def _draw_rule_set(
    axes: Axes, run: RunRows, rows_by_x: dict[float, Row], exact_x: float, series: int
) -> None:
    """A line joins one family's scores. Whole matches and first rounds are different measures."""
    colour = style.COLOURS[series]
    for round_one in (False, True):
        points = {x: row for x, row in rows_by_x.items() if _shows_round_one(row) == round_one}
        face, line = ("white", ":") if round_one else (colour, "-")
        for family in dict.fromkeys(_family_of(run, row["agent"]) for row in points.values()):
            xs = [x for x, row in points.items() if _family_of(run, row["agent"]) == family]
            scores = [interval(points[x], points[x]["measure"], 100) for x in xs]
            style.error_bars(axes, xs, scores, series=series, mfc=face, linestyle=line)
        exact = _exact_percent(next(iter(points.values()))) if points else math.nan
        if not math.isnan(exact):
            size = 8 if round_one else 12  # The two stars stay visible where they coincide.
            axes.plot(exact_x, exact, "*", color=colour, markerfacecolor=face, markersize=size)


def _any_solved(rows: Sequence[Row]) -> bool:
    return any(not math.isnan(_exact_percent(row)) for row in rows)


def _label_agents(axes: Axes, agents: Sequence[str], names: Names, solved: bool) -> None:
    """Gives the x axis a column for each agent and, if `solved`, one for perfect play."""
    crowded = len(agents) + solved > (2 if style.is_narrow() else 6)
    width = 30 if crowded else min(30, 90 // (len(agents) + solved))
    labels = [names.label(agent, width, 1 if crowded else 4) for agent in agents]
    if solved:
        labels.append("perfect play (exact)" if crowded else "perfect play\n(exact)")
        axes.axvspan(len(agents) - 0.5, len(agents) + 0.5, color="#f3f3f3", zorder=0)
    axes.set_xticks(range(len(labels)), labels, size=8)
    if crowded:
        for label in axes.get_xticklabels():
            label.set(rotation=30, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.5, len(labels) - 0.5)


def _centre_on_even_score(axes: Axes) -> None:
    style.reference_line(axes, y=50)
    axes.grid(axis="y")
    max_deviation = max(abs(percent - 50) for percent in axes.dataLim.intervaly)
    radius = 10 if max_deviation <= 10 else 20 if max_deviation <= 20 else 50
    axes.set_yticks(range(50 - radius, 51 + radius, radius // 2))
    axes.set_ylim(50 - 1.08 * radius, 50 + 1.08 * radius)


def _caption(run: RunRows, rule_sets: Sequence[str], shown: Sequence[Row]) -> str:
    caption = (
        f"The first player's score when each agent plays itself {run.conditions}, with 95% "
        "intervals. A draw counts half. Agents are in the config's order."
    )
    if run.config.get("families"):
        caption += " A line joins the members of one family."
    if any(
        row["verdict"] == "openings_differ" for g in rule_sets for row in run.rows("advantage", g)
    ):
        caption += " Scores are left out where the openings differ too much to be pooled."
    if any(map(_shows_round_one, shown)):
        caption += (
            " Hollow marks show round one instead of the match, since too few of those matches "
            "ended; they say nothing of rules that act only in later rounds."
        )
    if any(row["measure"] == "score_without_limit" for row in shown):
        caption += (
            " Where the round limit ended over 5% of matches, a Markov chain predicts the score "
            "without that limit."
        )
    if _any_solved(shown):
        caption += f" Stars are exact values for perfect play {run.conditions}."
        has_chain = any(run.rows("markov", game) for game in rule_sets)
        if has_chain and not all(map(_shows_round_one, shown)):
            caption += " Those of whole matches assume no round limit."

    return caption


def advantage(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    agents = evenly_spaced(run.agents, MAX_AGENTS)
    figure, (axes,) = style.panels(1, 1, 3.0)
    shown: list[Row] = []
    for series, rule_set in enumerate(rule_sets):
        shift = 0.09 * (series - (len(rule_sets) - 1) / 2)
        rows = [row for row in pooled_rows(run, rule_set) if row["agent"] in agents]
        rows_by_x = {agents.index(row["agent"]) + shift: row for row in rows}
        _draw_rule_set(axes, run, rows_by_x, len(agents) + 1.6 * shift, series)
        shown += rows_by_x.values()
    _label_agents(axes, agents, names, solved=_any_solved(shown))
    _centre_on_even_score(axes)
    measure = "score in round one" if all(map(_shows_round_one, shown)) else "score"
    predicted = [row["measure"] == "score_without_limit" for row in shown]
    if any(predicted):
        measure = "predicted score" if all(predicted) else "score, partly predicted"
    axes.set(xlabel="Agent, playing itself", ylabel=f"First player's {measure} (%)")
    extra_entries: style.Legend = []
    if any(map(_shows_round_one, shown)):
        hollow = style.legend_handle(style.BLACK, "o", markerfacecolor="white", linestyle=":")
        extra_entries.append((hollow, "hollow: round one only"))
    style.series_legend(figure, [names.rule_set(game, 48) for game in rule_sets], extra_entries)
    omission = style.omission_note(len(agents), len(run.agents), "agents", "advantage")
    return CaptionedFigure(figure, _caption(run, rule_sets, shown) + omission)
