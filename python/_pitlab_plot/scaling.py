"""How strength grows with budget."""

from collections import defaultdict
from collections.abc import Sequence

from . import style
from .names import Names
from .run import Row, RunRows, interval, number, spread
from .style import Picture


def curves(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    families: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for game in rule_sets:
        for row in run.rows("scaling", game):
            families[game, row["family"]].append(row)
    shown = spread(list(families), len(style.COLOURS))
    budgets = dict.fromkeys(families[key][0]["budget"] for key in shown)
    figure, panels = style.panels(2, 2, 2.7, share_y=True)
    titles = {"amount": f"Budget ({' or '.join(budgets)})", "ms_per_move": "Time a move (ms)"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.set_xscale("log")
        for i, key in enumerate(shown):
            rows = [row for row in families[key] if number(row, column) > 0]
            if rows:
                style.dots(
                    axes,
                    [number(row, column) for row in rows],
                    [interval(row, "elo") for row in rows],
                    colour=style.COLOURS[i],
                    marker=style.MARKERS[i],
                    linestyle="-" if rows[0]["bounded"] == "true" else ":",
                )
        style.plain_log_ticks(axes.xaxis, *axes.get_xlim())
        axes.grid()
        axes.set_xlabel(title)
    panels[0].set_ylabel("Elo")
    if len(rule_sets) == 1:
        figure.suptitle(names.rules(rule_sets[0], 80), size=9, weight="bold")

    def label(game: str, family: str) -> str:
        rules = f"{names.rules(game, 40, 1)}\n" * (len(rule_sets) > 1)
        budget = f" ({families[game, family][0]['budget']})" * (len(budgets) > 1)
        return rules + names.label(family, 34) + budget

    style.series_legend(figure, [label(*key) for key in shown])
    swept = any(families[key][0]["bounded"] != "true" for key in shown)
    return Picture(
        figure,
        f"Each family's ratings with 95% intervals, against its budget and against the time that "
        f"it used. Zero is {run.rating_zero}. Neighbours share most of their error, so they differ "
        "more surely than the bars suggest: see rating_differences.csv."
        + " Along a dotted line only sweeps link some agents, so its slope is a guess." * swept
        + style.part_shown(len(shown), len(families), "families", "scaling"),
    )
