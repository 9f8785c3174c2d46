"""The list of all types of figure, each with the condition under which a run gets it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import (
    across,
    board,
    fairness,
    learning,
    ranking,
    rounds,
    scaling,
    sprt,
    strength,
    style,
    tuning,
)
from .names import Names
from .run import RunRows

# Says whether a figure can be drawn for a run and one of its rule sets.
Condition = Callable[[RunRows, str], bool]


@dataclass(frozen=True)
class FigureType:
    title: str
    draw: Callable[[RunRows, Sequence[str], Names], style.CaptionedFigure]
    has_data: Condition
    rule_sets_per_figure: int = 1

    def rule_sets(self, run: RunRows) -> list[str]:
        """The run's rule sets that have data for this figure."""
        return [game for game in run.rule_sets if run.summary["games"] and self.has_data(run, game)]


def _has_rows(table: str, experiment: str | None = None) -> Condition:
    """Requires rows in `table` and, if `experiment` is given, a run of that kind."""
    return lambda run, game: experiment in (None, run.experiment) and bool(run.rows(table, game))


def _once(has_data: Callable[[RunRows], bool]) -> Condition:
    """For a figure of the whole run, which goes with the first rule set."""
    return lambda run, game: game == run.rule_sets[0] and has_data(run)


def _ranks_parameters(run: RunRows) -> bool:
    return sum(row["active"] == "true" for row in run.read_rows("parameters")) > 1


def _has_graded_moves(run: RunRows, game: str) -> bool:
    return any(row["moves"] != "0" for row in run.rows("grades", game))


def _has_pooled_scores(run: RunRows, game: str) -> bool:
    return run.experiment == "analysis" and bool(fairness.pooled_rows(run, game))


def _is_adaptive_tune(run: RunRows) -> bool:
    """A grid search only cycles through its points, so its trials are not worth drawing."""
    return run.experiment == "tune" and run.config["method"] != "grid"


# The keys are the figures' file names. report.html shows the figures in this order.
FIGURE_TYPES = {
    "sprt": FigureType(
        "The sequential test", sprt.llr_curve, _once(lambda run: run.experiment == "sprt")
    ),
    "across_games": FigureType(
        "Across games", across.scores, _once(lambda run: "across_games" in run.tables)
    ),
    "importance": FigureType("What matters most", tuning.importances, _once(_ranks_parameters)),
    "response": FigureType(
        "Tuning responses", tuning.responses, _once(lambda run: "parameters" in run.tables)
    ),
    "trials": FigureType("Values tried", tuning.trials, _once(_is_adaptive_tune)),
    "learning": FigureType("The learning curve", learning.curve, _has_rows("learning")),
    "scaling": FigureType("Strength by budget", scaling.curves, _has_rows("scaling")),
    "balance": FigureType(
        "Where the game becomes fair",
        across.fair_values,
        _once(lambda run: "balance" in run.tables),
    ),
    "openings": FigureType("Openings", ranking.openings, _has_rows("opening_scores", "analysis")),
    "fairness": FigureType(
        "Which rules are fairest",
        ranking.rule_sets_by_fairness,
        lambda run, game: len(run.rule_sets) > 1 and bool(run.rows("fairness", game)),
        rule_sets_per_figure=ranking.MAX_RULE_SETS,
    ),
    "ratings": FigureType(
        "Ratings",
        strength.ratings,
        lambda run, game: run.experiment != "analysis" and bool(run.rows("ratings", game)),
        rule_sets_per_figure=3,
    ),
    "cross_table": FigureType(
        "Cross table", strength.cross_table, _has_rows("ratings", "tournament")
    ),
    "advantage": FigureType(
        "The first player's score against skill",
        fairness.advantage,
        _has_pooled_scores,
        rule_sets_per_figure=4,
    ),
    "grades": FigureType(
        "Moves against perfect play", strength.grades, _has_graded_moves, rule_sets_per_figure=4
    ),
    "margins": FigureType("Margins", rounds.margins, _has_rows("margins"), rule_sets_per_figure=3),
    "holes_by_round": FigureType(
        "Holes by round", rounds.holes_by_round, rounds.has_later_rounds, rule_sets_per_figure=4
    ),
    "opening_board": FigureType("The opening board", board.opening_board, board.has_board),
}
