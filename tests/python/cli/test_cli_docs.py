"""Runs the pitlab commands and the configs that the README and the manual show."""

import json
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from cli_harness import PATIENCE, PITLAB, ROOT
from cli_scaling import smallest, without_comments

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def commands(page):
    lines = [
        shlex.split(line, comments=True) for b in blocks(page, "sh") for line in b.splitlines()
    ]
    return [words[1:] for words in lines if words and words[0] in ("pitlab", "build/pitlab")]


@pytest.fixture
def project(lab):
    for folder in ("configs", "examples"):
        shutil.copytree(ROOT / folder, lab.folder / folder)
    return lab


def run_or_interrupt(lab, arguments):
    """For work that takes long: it must be accepted, and then finish or stop cleanly."""
    process = lab.spawn([PITLAB, *arguments], stdout=subprocess.DEVNULL)
    try:
        assert process.wait(1.5) == 0
    except subprocess.TimeoutExpired:
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) in (0, 130)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_of_a_page_run_in_order(project, page):
    for arguments in commands(page):
        if arguments[0] in ("run", "check"):
            config = without_comments((project.folder / arguments[1]).read_text())
            small = smallest(project, config, arguments[1])
            if small["experiment"] == "tournament":
                small["games_per_pairing"] = 20
            project.write(small, arguments[1])
        if arguments[0] in ("solve", "bench"):
            run_or_interrupt(project, arguments)
        else:
            project.call(*arguments)


@pytest.mark.parametrize(
    "text", [text for page in PAGES for text in blocks(page, "json")], ids=lambda _: "config"
)
def test_a_config_of_the_manual_runs(project, text):
    small = smallest(project, without_comments(text), "config.json")
    assert project.json("run", project.write(small))["complete"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", (ROOT / page).read_text())
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


def test_the_published_schema_is_current(lab):
    assert json.loads((ROOT / "docs/pitlab.schema.json").read_text()) == json.loads(
        lab.call("schema").stdout
    )
