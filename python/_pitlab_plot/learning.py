"""The learning curve of a training run: each checkpoint's strength against processor time."""

from collections.abc import Sequence

from . import style
from .names import Names
from .run import RunRows, evenly_spaced, group_by, interval, number
from .style import CaptionedFigure


def curve(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    by_opponent = group_by(run.rows("learning", rule_sets[0]), lambda row: row["opponent"])
    shown = evenly_spaced(list(by_opponent), len(style.COLOURS))
    checkpoints = by_opponent[shown[0]]
    seconds = [number(row, "cpu_s") for row in checkpoints]
    positions = int(checkpoints[-1]["positions"])  # How many solved positions test a checkpoint.
    figure, panels = style.panels(2 if positions else 1, 2, 2.6)
    for i, opponent in enumerate(shown):
        scores = [interval(row, "score", 100) for row in by_opponent[opponent]]
        style.error_bars(panels[0], seconds, scores, series=i, linestyle="-")
    style.reference_line(panels[0], y=50)
    panels[0].set(ylabel="Score (%)", ylim=(-2, 102))
    if positions:
        mistakes = [interval(row, "mistake_rate", 100) for row in checkpoints]
        style.error_bars(panels[1], seconds, mistakes, colour=style.BLACK, linestyle="-")
        panels[1].set(ylabel="Moves that lose exact value (%)", ylim=(0, None))
    for axes in panels:
        axes.set(xscale="log", xlabel="Processor time of training (s)")
        style.plain_log_ticks(axes.xaxis, *axes.get_xlim())
        axes.grid()
    style.rule_set_title(figure, names, rule_sets[0])
    style.series_legend(figure, ["against " + names.label(opponent, 40) for opponent in shown])
    caption = (
        "Each checkpoint's score against fixed opponents, with 95% intervals. All checkpoints play "
        "the same openings."
    )
    if positions:
        caption += (
            f" Mistakes are counted on {positions:,} fixed positions, in each of which some move "
            "loses value."
        )
    caption += style.omission_note(len(shown), len(by_opponent), "opponents", "learning")
    return CaptionedFigure(figure, caption)
