"""Users' names as labels: they must fit a figure, be drawable, and stay distinct."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

BASE_FONT = "DejaVu Sans"  # It comes with matplotlib.


@cache
def _characters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, FT2Font(path).get_charmap()))
    except (OSError, RuntimeError):  # Matplotlib's list of fonts can be out of date.
        return frozenset()


def _wrapped(text: str, width: int) -> list[str]:
    """Breaks after spaces and the separators of `name:key=value,key=value`, if it can."""
    lines = [""]
    for word in re.split(r"(?<=[ :,])", text):
        for piece in textwrap.wrap(word, width, drop_whitespace=False):
            if len((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line for line in lines if line.strip()]


class Names:
    """A name that cannot be shown whole gets a number, which `key` explains."""

    def __init__(self, names: Iterable[str], titles: Mapping[str, str]) -> None:
        self._titles = titles
        self._numbers = {name: i for i, name in enumerate(dict.fromkeys(names), 1)}
        self._abridged: set[str] = set()
        self.fallback_fonts: list[str] = []
        self._missing = set("".join(self._numbers)) - _characters(
            font_manager.findfont(font_manager.FontProperties(family=[BASE_FONT]))
        )
        for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
            # Last Resort has every character, but only as a box.
            usable = font.style == "normal" and font.weight == 400 and "Resort" not in font.name
            if self._missing and usable and self._missing & _characters(font.fname):
                self._missing -= _characters(font.fname)
                self.fallback_fonts.append(font.name)

    def label(self, name: str, width: int = 30, lines: int = 2) -> str:
        text = "".join("?" if character in self._missing else character for character in name)
        parts = _wrapped(text, width)
        if text == name and len(parts) <= lines:
            return "\n".join(map(str.strip, parts))
        self._abridged.add(name)
        parts = _wrapped(
            f"[{self._numbers.setdefault(name, len(self._numbers) + 1)}] {text}", width
        )
        if len(parts) > lines:
            parts[lines - 1 :] = ["".join(parts[lines - 1 :])[: width - 1] + "…"]
        return "\n".join(map(str.strip, parts))

    def rules(self, rule_set: str, width: int = 30, lines: int = 2) -> str:
        return self.label(self._titles.get(rule_set, rule_set), width, lines)

    def pairing(self, pairing: tuple[str, str], width: int = 30) -> str:
        agent, opponent = pairing
        if agent == opponent:
            return self.label(agent, width)
        return f"{self.label(agent, width, 1)}\nv {self.label(opponent, width, 1)}"

    def key(self) -> list[str]:
        """The full names behind the numbers used so far."""
        names = sorted(self._abridged, key=self._numbers.__getitem__)
        return [f"[{self._numbers[name]}] {name}" for name in names]
