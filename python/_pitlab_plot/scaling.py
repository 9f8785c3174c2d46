"""The figure of Elo against budget. A family is one agent played at several budgets."""

from collections.abc import Sequence

from . import style
from .names import Names
from .run import RunRows, evenly_spaced, group_by, number, rating
from .strength import scale_in_words
from .style import CaptionedFigure


def curves(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    all_rows = [row for game in rule_sets for row in run.rows("scaling", game)]
    families = group_by(all_rows, lambda row: (row["game"], row["family"]))
    shown = evenly_spaced(list(families), len(style.COLOURS))
    budgets = dict.fromkeys(families[key][0]["budget"] for key in shown)
    figure, panels = style.panels(2, 2, 2.7, share_y=True)
    titles = {"amount": f"Budget ({' or '.join(budgets)})", "ms_per_move": "Time a move (ms)"}
    rated = {
        (row["game"], row["agent"]): row for game in rule_sets for row in run.rows("ratings", game)
    }
    members = [rated[row["game"], row["agent"]] for key in shown for row in families[key]]
    limits = style.rating_range([rating(row) for row in members])
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.set_xscale("log")
        for i, key in enumerate(shown):
            rows = [row for row in families[key] if number(row, column) > 0]
            if rows:
                xs = [number(row, column) for row in rows]
                elos = [rating(rated[row["game"], row["agent"]]) for row in rows]
                style.rating_bars(axes, xs, elos, limits, series=i, linestyle="-")
                axes.update_datalim([(x, 0) for x in xs])
        axes.autoscale(axis="x")
        style.plain_log_ticks(axes.xaxis, *axes.get_xlim())
        axes.grid()
        axes.set_xlabel(title)
        if axes is panels[0] or style.is_narrow():
            axes.set_ylabel("Elo")
    if len(rule_sets) == 1:
        style.rule_set_title(figure, names, rule_sets[0])

    def label(game: str, family: str) -> str:
        rules = f"{names.rule_set(game, 40, 1)}\n" if len(rule_sets) > 1 else ""
        budget = f" ({families[game, family][0]['budget']})" if len(budgets) > 1 else ""
        return rules + names.label(family, 34) + budget

    style.series_legend(figure, [label(*key) for key in shown])
    caption = (
        "Each family's ratings with 95% intervals, against its budget and against the time that "
        f"it used. {scale_in_words(run, list(rated.values()), names)} Neighbours share most of "
        "their error, so they differ more surely than the bars suggest: see rating_differences.csv."
    )
    caption += style.omission_note(len(shown), len(families), "families", "scaling")
    return CaptionedFigure(figure, caption)
