"""Writes the generated pages of docs/reference from the program's own declarations.

Usage: python3 scripts/reference.py build/pitlab [FOLDER]
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Option = dict[str, Any]
NOTICE = "<!-- scripts/reference.py writes this page. -->"
OPTION_HEADINGS = ("Default", "Takes", "Meaning")


def output(*arguments: str) -> str:
    return subprocess.check_output([sys.argv[1], *arguments], text=True)


def listing(*name: str) -> Any:
    return json.loads(output("list", *name, "--json"))


def sentence(text: str) -> str:
    """A name such as `c_scale` or `auto` keeps its case at the start of a sentence."""
    is_name = re.match(r"(\w+_\w+|[a-z]),", text)
    return (text if is_name else text[:1].upper() + text[1:]).rstrip(".") + "." if text else ""


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in lines
    )


def option_row(option: Option) -> list[str]:
    default = option["default"]
    if isinstance(default, float):
        default = f"{default:.6g}"
    shown = "" if default is None else f"`{str(default).lower()}`"
    takes = re.sub(r"\b1(0{6,})\b", lambda zeros: f"1e{len(zeros[1])}", option["range"])
    needs = f" It needs {option['needs']}." if option["needs"] else ""
    return [f"`{option['name']}`", shown, takes, sentence(option["help"]) + needs]


def option_table(options: Iterable[Option], heading: str = "Option") -> str:
    return table((heading, *OPTION_HEADINGS), map(option_row, options))


def shared_options(entries: Sequence[Any]) -> list[Option]:
    return [o for o in entries[0]["options"] if all(o in entry["options"] for entry in entries)]


def own_options(entry: Any, shared: Sequence[Option], heading: str = "Option") -> list[str]:
    own = [option for option in entry["options"] if option not in shared]
    return [f"## {entry['name']}", entry["summary"], *([option_table(own, heading)] if own else [])]


def configs_page() -> list[str]:
    kinds = [listing(kind["name"]) for kind in listing()["experiments"]]
    shared = shared_options(kinds)
    return [
        "# Config keys",
        "A config is a JSON object, and its key `experiment` names one of the kinds below. "
        "`pitlab list KIND` prints the same keys, and [Writing a config](../experiments.md) "
        "explains them. A name such as `clock.time_ms` is the key `time_ms` in the object `clock`.",
        "## Every kind",
        option_table(shared, "Key"),
        *(part for kind in kinds for part in own_options(kind, shared, "Key")),
    ]


def games_page() -> list[str]:
    games = [listing(game["name"]) for game in listing()["games"]]
    shared = shared_options(games)
    return [
        "# Game options",
        "Write a game as `name:option=value,option=value`. `pitlab list GAME` prints the same "
        "options, and [Rules](../rules.md) explains them.",
        "## Every game",
        option_table(shared),
        *(part for game in games for part in own_options(game, shared)),
    ]


def agents_page() -> list[str]:
    parts = [
        "# Agent options",
        "Write an agent as `name:option=value,option=value`. `pitlab list AGENT --game GAME` "
        "prints the same options, and [Choosing an agent](../agents.md) explains them. An option "
        "is refused if what it needs is missing.",
    ]
    weights: dict[str, list[Option]] = {}
    for agent in (listing(entry["name"]) for entry in listing()["agents"]):
        for option in agent["options"]:
            if option["name"].startswith("weight_") and agent["name"] == "alphabeta":
                for game in option["games"]:
                    weights.setdefault(game, []).append(option)
            elif option["games"]:
                option["help"] += f". This is for {', '.join(option['games'])}"
        parts += own_options(
            agent, [o for o in agent["options"] if o["name"].startswith("weight_")]
        )
    rows = (
        [game, f"`{o['name']}`", f"`{o['default']:g}`", sentence(o["help"].partition(": ")[2])]
        for game in sorted(weights)
        for o in weights[game]
    )
    return [
        *parts,
        "## Evaluation weights",
        "Both searches take these weights, from -100 to 100. "
        "A feature is player 1's count less player 2's.",
        table(("Game", "Option", "Default", "Feature"), rows),
    ]


def entries(help_text: str, section: str) -> list[tuple[str, str]]:
    """Each name in a section of a --help text, with its description."""
    found = re.search(rf"^{section}:\n((?:  .*\n)+)", help_text, re.M)
    lines = re.sub(r"\n {30}", "  ", found[1] if found else "").splitlines()
    return [(line[2:].split("  ")[0], line[2:].rpartition("  ")[2]) for line in lines]


def commands_page() -> list[str]:
    parts = [
        "# Commands",
        "`pitlab COMMAND --help` prints the same arguments. Results go to standard output, and "
        "progress goes to standard error. The exit status is 0 when a command is done, 1 if its "
        "work failed, 2 for bad input, and 130 if it was interrupted.",
    ]
    for command, summary in entries(output("--help"), "Subcommands"):
        text = output(command, "--help")
        rows = [
            (f"`{name.split()[0]}`", sentence(meaning))
            for name, meaning in entries(text, "Positionals") + entries(text, "Options")
            if "--help" not in name
        ]
        example = text.partition("Example:")[2].strip()
        parts += [f"## {command}", f"{summary}, as in `{example}`."]
        parts += [table(("Argument", "Meaning"), rows)] if rows else []
    return parts


def main() -> None:
    folder = Path(
        sys.argv[2] if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs/reference"
    )
    pages = {
        "commands": commands_page,
        "configs": configs_page,
        "games": games_page,
        "agents": agents_page,
    }
    for name, page in pages.items():
        (folder / f"{name}.md").write_text("\n\n".join([NOTICE, *page()]) + "\n", encoding="utf-8")
    (folder.parent / "pitlab.schema.json").write_text(output("schema"), encoding="utf-8")


if __name__ == "__main__":
    main()
