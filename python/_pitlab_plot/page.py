"""Builds report.html, a self-contained page with no scripts and no external resources."""

import base64
import json
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from _pitlab_run import findings_by_topic, table_html

from .run import RunRows
from .saving import SavedFigure

MAX_EXPANDED_RULE_SETS = 4  # The findings of further rule sets start collapsed.

_CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 54rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin-bottom: 0; line-height: 1.2 }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }
h3, .topic { font-size: 1rem; font-weight: bold; margin: 1.2rem 0 .3rem }
ul { margin: .3rem 0 }
a { color: #0072b2 }
summary { cursor: pointer }
.warning { background: #fff4e0; border-left: 6px solid #d55e00; padding: .6rem 1rem }
.note, figcaption { color: #555; font-size: .9rem }
figure { margin: 1rem 0 2.5rem; break-inside: avoid }
img { width: 100% }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; white-space: nowrap; border-bottom: 1px solid #ddd }
td[style*="left"] { white-space: normal; min-width: 8rem }
caption { color: #555; text-align: left }
.answer { margin: .3rem 0 .6rem }
pre { background: #f5f5f5; padding: 1rem; white-space: pre-wrap; font-size: .85rem }
"""


def _tag(name: str, text: str, attributes: str = "") -> str:
    opening = f"{name} {attributes}" if attributes else name
    return f"<{opening}>{escape(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "\n".join(_tag("li", item) for item in items) + "</ul>"


def _collapsed(title: str, html: str, css_class: str = "note") -> str:
    summary = _tag("summary", title, f'class="{css_class}"')
    return f"<details>{summary}{html}</details>"


def _topic(run: RunRows, topic: str, findings: Sequence[dict[str, Any]]) -> str:
    """Findings marked as details start collapsed, or they would push the figures out of sight."""
    leading = [finding["text"] for finding in findings if not finding.get("detail")]
    details = [finding["text"] for finding in findings if finding.get("detail")]
    table = table_html(run.summary, topic)
    return "".join(
        [
            _tag("p", leading[0], 'class="answer"') if leading else "",
            f'<div class="scroll">{table}</div>' if table else "",
            _list(leading[1:]) if leading[1:] else "",
            _collapsed("More", _list(details)) if details else "",
        ]
    )


def _findings(run: RunRows) -> Iterable[str]:
    """The first topic has the answer, so even the warnings come after it."""
    topics = findings_by_topic(run.summary)
    collapsed = {run.title(game) for game in run.rule_sets[MAX_EXPANDED_RULE_SETS:]}
    if "Which rules are fairest" in topics:
        collapsed = set(map(run.title, run.rule_sets))
    sections = [
        _collapsed(topic, _topic(run, topic, findings), "topic")
        if topic in collapsed
        else _tag("h3", topic) + _topic(run, topic, findings)
        for topic, findings in topics.items()
    ]
    yield "<h2>Findings</h2>"
    yield sections[0] if sections else "<p>There are no findings yet.</p>"
    for warning in run.summary["warnings"]:
        yield f'<p class="warning"><strong>Warning:</strong> {escape(warning)}</p>'
    yield from sections[1:]
    yield '<p class="note">The CSV files have every number, and tables.tex has LaTeX.</p>'


def _figures(figures: Sequence[SavedFigure]) -> Iterable[str]:
    yield '<h2 id="figures">Figures</h2>'
    if not figures:
        yield "<p>There is nothing to draw yet.</p>"
    for count, figure in enumerate(figures, 1):
        # Inline SVGs would clash over their ids and styles, so each is embedded as an image.
        source = "data:image/svg+xml;base64," + base64.b64encode(figure.svg).decode()
        yield (
            f'<figure id="{figure.name}"><img alt="{escape(figure.title)}" src="{source}">'
            f"<figcaption>{_tag('strong', f'Figure {count}. {figure.title}.')} "
            f"{escape(figure.caption)} (figures/{figure.name}.svg, .pdf, .png)"
            f"{_list(figure.footnotes) if figure.footnotes else ''}</figcaption></figure>"
        )


def _prerequisites(run: RunRows) -> Iterable[str]:
    """Sentences on what the agents need, besides the config, for the run to be repeated."""
    config = run.config
    agents = [config.get("agent", {}), *config.get("agents", []), *config.get("opponents", [])]

    def option_values(option: str, agent_type: str) -> str:
        values = (str(a.get(option, "none")) for a in agents if a.get("type") == agent_type)
        return ", ".join(_tag("code", value) for value in dict.fromkeys(values) if value != "none")

    if classes := option_values("class", "python"):
        yield f" Use the Python package's command, with the module of {classes} beside the config."
    if evaluators := option_values("evaluator", "mcts"):
        yield (
            f" The program must supply the evaluators {evaluators}, as "
            "<code>pitlab.run(…, evaluators=…)</code> does in Python."
        )
    if (run.folder / "networks").is_dir():
        yield " Copy the run's folder <code>networks</code> to beside the config."


def _reproduction(run: RunRows) -> Iterable[str]:
    yield '<h2 id="reproduce">To reproduce</h2>'
    summary = run.summary
    if joint := run.config.get("joint"):
        yield "<p>This report joins the runs below. Each has its config in its summary.json.</p>"
        yield _list(joint["runs"])
        return
    instructions = "run <code>pitlab run config.json</code>."
    if added := summary.get("added_games", []) + summary.get("added_agents", []):
        instructions = (
            "run it with the program that added what does not come with pitlab: "
            f"{escape(', '.join(added))}."
        )
    if added and not summary["added_games"]:
        classes = ", ".join(f'"{name}": …' for name in added)
        call = _tag("code", f'pitlab.run("config.json", agents={{{classes}}})')
        instructions += f" If the agents are Python classes, call {call} with them."
    instructions += "".join(_prerequisites(run))
    yield (
        f"<p>Save this config as <code>config.json</code> and {instructions} "
        "Agents with a time budget play differently each time.</p>"
    )
    yield _tag("pre", json.dumps(run.config, indent=2, ensure_ascii=False), 'id="config"')
    yield _tag("p", f"Played by pitlab {summary['version']}, signature {summary['signature']}.")


def page(run: RunRows, figures: Sequence[SavedFigure]) -> str:
    games = dict.fromkeys(run.titles[game].partition(":")[0] for game in run.rule_sets)
    title = f"{run.summary.get('title', run.experiment.capitalize())}: {', '.join(games)}"
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"{_tag('title', title)}<style>{_STYLE}</style></head><body>",
            _tag("h1", title),
            f'<p class="note">{run.summary["games"]:,} games, played {escape(run.conditions)}. '
            "Brackets hold 95% intervals. "
            'Go to the <a href="#figures">figures</a> or the '
            '<a href="#reproduce">config</a>.</p>',
            *_findings(run),
            *_figures(figures),
            *_reproduction(run),
            "</body></html>\n",
        ]
    )
