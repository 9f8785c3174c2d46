"""The figure of Elo against budget. A family is one agent played at several budgets."""

from collections.abc import Sequence

from . import style
from .names import Names
from .run import RunRows, evenly_spaced, group_by, interval, number
from .style import CaptionedFigure


def curves(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    all_rows = [row for game in rule_sets for row in run.rows("scaling", game)]
    families = group_by(all_rows, lambda row: (row["game"], row["family"]))
    shown = evenly_spaced(list(families), len(style.COLOURS))
    budgets = dict.fromkeys(families[key][0]["budget"] for key in shown)
    figure, panels = style.panels(2, 2, 2.7, share_y=True)
    titles = {"amount": f"Budget ({' or '.join(budgets)})", "ms_per_move": "Time a move (ms)"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.set_xscale("log")
        for i, key in enumerate(shown):
            rows = [row for row in families[key] if number(row, column) > 0]
            if rows:
                xs = [number(row, column) for row in rows]
                elos = [interval(row, "elo") for row in rows]
                line = "-" if rows[0]["bounded"] == "true" else ":"
                style.error_bars(axes, xs, elos, series=i, linestyle=line)
        style.plain_log_ticks(axes.xaxis, *axes.get_xlim())
        axes.grid()
        axes.set_xlabel(title)
    panels[0].set_ylabel("Elo")
    if len(rule_sets) == 1:
        style.rule_set_title(figure, names, rule_sets[0])

    def label(game: str, family: str) -> str:
        rules = f"{names.rule_set(game, 40, 1)}\n" if len(rule_sets) > 1 else ""
        budget = f" ({families[game, family][0]['budget']})" if len(budgets) > 1 else ""
        return rules + names.label(family, 34) + budget

    style.series_legend(figure, [label(*key) for key in shown])
    caption = (
        "Each family's ratings with 95% intervals, against its budget and against the time that "
        f"it used. Zero is {run.rating_zero}. Neighbours share most of their error, so they differ "
        "more surely than the bars suggest: see rating_differences.csv."
    )
    if any(families[key][0]["bounded"] != "true" for key in shown):
        caption += " Along a dotted line only sweeps link some agents, so its slope is a guess."
    caption += style.omission_note(len(shown), len(families), "families", "scaling")
    return CaptionedFigure(figure, caption)
