"""Which figures there are, and which of them a run has data for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import fairness, learning, ranking, rounds, scaling, sprt, strength, style, tuning
from .names import Names
from .run import RunRows


@dataclass(frozen=True)
class Kind:
    title: str
    draw: Callable[[RunRows, Sequence[str], Names], style.Picture]
    has_data: Callable[[RunRows, str], bool]
    rule_sets_per_sheet: int = 1

    def rule_sets(self, run: RunRows) -> list[str]:
        return [game for game in run.rule_sets if run.summary["games"] and self.has_data(run, game)]


def _has(
    table: str, only: Callable[[RunRows, str], bool] | None = None
) -> Callable[[RunRows, str], bool]:
    return lambda run, game: (only is None or only(run, game)) and bool(run.rows(table, game))


def _is(experiment: str) -> Callable[[RunRows, str], bool]:
    return lambda run, _game: run.experiment == experiment


def _is_adaptive(run: RunRows, _game: str) -> bool:
    """A grid's trials only go round its points."""
    return run.experiment == "tune" and run.config["method"] != "grid"


def _has_best(run: RunRows, _game: str) -> bool:
    return bool(run.summary.get("best"))


# By file name, in the order of the page.
KINDS = {
    "sprt": Kind("The sequential test", sprt.path, _is("sprt")),
    "response": Kind("Tuning responses", tuning.responses, _has_best),
    "trials": Kind("Values tried", tuning.trials, _is_adaptive),
    "learning": Kind("The learning curve", learning.curve, _has("learning")),
    "scaling": Kind("Strength by budget", scaling.curves, _has("scaling")),
    "openings": Kind("Openings", ranking.openings, _has("opening_scores", _is("analysis"))),
    "fairness": Kind(
        "Which rules are fairest",
        ranking.rule_sets_by_fairness,
        _has("fairness", lambda run, _game: len(run.rule_sets) > 1),
        ranking.MOST_RULE_SETS,
    ),
    "ratings": Kind("Ratings", strength.ratings, _has("ratings"), 3),
    "cross_table": Kind("Cross table", strength.cross_table, _has("ratings", _is("tournament"))),
    "advantage": Kind(
        "Advantage against skill", fairness.advantage, _has("advantage", _is("analysis")), 4
    ),
    "grades": Kind("Moves against perfect play", strength.grades, _has("grades"), 4),
    "margins": Kind("Margins", rounds.margins, _has("margins"), 3),
    "holes_by_round": Kind("Holes by round", rounds.holes_by_round, rounds.has_later_rounds, 4),
    "opening_board": Kind("Choko's opening board", fairness.opening_board, fairness.has_board),
}
