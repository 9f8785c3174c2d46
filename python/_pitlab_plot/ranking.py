"""The figures that rank rule sets by fairness, and openings by the first player's score."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Row, RunRows, evenly_spaced, interval, number, percent_text
from .style import CaptionedFigure

MAX_RULE_SETS = 200
MAX_ROWS = 40
MAX_PANELS = 4


def _notes_at_right(axes: Axes, notes: Sequence[str]) -> None:
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(notes)), notes, size=7.5)
    right.tick_params(length=0)
    right.spines[:].set_visible(False)


def _rank_note(row: Row) -> str:
    low, high = row["rank_low"], row["rank_high"]
    rank = f"rank {row['rank']}" + (f" ({low}\N{EN DASH}{high})" if low != high else "")
    # The draws are those of the matches as played, so they belong only beside that score.
    draws = f", {percent_text(number(row, 'draws'), 0)} drawn" * (row["measure"] == "score")
    return (rank if row["rank"] else "no rank") + draws


def _draw_ranking(axes: Axes, rows: Sequence[Row], names: Names) -> None:
    for y, row in enumerate(rows):
        face = style.BLUE if row["rank"] else "white"
        style.error_bars(axes, [y], [interval(row, "score", 100)], horizontal=True, mfc=face)
        exact = 100 * number(row, "exact_score")
        axes.plot(exact, y, "*", color=style.VERMILION, markersize=8, zorder=1.5)
    round_one = ("\n" if style.is_narrow() else " ") + "(round one only)"
    notes = (round_one * (row["measure"] == "round_one_score") for row in rows)
    labels = (names.label(row["label"], 44, 1) for row in rows)
    style.label_rows(axes, [label + note for label, note in zip(labels, notes, strict=True)])
    if not style.is_narrow():
        _notes_at_right(axes, [_rank_note(row) for row in rows])
    style.reference_line(axes, x=50)
    axes.grid()
    axes.set(xlim=(-4, 104), xticks=range(0, 101, 50 if style.is_narrow() else 25))
    unlimited = any(row["measure"] == "score_without_limit" for row in rows)
    limit = (",\nno round limit" if style.is_narrow() else ", no round limit") * unlimited
    axes.set_xlabel(f"First player's score{limit} (%)")


def rule_sets_by_fairness(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    all_rows = [row for game in rule_sets for row in run.rows("fairness", game)]
    agents = evenly_spaced(list(dict.fromkeys(row["agent"] for row in all_rows)), MAX_PANELS)
    rows_per_panel = min(len(rule_sets), MAX_ROWS // len(agents))
    row_height = 0.33 if style.is_narrow() else 0.22
    figure, panels = style.panels(len(agents), 1, row_height * rows_per_panel + 0.7, 0.1)
    shown: list[Row] = []
    for axes, agent in zip(panels, agents, strict=True):
        rows = [row for row in all_rows if row["agent"] == agent]
        rows = sorted(rows, key=lambda row: float(row["rank"] or math.inf))[:rows_per_panel]
        _draw_ranking(axes, rows, names)
        axes.set_title(names.label(agent, 40))
        shown += rows
    legend: style.Legend = [(style.legend_handle(style.BLUE, "o"), "measured")]
    caption = (
        f"The rule sets from the fairest down, as each agent plays itself {run.conditions}, with "
        "95% intervals. A draw counts half."
    )
    if not style.is_narrow():
        caption += " Brackets hold the ranks that the data allow, all at once."
    if not all(row["rank"] for row in shown):
        legend.append((style.legend_handle(style.BLUE, "o", mfc="white"), "not ranked"))
        caption += (
            " Hollow marks are not ranked. Either too few matches ended, and they show round one,"
            " or they pool openings that differ."
        )
    if any(row["exact_score"] for row in shown):
        start = "" if "list" in run.config["openings"] else " from the true start"
        star = style.legend_handle(style.VERMILION, "*", markersize=8)
        legend.append((star, f"perfect play{start}"))
    style.legend_below(figure, legend, 3)
    caption += style.omission_note(len(shown), len(all_rows), "rows", "fairness")
    return CaptionedFigure(figure, caption)


def _exact_note(row: Row, has_margins: bool) -> str:
    if not row["exact_margin"]:
        return ""
    margin = number(row, "exact_margin")
    if not has_margins:
        return "exact: " + ("first wins" if margin > 0 else "second wins" if margin else "draw")
    return f"exact: {margin:+g}" if margin else "exact: 0"


def openings(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    figure, panels = style.panels(len(rule_sets), 1, 1)
    omission = ""
    heights = []
    agents = evenly_spaced(run.agents, MAX_PANELS)
    for axes, game in zip(panels, rule_sets, strict=True):
        tables = run.by_pairing("opening_scores", game)
        # The scores of the first pairing decide the order of the openings.
        ranked = sorted(next(iter(tables.values())), key=lambda row: -number(row, "score"))
        shown = evenly_spaced(ranked, MAX_ROWS // max(1, len(agents) // 2))
        y_of_opening = {row["opening"]: y for y, row in enumerate(shown)}
        for i, agent in enumerate(agents):
            rows = [row for row in tables.get((agent, agent), []) if row["opening"] in y_of_opening]
            shift = style.series_offset(i, len(agents))
            if rows:
                ys = [y_of_opening[row["opening"]] + shift for row in rows]
                scores = [interval(row, "score", 100) for row in rows]
                style.error_bars(axes, ys, scores, horizontal=True, series=i, markersize=4)
        style.label_rows(axes, [names.label(opening, 40, 1) for opening in y_of_opening])
        has_margins = run.games[game] in run.summary.get("games_with_margins", [])
        _notes_at_right(axes, [_exact_note(row, has_margins) for row in shown])
        style.reference_line(axes, x=50)
        axes.grid(axis="x")
        axes.set_title(names.panel_title(game, len(rule_sets), 60))
        axes.set(xlabel="First player's score (%)", ylabel="Opening")
        heights.append(len(shown) * max(0.2, 0.12 * len(agents)) + 1)
        omission += style.omission_note(len(shown), len(ranked), "openings", "opening_scores")
    figure.set_figheight(max(heights) * len(heights))
    style.series_legend(figure, [names.label(agent, 40) for agent in agents])
    return CaptionedFigure(
        figure,
        "The first player's score after each opening, as each agent plays itself, with a 95% "
        "interval from that opening's games alone. Exact values are for perfect play from there: "
        "the first player's margin, in a match that of round one, or the result."
        + omission
        + style.omission_note(len(agents), len(run.agents), "agents", "opening_scores"),
    )
