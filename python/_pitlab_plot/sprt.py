"""The path of a sequential test."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from . import style
from .names import Names
from .run import RunRows, number
from .style import Picture

MOST_POINTS = 4000


def path(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    rows = [row for _, row in run.thinned("sprt", MOST_POINTS)]
    games = [0, *(number(row, "games") for row in rows)]
    ratios = [0, *(number(row, "llr") for row in rows)]
    figure, (axes,) = style.panels(1, 1, 2.8)
    unit = "normalized Elo" if run.config["elo_model"] == "normalized" else "Elo"
    for bound, hypothesis, colour, side in (
        (run.summary["llr_upper"], 1, style.BLUE, "bottom"),
        (run.summary["llr_lower"], 0, style.VERMILION, "top"),
    ):
        axes.axhline(bound, color=colour, linestyle="--")
        axes.annotate(
            f"Accept H{hypothesis}: a lead of {run.config[f'elo{hypothesis}']:g} {unit}",
            (0, bound),
            (6, 3 if hypothesis else -4),
            textcoords="offset points",
            va=side,
            color=colour,
        )
    style.reference_line(axes)
    axes.plot(games, ratios, color=style.INK, marker="o", markevery=[-1])
    axes.margins(x=0.03, y=0.12)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    candidate, baseline = (names.label(agent, 42, 1) for agent in run.agents)
    axes.set(
        title=f"{candidate} against {baseline}\n{names.rules(rule_sets[0], 90, 1)}",
        xlabel="Games",
        ylabel="Log-likelihood ratio",
    )
    return Picture(
        figure,
        "The evidence for H1 over H0 as the games came in. The test stops at either dashed bound. "
        f"The verdict after {run.summary['games']:,} games is {run.summary['verdict']}.",
    )
