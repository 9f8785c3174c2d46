"""A heatmap of the first player's score, by the square of the first move.

Any game gets this figure if its first moves are named as in chess notation. The summary's
`boards` says if a1 is at the top, and if the cells are hexagons.
"""

import math
import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes

from . import style
from .names import Names
from .run import Interval, Row, RunRows, evenly_spaced, interval
from .style import CaptionedFigure


def _squares(row: Row) -> dict[str, tuple[int, int]]:
    """The file and rank, from 0, of a move of first_moves.csv and of its symmetric images.

    A move that is not named as a square, such as a pass, is left out.
    """
    moves = [move for move in row["same_as"].split() if re.fullmatch("[a-z][1-9][0-9]?", move)]
    return {move: (ascii_lowercase.index(move[0]), int(move[1:]) - 1) for move in moves}


def _has_enough_games(row: Row) -> bool:
    return int(row["games"]) >= style.MIN_GAMES_PER_CELL


def has_board(run: RunRows, rule_set: str) -> bool:
    return any(_squares(r) and _has_enough_games(r) for r in run.rows("first_moves", rule_set))


def _board_size(rows: Sequence[Row]) -> tuple[int, int]:
    """Infers the numbers of files and ranks, although the edge squares may never have been played.

    If the symmetric images of every move share a centre, that is the centre of the board.
    Otherwise the board ends at the farthest square that was played.
    """

    def length(axis: int) -> int:
        orbits = [[xy[axis] for xy in _squares(row).values()] for row in rows if _squares(row)]
        doubled_centres = {min(orbit) + max(orbit) for orbit in orbits}
        return 1 + (doubled_centres.pop() if len(doubled_centres) == 1 else max(map(max, orbits)))

    return min(length(0), len(ascii_lowercase)), length(1)


def _width(files: int, ranks: int, board: Mapping[str, object]) -> int:
    """In cells. Each row of hexagons begins half a cell to the right of the one above."""
    return files + ranks // 2 if board.get("style") == "hexagons" else files


def _draw_board(
    axes: Axes, rows: Sequence[Row], files: int, ranks: int, board: Mapping[str, object]
) -> None:
    hexagons = board.get("style") == "hexagons"
    rank_of_row = range(ranks) if board.get("a1_at_top") else range(ranks - 1, -1, -1)
    percents = np.full((ranks, files), math.nan)
    font_scale = min(
        1, 13 / max(_width(files, ranks, board), ranks)
    )  # Larger boards have smaller cells.
    large, small = 8 * font_scale, 5.5 * font_scale
    for row in rows:
        score = interval(row, "score", 100)
        if row["player"] == "2":  # After a forced move, the table has the second player's score.
            score = Interval(100 - score.value, 100 - score.high, 100 - score.low)
        for move, (file, rank) in _squares(row).items():
            y = rank_of_row.index(rank)
            x = file + y / 2 if hexagons else file
            if not _has_enough_games(row):
                count = f"n={row['games']}" if move == row["move"] else ""
                style.cell_text(axes, x, y, count, percent=50, size=small)
                continue
            percents[y, file] = score.value
            if move == row["move"]:
                style.score_text(axes, x, y - 0.24, score, large)
                detail = f"{score.low:.0f}\N{EN DASH}{score.high:.0f}\nn={row['games']}"
                style.cell_text(axes, x, y + 0.19, detail, score.value, size=small)
            else:
                style.score_text(axes, x, y, score, large)
    axes.set_xticks(range(files), ascii_lowercase[:files])
    if board.get("a1_at_top"):
        axes.xaxis.tick_top()
    if hexagons:
        style.score_hexagons(axes, percents)
        axes.set_yticks([])
        for y, rank in enumerate(rank_of_row):
            axes.text(y / 2 - 0.7, y, str(rank + 1), ha="right", va="center", size=8)
    else:
        style.score_heatmap(axes, percents)
        axes.set_yticks(range(ranks), [str(rank + 1) for rank in rank_of_row])
    axes.set_aspect(math.sqrt(3) / 2 if hexagons else "equal")


def opening_board(run: RunRows, rule_sets: Sequence[str], names: Names) -> CaptionedFigure:
    tables = {game: run.by_pairing("first_moves", game) for game in rule_sets}
    sizes = {game: _board_size(run.rows("first_moves", game)) for game in rule_sets}
    layouts = {game: run.summary.get("boards", {}).get(run.games[game], {}) for game in rule_sets}
    longest_side = max(map(max, sizes.values()))
    widest = max(longest_side, *(_width(*sizes[game], layouts[game]) for game in rule_sets))
    columns = min(3, max(1, 15 // widest))  # About 15 cells fit across the figure.
    boards = [(g, pairing) for g in tables for pairing in evenly_spaced([*tables[g]], 2 * columns)]
    height = max(2.9 if len(boards) in (1, 2, 4) else 2.5, min(0.5 * longest_side, 6.5))
    if widest > longest_side > 7:  # A large rhombus is as high as the width allows.
        height *= 0.85
    figure, panels = style.panels(len(boards), columns, height, 0.9)
    for axes, (rule_set, pairing) in zip(panels, boards, strict=True):
        _draw_board(axes, tables[rule_set][pairing], *sizes[rule_set], layouts[rule_set])
        title = names.pairing(pairing, 28)
        axes.set_title(title if len(tables) == 1 else f"{names.rule_set(rule_set, 28)}\n{title}")
    if len(tables) == 1:
        style.rule_set_title(figure, names, rule_sets[0])
    cells, label = panels[0].collections[0], "First player's score (%)"
    figure.colorbar(cells, ax=panels, label=label, location="bottom", shrink=0.5, aspect=35)
    caption = (
        "The first player's score, in per cent, by the square of the first move. Squares that are "
        "equal by symmetry share their games; one of them gives the 95% interval and the number "
        "of games. Bold scores have an interval that excludes 50%. Grey squares had fewer than "
        f"{style.MIN_GAMES_PER_CELL} games, too few to show. "
    )
    caption += "The agents chose the move." if run.from_true_start else "The opening set the move."
    if run.experiment != "analysis":
        caption += " Both seatings count, so unequal agents pull every score towards 50%."
    pairings = sum(map(len, tables.values()))
    caption += style.omission_note(len(boards), pairings, "pairings", "first_moves")
    return CaptionedFigure(figure, caption)
