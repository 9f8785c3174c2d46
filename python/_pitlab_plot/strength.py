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
        axes.set(title=names.label(rule_set, 66 // min(len(tables), 3), 4), xlabel="Elo")
    limits = [limit for axes in panels for limit in axes.get_xlim()]
    for axes in panels:
        axes.set_xlim(min(limits), max(limits))
    zeros = {"sprt": "the baseline", "tune": "the untuned agent"}
    zero = zeros.get(run.experiment) or run.config.get("anchor", "the mean rating")
    return Picture(
        figure,
        f"Elo ratings with 95% intervals, from one fit to all the games of a rule set. Zero is "
        f"{zero}." + style.part_shown(len(agents), len(everyone), "agents", "ratings"),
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
        axes.set(title=names.label(rule_set, 55), xlabel="Opponent")
        figure.colorbar(cells, ax=axes, label="Score (%)", aspect=8 if gauntlet else 25)
    return Picture(
        figure,
        "The score of each row's agent against each column's, in per cent, highest rated first. "
        "A draw counts half. Bold scores have a 95% interval that excludes 50%; grey cells had "
        "no games." + style.part_shown(size + gauntlet, len(run.agents), "agents", "pairings"),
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
    style.series_legend(figure, [names.label(game, 48) for game in rule_sets])
    return Picture(
        figure,
        "Moves marked against perfect play by the last `pitlab grade`, with 95% intervals. Only "
        "moves that an agent chose, within the solver's reach, count. Value is the final margin, "
        "or in Choko the result."
        + style.part_shown(len(agents), len(everyone), "agents", "grades"),
    )
