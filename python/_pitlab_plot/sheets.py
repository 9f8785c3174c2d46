"""Draws figures and writes them as files."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style

from . import style
from .catalogue import Kind
from .names import Names
from .run import RunRows

# Without dates, equal runs give equal files.
FORMATS: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


@dataclass
class Sheet:
    """A figure that has been written."""

    name: str
    title: str
    caption: str
    key: list[str]  # The names that the figure abridges.
    svg: bytes


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_sheet(
    run: RunRows,
    kind: Kind,
    rule_sets: Sequence[str],
    stem: Path,
    formats: Sequence[str] = tuple(FORMATS),
) -> Sheet:
    parameters = run.config.get("parameters", {})
    choices = [str(value) for spec in parameters.values() for value in spec.get("values", [])]
    names = Names([*run.agents, *map(run.title, run.rule_sets), *parameters, *choices], run.titles)
    fonts = {"font.family": ["sans-serif", *names.fallback_fonts]}
    # The user's own matplotlibrc could hand names to TeX.
    with matplotlib.style.context(["default", style.SETTINGS, fonts]):
        picture = kind.draw(run, rule_sets, names)
        contents = {}
        for extension in sorted(formats):
            content = io.BytesIO()
            picture.figure.savefig(content, format=extension, metadata=FORMATS[extension])
            picture.figure.set_layout_engine("none")  # It is slow, and once is enough.
            contents[extension] = content.getvalue()
    stem.parent.mkdir(parents=True, exist_ok=True)
    for extension, data in contents.items():
        replace_file(stem.with_name(f"{stem.name}.{extension}"), data)
    return Sheet(stem.name, kind.title, picture.caption, names.key(), contents.get("svg", b""))
