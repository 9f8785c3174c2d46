"""Turns the names of agents and rule sets into labels that fit, can be drawn and stay distinct."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

BASE_FONT = "DejaVu Sans"  # This font ships with matplotlib.


@cache
def _font_characters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, FT2Font(path).get_charmap()))
    except (OSError, RuntimeError):  # Matplotlib's list of fonts can be out of date.
        return frozenset()


def _wrapped(text: str, width: int) -> list[str]:
    """Breaks text into lines, preferably after a space, a colon, a comma or an underscore."""
    lines = [""]
    for word in re.split(r"(?<=[ :,_])", text):
        for piece in textwrap.wrap(word, width, drop_whitespace=False):
            if len((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line for line in lines if line.strip()]


class Names:
    """The labels of one figure. A name that cannot be shown in full gets a footnote, such as [3].

    `titles` maps a rule set to the name that the config gave it, and `renamed` maps any name to the
    one that the user wants drawn. `scale` is the figure's share of the full width. `heading` is the
    user's title for the figure.
    """

    def __init__(
        self,
        names: Iterable[str],
        titles: Mapping[str, str],
        renamed: Mapping[str, str] | None = None,
        scale: float = 1,
        heading: str | None = None,
    ) -> None:
        self._titles = titles
        self._renamed = {old: str(new) for old, new in (renamed or {}).items()}
        self._scale = scale
        self._has_heading = heading is not None
        self._numbers = {name: i for i, name in enumerate(dict.fromkeys(names), 1)}
        self._abbreviated: set[str] = set()
        self.fallback_fonts: list[str] = []
        base_font = font_manager.findfont(font_manager.FontProperties(family=[BASE_FONT]))
        texts = [*self._numbers, *self._renamed.values(), heading or ""]
        self._undrawable = set("".join(texts)) - _font_characters(base_font)
        for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
            # The font Last Resort has every character, but draws each as a placeholder box.
            usable = font.style == "normal" and font.weight == 400 and "Resort" not in font.name
            if self._undrawable and usable and self._undrawable & _font_characters(font.fname):
                self._undrawable -= _font_characters(font.fname)
                self.fallback_fonts.append(font.name)

    def label(self, name: str, width: int = 30, lines: int = 2) -> str:
        """The name in at most `lines` lines of `width` characters, if the figure has full width."""
        name = self.called(name)
        if self._scale < 1:
            width, lines = max(round(width * self._scale * 1.4), 8), lines + 1
        text = "".join("?" if character in self._undrawable else character for character in name)
        parts = _wrapped(text, width)
        if text == name and len(parts) <= lines:
            return "\n".join(map(str.strip, parts))
        self._abbreviated.add(name)
        number = self._numbers.setdefault(name, len(self._numbers) + 1)
        parts = _wrapped(f"[{number}] {text}", width)
        if len(parts) > lines:
            # The end is kept, since that is where the members of a family differ.
            rest, head = "".join(parts[lines - 1 :]), width // 3
            parts[lines - 1 :] = [f"{rest[:head]}…{rest[head + 1 - width :]}"]
        return "\n".join(map(str.strip, parts))

    def rule_set(self, rule_set: str, width: int = 30, lines: int = 2) -> str:
        name = rule_set if rule_set in self._renamed else self._titles.get(rule_set, rule_set)
        return self.label(name, width, lines)

    def panel_title(self, rule_set: str, count: int, width: int, lines: int = 2) -> str:
        """The title of one of `count` panels. The user's heading replaces that of a lone panel."""
        return "" if self._has_heading and count == 1 else self.rule_set(rule_set, width, lines)

    def called(self, name: str) -> str:
        return self._renamed.get(name, name)

    def pairing(self, pairing: tuple[str, str], width: int = 30) -> str:
        agent, opponent = pairing
        if agent == opponent:
            return self.label(agent, width)
        return f"{self.label(agent, width, 1)} and\n{self.label(opponent, width, 1)}"

    def footnotes(self) -> list[str]:
        """The full name of each label that has been abbreviated so far."""
        names = sorted(self._abbreviated, key=self._numbers.__getitem__)
        return [f"[{self._numbers[name]}] {name}" for name in names]
