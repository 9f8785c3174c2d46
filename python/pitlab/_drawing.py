"""Draws states and solutions for a notebook."""

import math
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from pitlab._core import State

if TYPE_CHECKING:
    from pitlab._search import Solution, Value

_UNIT = 40  # The distance between neighbouring places, in pixels.
_INK = "#2a2118"
# By the diagram's style: the colours of the board, of an empty place, and of each player's pieces.
_COLOURS = {
    "holes": ("#dcae74", "#6f4522", "#faf1dc", "#25303b"),
    "dropped_discs": ("#1e56b3", "#fffdf8", "#e23b30", "#f6cd2f"),
    "flipped_discs": ("#12502d", "#23814c", "#16191c", "#fbfaf5"),
    "chequered": ("#3b2411", "#ecd6ae", "#faf1dc", "#25303b"),
    "hexagons": ("#fffdf8", "#f0e0bd", "#d63a2f", "#1e62c4"),
}


class _Place(NamedTuple):
    """A Diagram::Place of core/diagram.hpp."""

    name: str
    x: float
    y: float
    pieces: int
    owner: int
    is_store: bool
    width: float
    height: float


def _text(text: object, y: float, size: float, colour: str) -> str:
    return (
        f'<text y="{y + size / 3:g}" font-size="{size}" fill="{colour}">{escape(str(text))}</text>'
    )


def _cell(place: _Place, style: str) -> str:
    colour = _COLOURS[style][1]
    if style == "hexagons":
        radius = _UNIT / math.sqrt(3)
        angles = (corner * math.pi / 3 for corner in range(6))
        points = " ".join(f"{radius * math.sin(a):.1f},{radius * math.cos(a):.1f}" for a in angles)
        return f'<polygon points="{points}" fill="{colour}" stroke="#6b5f50"/>'
    is_round = style in ("holes", "dropped_discs")
    width, height = (_UNIT * size - (5 if is_round else 1) for size in (place.width, place.height))
    return (
        f'<rect x="{-width / 2:g}" y="{-height / 2:g}" width="{width:g}" height="{height:g}" '
        f'rx="{18 * is_round}" fill="{colour}"/>'
    )


def _contents(place: _Place, style: str, pieces_have_owners: bool) -> Iterator[str]:
    light = style in ("holes", "flipped_discs")
    name_colour = "#f3e3c6" if light else "#6b5f50"
    if place.is_store:
        yield _text(place.name, -14, 8, name_colour)
        yield _text(place.pieces, 6, 16, "#fff")
    elif not pieces_have_owners:
        yield _text(place.name, -11, 8, name_colour)
        yield _text(place.pieces, 4, 16, "#fff")
    elif place.pieces:
        yield f'<circle r="14" fill="{_COLOURS[style][1 + place.owner]}" stroke="{_INK}"/>'
    elif style != "dropped_discs":
        yield _text(place.name, 0, 10, name_colour)
    elif place.y == 0:
        yield _text(round(place.x) + 1, 0, 12, name_colour)


def _status(state: State, ending: str) -> str:
    if state.is_over:
        return f"{f'Player {state.winner} wins' if state.winner else 'It is a draw'}. {ending}"
    return "Chance decides" if state.to_move == "lot" else f"Player {state.to_move} to move"


def state_svg(state: State) -> str | None:
    """None for a game without a diagram, which a notebook then shows as text."""
    diagram = state._diagram()
    if diagram["places"] is None:
        return None
    places = [_Place(*place) for place in diagram["places"]]
    style, owned = diagram["style"], diagram["pieces_have_owners"]
    left = _UNIT * min(place.x - place.width / 2 for place in places) - 6
    top = _UNIT * min(place.y - place.height / 2 for place in places) - 6
    width = _UNIT * max(place.x + place.width / 2 for place in places) + 6 - left
    height = _UNIT * max(place.y + place.height / 2 for place in places) + 6 - top
    status = _status(state, diagram["ending"])
    whole_width = max(width, 30 + 7 * len(status))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{whole_width:g}" '
        f'height="{height + 26:g}" font-family="sans-serif" text-anchor="middle">',
        f"<title>{escape(state.position)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<rect width="{width:g}" height="{height:g}" rx="10" fill="{_COLOURS[style][0]}"/>',
    ]
    for place in places:
        parts += [
            f'<g transform="translate({_UNIT * place.x - left:g} {_UNIT * place.y - top:g})">',
            _cell(place, style),
            *_contents(place, style, owned),
            "</g>",
        ]
    player = state.winner if state.is_over else state.to_move
    parts.append(f'<g transform="translate(22 {height + 14:g})" text-anchor="start">')
    if owned and isinstance(player, int) and player:
        parts.append(
            f'<circle cx="-12" r="6" fill="{_COLOURS[style][1 + player]}" stroke="{_INK}"/>'
        )
    return "".join([*parts, _text(status, 0, 13, _INK), "</g></svg>"])


def _result(value: "Value") -> str:
    if value.winner is None:
        return "unknown"
    if value.winner == 0:
        return "a draw"
    return f"player {value.winner} wins" + (f" by {abs(value.margin):g}" if value.margin else "")


def solution_html(solution: "Solution") -> str:
    state = solution.state
    board = state_svg(state) or f"<pre>{escape(str(state))}</pre>"
    verdict = f"With perfect play: {_result(solution)}."
    line = f" A best line is {' '.join(solution.line)}." if solution.line else ""
    rows = "".join(
        f"<tr><td>{escape(move)}</td><td>{_result(value)}</td></tr>"
        for move, value in solution.moves.items()
    )
    return (
        f"<div>{board}<p><strong>{verdict}</strong>{escape(line)} {escape(solution.note)}</p>"
        f"<table><tr><th>move</th><th>result</th></tr>{rows}</table></div>"
    )
