"""A training's learning curve."""

from collections import defaultdict
from collections.abc import Sequence

from . import style
from .names import Names
from .run import Row, RunRows, interval, number, spread
from .style import Picture


def curve(run: RunRows, rule_sets: Sequence[str], names: Names) -> Picture:
    by_opponent: dict[str, list[Row]] = defaultdict(list)
    for row in run.rows("learning", rule_sets[0]):
        by_opponent[row["opponent"]].append(row)
    shown = spread(list(by_opponent), len(style.COLOURS))
    checkpoints = by_opponent[shown[0]]
    seconds = [number(row, "cpu_s") for row in checkpoints]
    positions = int(checkpoints[-1]["positions"])
    figure, panels = style.panels(2 if positions else 1, 2, 2.6)
    for i, opponent in enumerate(shown):
        scores = [interval(row, "score", 100) for row in by_opponent[opponent]]
        style.dots(
            panels[0],
            seconds,
            scores,
            colour=style.COLOURS[i],
            marker=style.MARKERS[i],
            linestyle="-",
        )
    style.reference_line(panels[0], y=50)
    panels[0].set(ylabel="Score (%)", ylim=(-2, 102))
    if positions:
        mistakes = [interval(row, "mistake_rate", 100) for row in checkpoints]
        style.dots(panels[1], seconds, mistakes, colour=style.INK, linestyle="-")
        panels[1].set(ylabel="Moves that lose exact value (%)", ylim=(0, None))
    for axes in panels:
        axes.set(xscale="log", xlabel="Processor time of training (s)")
        style.plain_log_ticks(axes.xaxis, *axes.get_xlim())
        axes.grid()
    figure.suptitle(names.rules(rule_sets[0], 80), size=9, weight="bold")
    style.series_legend(figure, ["against " + names.label(opponent, 40) for opponent in shown])
    return Picture(
        figure,
        "Each checkpoint's score against fixed opponents, with 95% intervals. All checkpoints play "
        "the same openings."
        + f" Mistakes are counted on {positions:,} fixed positions, in each of which some move "
        "loses value."
        * bool(positions)
        + style.part_shown(len(shown), len(by_opponent), "opponents", "learning"),
    )
