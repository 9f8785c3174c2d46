"""The figure of a sequential probability ratio test: its log-likelihood ratio, game by game."""

from collections.abc import Sequence

from . import style
from .names import Names
from .run import RunRows, number
from .style import CaptionedFigure

MAX_POINTS = 4000


def llr_curve(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    rows = [row for _, row in run.subsample("sprt", MAX_POINTS)]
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
    axes.plot(games, ratios, color=style.BLACK, marker="o", markevery=[-1])
    axes.margins(x=0.03, y=0.12)
    axes.set_xlim(left=0)
    style.integer_ticks(axes.xaxis, round(1.1 * figure.get_figwidth()))
    candidate, baseline = (names.label(agent, 36, 1) for agent in run.agents)
    rules = names.rule_set(rule_sets[0], 80, 1) if len(run.rule_sets) == 1 else "several rule sets"
    gap = "\n" if len(candidate + baseline) > 10 * figure.get_figwidth() else " "
    style.set_title(figure, f"{candidate} against{gap}{baseline}\n{rules}")
    axes.set(xlabel="Games", ylabel="Log-likelihood ratio")
    return CaptionedFigure(
        figure,
        "The evidence for H1 over H0 as the games came in. The test stops at either dashed bound. "
        f"The verdict after {run.summary['games']:,} games is {run.summary['verdict']}.",
    )
