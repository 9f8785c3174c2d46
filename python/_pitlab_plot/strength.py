"""The figures of the agents' strength: Elo ratings, the cross table, and graded moves."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from . import style
from .names import Names
from .run import Row, RunRows, evenly_spaced, interval, rating
from .style import CaptionedFigure

MAX_ROWS = 40
MAX_CROSS_TABLE_AGENTS = 20


def scale_in_words(run: RunRows, rows: Sequence[Row], names: Names) -> str:
    """For a caption: what is rated 0, and what any arrows mean. `rows` are of ratings.csv."""
    finite = [math.isfinite(rating(row).high - rating(row).low) for row in rows]
    zero = names.called(run.summary["anchor"] or "the mean rating")
    if all(finite):
        return f"Zero is {zero}."
    return (
        f"Zero is {zero}. An arrow is a rating to which the games set no limit on that side, "
        "because one side won every game."
    )


def ratings(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    tables = [{row["agent"]: row for row in run.rows("ratings", game)} for game in rule_sets]
    all_agents = list(dict.fromkeys(agent for table in tables for agent in table))
    agents = all_agents[:MAX_ROWS]
    labels = [names.label(agent) for agent in agents]
    figure, panels = style.panels(len(tables), 3, style.height_of_rows(labels) + 0.5, share_y=True)
    rows = [table[agent] for table in tables for agent in agents if agent in table]
    limits = style.rating_range([rating(row) for row in rows])
    for axes, rule_set, table in zip(panels, rule_sets, tables, strict=True):
        ys = [i for i, agent in enumerate(agents) if agent in table]
        if ys:
            elos = [rating(table[agents[i]]) for i in ys]
            style.rating_bars(axes, ys, elos, limits, horizontal=True)
        style.reference_line(axes, x=0)
        style.label_rows(axes, labels)
        axes.grid()
        ticks = max(3, round(1.1 * figure.get_figwidth() / len(tables)))
        axes.xaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
        title = names.panel_title(rule_set, len(tables), 66 // min(len(tables), 3), 4)
        axes.set(title=title, xlabel="Elo", xlim=limits)
    caption = "Elo ratings with 95% intervals, from one fit to all the games of a rule set. "
    caption += scale_in_words(run, rows, names)
    if any(row["group"] != "1" for row in rows):
        caption += " Some agents are linked by no games, and their ratings cannot be compared."
    if "elo_gain" in run.summary and run.summary["complete"] and len(run.rule_sets) == 1:
        caption += " The result's rating is its gain in the validation games."
    caption += style.omission_note(len(agents), len(all_agents), "agents", "ratings")
    return CaptionedFigure(figure, caption)


def cross_table(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    gauntlet = run.config.get("format") == "gauntlet"
    size = min(len(run.agents), MAX_CROSS_TABLE_AGENTS)
    large_font, small_font = (8, 5.5) if size <= (4 if style.is_narrow() else 12) else (5.5, 4.5)
    height = 2.0 if gauntlet else (1.6 if style.is_narrow() else 2.2) + 0.22 * size
    figure, panels = style.panels(len(rule_sets), 1, height, 0.2)
    for axes, rule_set in zip(panels, rule_sets, strict=True):
        ranked = [row["agent"] for row in run.rows("ratings", rule_set)]
        rows = columns = ranked[:size]
        if gauntlet:
            rows = run.agents[:1]
            columns = [agent for agent in ranked if agent not in rows][:size]
        pairings = run.by_pairing("pairings", rule_set)
        percents = np.full((len(rows), len(columns)), math.nan)
        for y, x in np.ndindex(len(rows), len(columns)):
            for row in pairings.get((rows[y], columns[x]), []):
                score = interval(row, "score", 100)
                if int(row["games"]) < style.MIN_GAMES_PER_CELL:
                    style.cell_text(axes, x, y, f"n={row['games']}", percent=50, size=small_font)
                    continue
                percents[y, x] = score.value
                style.score_text(axes, x, y, score, large_font)
        cells = style.score_heatmap(axes, percents)
        labels = [names.label(agent, 30, 2 if size <= 10 else 1) for agent in rows]
        axes.set_yticks(range(len(labels)), labels)
        labels = [names.label(agent, 30, 2 if size <= 6 else 1) for agent in columns]
        axes.set_xticks(range(len(labels)), labels, rotation=35, ha="right", rotation_mode="anchor")
        axes.set(title=names.panel_title(rule_set, len(rule_sets), 55), xlabel="Opponent")
        if not style.is_narrow():
            figure.colorbar(cells, ax=axes, label="Score (%)", aspect=8 if gauntlet else 25)
    return CaptionedFigure(
        figure,
        "The score of each row's agent against each column's, in per cent, highest rated first. "
        "A draw counts half. Bold scores have a 95% interval that excludes 50%. A cell is grey if "
        f"its agents did not meet, or met in fewer than {style.MIN_GAMES_PER_CELL} games."
        + style.omission_note(size + gauntlet, len(run.agents), "agents", "pairings"),
    )


def grades(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    tables = [{row["agent"]: row for row in run.rows("grades", game)} for game in rule_sets]
    graded = dict.fromkeys(agent for table in tables for agent in table)
    all_agents = [agent for agent in dict.fromkeys([*run.agents, *graded]) if agent in graded]
    agents = evenly_spaced(all_agents, MAX_ROWS // len(tables))
    labels = [names.label(agent) for agent in agents]
    height = style.height_of_rows(labels) * max(1, len(tables) / 2)
    figure, panels = style.panels(2, 2, height, 0.7, share_y=True)
    measures = [
        ("best_share", 100, "Moves that are best (%)"),
        ("loss_per_move", 1, "Value lost a move"),
    ]
    for axes, (column, scale, title) in zip(panels, measures, strict=True):
        for i, table in enumerate(tables):
            shift = style.series_offset(i, len(tables))
            for y, agent in enumerate(agents):
                if agent in table:
                    estimate = interval(table[agent], column, scale)
                    style.error_bars(axes, [y + shift], [estimate], horizontal=True, series=i)
        style.label_rows(axes, labels)
        axes.grid(axis="x")
        axes.set_xlabel(title)
    style.reference_line(panels[0], x=100)
    style.reference_line(panels[1], x=0)
    style.series_legend(figure, [names.rule_set(game, 48) for game in rule_sets])
    graded_games, games = run.summary["graded_games"], run.summary["games"]
    coverage = f"The first {graded_games or 0:,} of the run's {games:,} games"
    if graded_games is None:
        coverage = "An unknown part of the run's games"
    if graded_games == games:
        coverage = f"All {games:,} games"
    ungraded = run.summary.get("ungraded_moves")
    left_out = f"; {ungraded:,} were beyond it" if ungraded else ""
    figure.suptitle(coverage, size=9)
    return CaptionedFigure(
        figure,
        f"{coverage}, marked against perfect play by `pitlab grade`, with 95% intervals. Only "
        f"moves that an agent chose, within the solver's reach, count{left_out}. Value is the "
        "final margin, or the result in a game without margins."
        + style.omission_note(len(agents), len(all_agents), "agents", "grades"),
    )
