"""The figures of a tuning run: Elo against each parameter, and the values that were tried."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from . import style
from .names import Names
from .run import Row, RunRows, interval, number
from .style import CaptionedFigure

MAX_PARAMETERS = 18
MAX_TRIALS = 1500
_NO_LIMIT = 2400  # A bound of this much Elo stands for none.
_RECOMMENDATION_LINE: dict[str, Any] = {
    "color": style.VERMILION,
    "linestyle": "--",
    "linewidth": 1.1,
}


def _shown_parameters(run: RunRows) -> tuple[dict[str, dict[str, Any]], str]:
    """The parameters to draw, and the caption's note about any that are left out."""
    parameters = run.config["parameters"]
    # parameters.csv has the most important first, and those that are switched off last.
    names = [row["parameter"] for row in run.read_rows("parameters")] or list(parameters)
    shown = {name: parameters[name] for name in names[:MAX_PARAMETERS]}
    return shown, style.omission_note(len(shown), len(parameters), "parameters", "trials")


def _recommendations(run: RunRows) -> dict[str, Row]:
    """Each parameter's row of parameters.csv. There are none until the last trial is played."""
    return {row["parameter"]: row for row in run.read_rows("parameters")}


def _faded_band(axes: Axes, rows: Sequence[Row], tried: Sequence[float]) -> None:
    """Draws a response curve and its band, paler where few trials support the fitted model."""
    x = [number(row, "value") for row in rows]
    elo = [interval(row, "elo") for row in rows]
    slices = range(len(rows) - 1)  # Slice i lies between x[i] and x[i + 1].
    lowest, highest = min(tried), max(tried)
    support = [
        (number(rows[i], "support") + number(rows[i + 1], "support")) / 2
        if lowest <= x[i + 1] and x[i] <= highest
        else 0
        for i in slices
    ]
    opacities = [0.2 + 0.8 * min(1, 2 * share) for share in support]
    lows = [(at, estimate.low) for at, estimate in zip(x, elo, strict=True)]
    highs = [(at, estimate.high) for at, estimate in zip(x, elo, strict=True)]
    band = [(lows[i], lows[i + 1], highs[i + 1], highs[i]) for i in slices]
    # Opaque tints with edges of their own colour leave no seams between the slices.
    tints = [1 - 0.3 * s * (1 - np.array(to_rgba(style.BLUE))) for s in opacities]
    axes.add_collection(PolyCollection(band, color=tints, linewidths=0.4, zorder=0.4))
    line = [[(x[i], elo[i].value), (x[i + 1], elo[i + 1].value)] for i in slices]
    axes.add_collection(LineCollection(line, colors=[to_rgba(style.BLUE, s) for s in opacities]))
    axes.autoscale_view()


def responses(run: RunRows, _rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    parameters, omission = _shown_parameters(run)
    recommendations = _recommendations(run)
    response_rows = list(run.read_rows("response"))
    tried = run.subsample("trials", MAX_TRIALS)
    measured = run.config["method"] == "grid"
    figure, panels = style.panels(len(parameters), 3, 2.0, share_y=True)
    for axes, (name, parameter) in zip(panels, parameters.items(), strict=True):
        rows = [row for row in response_rows if row["parameter"] == name]
        values = [row["value"] for row in rows]
        elos = [interval(row, "elo") for row in rows]
        best = recommendations[name]["best"]
        if not rows:
            axes.text(0.5, 0.5, "switched off", ha="center", transform=axes.transAxes)
            axes.set(xticks=[], xlabel=names.label(name, 30))
            continue
        if "values" in parameter:
            for x, (row, elo) in enumerate(zip(rows, elos, strict=True)):
                colour = style.BLUE if number(row, "support") >= 0.25 else "#99c7e0"
                style.error_bars(axes, [x], [elo], colour=colour)
            labels = [names.label(value, 16) for value in values]
            rotation = 90 if len("".join(labels)) > 24 else 0
            axes.set_xticks(range(len(rows)), labels, rotation=rotation)
            axes.set_xlim(-0.6, len(rows) - 0.4)
            axes.axvline(values.index(best), zorder=1, **_RECOMMENDATION_LINE)
        else:
            if parameter["scale"] == "log":
                axes.set_xscale("log")
                style.plain_log_ticks(axes.xaxis, parameter["min"], parameter["max"])
            elif parameter["integer"]:
                axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            if measured:
                style.error_bars(axes, [float(value) for value in values], elos, linestyle="-")
            else:
                _faded_band(axes, rows, [number(trial, name) for _, trial in tried])
            axes.axvline(float(best), zorder=1, **_RECOMMENDATION_LINE)
        style.reference_line(axes)
        effect = "" if recommendations[name]["matters"] == "true" else "\n(no effect detected)"
        axes.set_title(f"recommended: {names.label(best, 20, 1)}{effect}")
        axes.set_xlabel(names.label(name, 26))
    opponent = "the opponents" if run.config.get("opponents") else "the untuned agent"
    axis_label, zero = f"Elo against {opponent}", ""
    if any(row["opponent"] == "rival" for _, row in tried):
        axis_label = "Relative Elo"
        zero = "Zero is the mean strength of the settings in the second half of the trials. "
    figure.supylabel(axis_label)
    source = (
        "Points are measured, with 95% intervals."
        if measured
        else "Curves and 95% bands come from a model fitted to the trials, and fade where "
        "the trials give it little support. The recommendation stays near the settings that "
        "were tried most, which is safer than a curve's noisy peak, and may miss it."
    )
    return CaptionedFigure(
        figure,
        "Strength against each parameter, with the others at their recommended values (dashed). "
        f"{zero}{source} The best of many trials looks better than it is: the validation games "
        f"give the real gain.{omission}",
    )


def importances(run: RunRows, _rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    rows = [row for row in run.read_rows("parameters") if row["active"] == "true"]
    shown = rows[: 2 * MAX_PARAMETERS]
    labels = [names.label(f"{names.called(r['parameter'])}={r['best']}", 44, 1) for r in shown]
    figure, (axes,) = style.panels(1, 1, style.height_of_rows(labels) + 0.3)
    elos = [interval(row, "importance") for row in shown]
    style.error_bars(axes, range(len(shown)), elos, horizontal=True)
    style.label_rows(axes, labels)
    style.reference_line(axes, x=0)
    axes.grid()
    right = 1.1 * max(elo.high if elo.high < _NO_LIMIT else elo.value for elo in elos)
    axes.set_xlim(-0.02 * right, right)
    axes.set_xlabel("Elo from worst to best value")
    return CaptionedFigure(
        figure,
        "The parameters that are active in the recommended agent, with their values. Each is "
        "varied over its whole range in the fitted model, with the others fixed. A 95% interval "
        "that leaves the figure has no upper limit, since the worst value may lose every game."
        + style.omission_note(len(shown), len(rows), "parameters", "parameters"),
    )


def trials(run: RunRows, _rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    parameters, omission = _shown_parameters(run)
    recommendations = _recommendations(run)
    kept = run.subsample("trials", MAX_TRIALS)
    figure, panels = style.panels(len(parameters), 3, 1.9)
    for axes, (name, parameter) in zip(panels, parameters.items(), strict=True):
        values = [row[name] for _, row in kept]
        best = [recommendations[name]["best"]] if recommendations else []
        best = [value for value in best if value]  # One that is switched off has none.
        if "values" in parameter:
            choices = sorted({*values, *best}, key=lambda value: (len(value), value))
            ys = [float(choices.index(value)) for value in values + best]
            style.label_rows(axes, [names.label(choice, 14) for choice in choices])
        else:
            ys = [float(value) for value in values + best]
            if parameter["scale"] == "log":
                axes.set_yscale("log")
                style.plain_log_ticks(axes.yaxis, parameter["min"], parameter["max"])
        numbers = [index + 1 for index, _ in kept]
        marker = "|" if "values" in parameter else "."
        axes.plot(numbers, ys[: len(kept)], marker, ms=4, alpha=0.4, color=style.BLUE)
        if best:
            axes.axhline(ys[-1], **_RECOMMENDATION_LINE)
        style.integer_ticks(axes.xaxis, 3)
        axes.set(title=names.label(name, 26), xlabel="Trial")
    caption = "The values tried, in order. A trial is a pair of games."
    if recommendations:
        caption += " The dashed line is the recommendation."
    caption += style.omission_note(len(kept), kept[-1][0] + 1, "trials", "trials")
    return CaptionedFigure(figure, caption + omission)
