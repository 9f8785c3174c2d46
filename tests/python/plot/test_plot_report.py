"""The files of `pitlab plot`, and its page."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import _pitlab_plot
from _pitlab_plot.catalogue import FIGURE_TYPES

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # Lost glyphs, collapsed layouts.
FOUR_CROSS_TABLES = "cross_table cross_table_2 cross_table_3 cross_table_4"


def figure_names(folder):
    return {path.stem for path in folder.glob("figures/*")}


def page_of(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def awkward(played, pitlab_program):
    folder = played("names")
    done = pitlab_program("plot", folder)
    assert (done.stdout, "Warning" in done.stderr) == (f"{folder}/report.html\n", False)
    return folder


@pytest.mark.parametrize(
    ("name", "games", "figures"),
    [
        ("gauntlet", None, "across_games ratings cross_table cross_table_2 margins"),
        ("gauntlet", 2, "across_games ratings cross_table margins"),
        ("budgets", None, "across_games ratings ratings_2 margins " + FOUR_CROSS_TABLES),
        ("sprt", None, "sprt ratings margins"),
        ("model", None, "importance response trials ratings margins"),
        ("model", 10, "trials"),
        ("train", None, "learning ratings margins"),
        ("grid", None, "importance response ratings margins"),
        ("spsa", None, "response trials ratings margins"),
        ("match", None, "fairness advantage margins holes_by_round"),
        ("match", 2, "advantage margins fairness"),
        ("choko", None, "advantage opening_board"),
        ("ladder", None, "scaling ratings cross_table margins"),
        ("rules", None, "balance openings openings_2 fairness advantage margins"),
        *((name, 0, "") for name in ("gauntlet", "sprt", "model", "match")),
    ],
)
def test_each_run_gets_its_figures_from_the_small_tables(played, capfd, name, games, figures):
    folder = played(name, games)
    for large in ("run.sqlite", "games.csv", "rounds.csv"):
        (folder / large).unlink()
    _pitlab_plot.write_report(folder, folder, _pitlab_plot.Look())
    assert capfd.readouterr().out == ""
    assert figure_names(folder) == set(figures.split())
    for figure in figures.split():
        stem = folder / "figures" / figure
        assert ElementTree.parse(stem.with_suffix(".svg")).getroot().tag.endswith("svg")
        assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")

    page = page_of(folder)
    summary = json.loads((folder / "summary.json").read_text())
    opening, rest = page.split('<h2 id="figures">')
    for sentence in summary["warnings"] + [finding["text"] for finding in summary["findings"]]:
        assert html.escape(sentence) in opening
    assert ("Warning:</strong> the run is not finished" in opening) == (games is not None)
    assert rest.count("<img") == len(figures.split())
    assert f"pitlab {summary['version']}" in rest.split("</pre>")[-1]


def test_grades_are_drawn_while_their_table_exists(played, pitlab_program):
    folder = played("match", 2)
    pitlab_program("grade", folder)
    pitlab_program("plot", folder)
    assert "grades" in figure_names(folder)
    margins = {path: path.read_bytes() for path in folder.glob("figures/margins.*")}
    (folder / "grades.csv").unlink()
    (folder / "figures/mine.svg").touch()
    with (folder / "report.html").open() as reader:
        pitlab_program("plot", folder)
        assert 'id="grades"' in reader.read()  # Replaced, not rewritten under its reader.
    assert figure_names(folder) == {"advantage", "fairness", "margins", "mine"}
    assert len(margins) == 3
    assert all(path.read_bytes() == before for path, before in margins.items())


def test_a_crowd_gets_few_figures_and_the_page_says_so(played, monkeypatch):
    monkeypatch.setattr(_pitlab_plot, "FIGURE_TYPES", {"ratings": FIGURE_TYPES["ratings"]})
    monkeypatch.setattr(_pitlab_plot, "MAX_FIGURES_PER_TYPE", 1)
    folder = played("crowd")
    _pitlab_plot.write_report(folder, folder, _pitlab_plot.Look())
    assert figure_names(folder) == {"ratings"}
    assert "Only 40 of 42 agents" in page_of(folder)
    assert "Only the first 3 of 14 rule sets" in page_of(folder)


def test_names_stay_text(awkward):
    assert figure_names(awkward) == {"ratings", "cross_table", "margins", "holes_by_round"}
    assert [path.name for path in awkward.parent.iterdir()] == ["run"]
    words = set(ElementTree.parse(awkward / "figures/ratings.svg").getroot().itertext())
    assert {"_under $x^2$ \\frac{", "../../Жук & é"} <= words
    assert "<script" not in page_of(awkward)
    for agent in json.loads((awkward / "summary.json").read_bytes())["config"]["agents"]:
        assert f">{html.escape(agent['name'])}</td>" in page_of(awkward)


def test_the_pages_config_reproduces_the_run(awkward, pitlab_program, tmp_path):
    config = re.search(r'<pre id="config">(.*)</pre>', page_of(awkward), re.DOTALL)[1]
    (tmp_path / "config.json").write_text(html.unescape(config), encoding="utf-8")
    pitlab_program("run", tmp_path / "config.json", "--out", tmp_path / "again")
    assert (tmp_path / "again/games.csv").read_bytes() == (awkward / "games.csv").read_bytes()


# The page forbids scripts, so another page frames it and does the measuring.
PROBE = """<!DOCTYPE html><body><iframe src="report.html" width="400" onload="
  const page = this.contentDocument;
  document.body.textContent = JSON.stringify({
    title: page.title,
    drawn: [...page.images].map(image => image.naturalWidth > 0),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scripts: page.scripts.length,
    outside: page.querySelectorAll('link, [src]:not([src^=data])').length,
    headings: [...page.querySelectorAll('h2')].map(heading => heading.textContent),
  })"></iframe>"""


def test_the_page_stands_alone_in_chromium(awkward, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must have Chromium")
        pytest.skip("Chromium is not installed")
    shutil.copy(awkward / "report.html", tmp_path)
    (tmp_path / "probe.html").write_text(PROBE)
    done = subprocess.run(
        [
            browser,
            "--headless",
            "--no-sandbox",  # It cannot start as root otherwise.
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--allow-file-access-from-files",
            f"--user-data-dir={tmp_path / 'profile'}",
            "--dump-dom",
            (tmp_path / "probe.html").as_uri(),
        ],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    assert json.loads(re.search(r"<body>(.*)</body>", done.stdout, re.DOTALL)[1]) == {
        "title": "Tournament: jimafesosh",
        "drawn": [True] * 4,
        "overflow": 0,
        "scripts": 0,
        "outside": 0,
        "headings": ["Findings", "Figures", "To reproduce"],
    }
