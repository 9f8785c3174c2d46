"""How strong the agents are."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from . import style
from .names import Names
from .run import RunRows, interval, spread
from .style import Picture

MOST_ROWS = 40
MOST_IN_CROSS_TABLE = 20


def _height_of_rows(labels: Sequence[str]) -> float:
    return len(labels) * (0.33 if any("\n" in label for label in labels) else 0.24)


def ratings(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    tables = [{row["agent"]: row for row in run.rows("ratings", game)} for game in rule_sets]
    everyone = list(dict.fromkeys(agent for table in tables for agent in table))
    agents = everyone[:MOST_ROWS]
    labels = [names.label(agent) for agent in agents]
    figure, panels = style.panels(len(tables), 3, _height_of_rows(labels) + 0.5, share_y=True)
    for axes, rule_set, table in zip(panels, rule_sets, tables, strict=True):
        places = [i for i, agent in enumerate(agents) if agent in table]
        if places:
            elos = [interval(table[agents[i]], "elo") for i in places]
            style.dots(axes, places, elos, horizontal=True)
        style.reference_line(axes, x=0)
        style.name_rows(axes, labels)
        axes.grid()
        axes.xaxis.set_major_locator(MaxNLocator(max(3, 8 // len(tables)), steps=[1, 2, 5, 10]))
        axes.set(title=names.rules(rule_set, 66 // min(len(tables), 3), 4), xlabel="Elo")
    limits = [limit for axes in panels for limit in axes.get_xlim()]
    for axes in panels:
        axes.set_xlim(min(limits), max(limits))
    rows = [row for table in tables for row in table.values()]
    caption = (
        "Elo ratings with 95% intervals, from one fit to all the games of a rule set. Zero is "
        f"{run.rating_zero}."
    )
    if any(row["group"] != "1" for row in rows):
        caption += " Some agents are linked by no games, and their ratings cannot be compared."
    if any(r["bounded"] != "true" for g in rule_sets for r in run.rows("rating_differences", g)):
        caption += " Only sweeps link some agents, so the size of their gap comes from the prior."
    if run.experiment == "tune":
        caption += (
            " The fit allows for the first move, so its gap differs from the gain in the findings."
        )
    return Picture(
        figure, caption + style.part_shown(len(agents), len(everyone), "agents", "ratings")
    )


def cross_table(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    gauntlet = run.config.get("format") == "gauntlet"
    size = min(len(run.agents), MOST_IN_CROSS_TABLE)
    height = 2.0 if gauntlet else 2.2 + 0.22 * size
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
                if int(row["games"]) < style.FEWEST_COLOURED_GAMES:
                    style.cell_text(axes, x, y, f"n={row['games']}", 50, size=5.5 - (size > 12))
                    continue
                percents[y, x] = score.value
                style.score_text(axes, x, y, score, 8 if size <= 12 else 5.5)
        cells = style.score_map(axes, percents)
        axes.set_yticks(range(len(rows)), [names.label(a, 30, 1 + (size <= 10)) for a in rows])
        axes.set_xticks(
            range(len(columns)),
            [names.label(agent, 30, 1 + (size <= 6)) for agent in columns],
            rotation=35,
            ha="right",
            rotation_mode="anchor",
        )
        axes.set(title=names.rules(rule_set, 55), xlabel="Opponent")
        figure.colorbar(cells, ax=axes, label="Score (%)", aspect=8 if gauntlet else 25)
    return Picture(
        figure,
        "The score of each row's agent against each column's, in per cent, highest rated first. "
        "A draw counts half. Bold scores have a 95% interval that excludes 50%. Grey cells had "
        f"fewer than {style.FEWEST_COLOURED_GAMES} games, too few to show."
        + style.part_shown(size + gauntlet, len(run.agents), "agents", "pairings"),
    )


def grades(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    tables = [{row["agent"]: row for row in run.rows("grades", game)} for game in rule_sets]
    graded = dict.fromkeys(agent for table in tables for agent in table)
    everyone = [agent for agent in dict.fromkeys([*run.agents, *graded]) if agent in graded]
    agents = spread(everyone, MOST_ROWS // len(tables))
    labels = [names.label(agent) for agent in agents]
    figure, panels = style.panels(
        2, 2, _height_of_rows(labels) * max(1, len(tables) / 2), 0.7, True
    )
    measures = [
        ("best_share", 100, "Moves that are best (%)"),
        ("loss_per_move", 1, "Value lost a move"),
    ]
    for axes, (column, scale, title) in zip(panels, measures, strict=True):
        for i, table in enumerate(tables):
            shift = 0.7 * ((i + 0.5) / len(tables) - 0.5)
            for place, agent in enumerate(agents):
                if agent in table:
                    style.dots(
                        axes,
                        [place + shift],
                        [interval(table[agent], column, scale)],
                        horizontal=True,
                        colour=style.COLOURS[i],
                        marker=style.MARKERS[i],
                    )
        style.name_rows(axes, labels)
        axes.grid(axis="x")
        axes.set_xlabel(title)
    style.reference_line(panels[0], x=100)
    style.reference_line(panels[1], x=0)
    style.series_legend(figure, [names.rules(game, 48) for game in rule_sets])
    graded_games, games = run.summary["graded_games"], run.summary["games"]
    coverage = f"The first {graded_games or 0:,} of the run's {games:,} games"
    if graded_games is None:
        coverage = "An unknown part of the run's games"
    if graded_games == games:
        coverage = f"All {games:,} games"
    figure.suptitle(coverage, size=9)
    return Picture(
        figure,
        f"{coverage}, marked against perfect play by `pitlab grade`, with 95% intervals. Only "
        "moves that an agent chose, within the solver's reach, count. Value is the final margin, "
        "or in Choko the result."
        + style.part_shown(len(agents), len(everyone), "agents", "grades"),
    )
