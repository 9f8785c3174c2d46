"""Runs the pitlab commands and the configs that the README and the manual show."""

import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from cli_harness import PATIENCE, PITLAB, ROOT
from cli_scaling import smallest, without_comments

PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
ENDS = ("_low", "_high")
# Some columns of these tables are named after the config's games or parameters.
NAMED_BY_THE_CONFIG = ("across_games", "grid", "per_game", "trials")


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


def undocumented_columns(folder):
    """The columns of the tables under `folder` that the reference does not list for their file."""
    rows = (ROOT / "docs/reference/tables.md").read_text().splitlines()
    missing = []
    for path in folder.glob("runs/*/*.csv"):
        (row,) = (row for row in rows if re.match(rf"\| [^|]*`{path.name}`", row))
        known = {"game", "agent", "opponent", "budget", *re.findall(r"`([\w.]+)`", row)}
        known |= {name + end for name in re.findall(r"`([\w.]+)`±", row) for end in ENDS}
        header = path.read_text().partition("\n")[0].split(",")
        if path.stem not in NAMED_BY_THE_CONFIG:
            missing += [f"{path.name}: {column}" for column in header if column not in known]
    return missing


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
    assert undocumented_columns(project.folder) == []


@pytest.mark.parametrize(
    "text", [text for page in PAGES for text in blocks(page, "json")], ids=lambda _: "config"
)
def test_a_config_of_the_manual_runs(project, text):
    small = smallest(project, without_comments(text), "config.json")
    assert project.json("run", project.write(small))["complete"]
    assert undocumented_columns(project.folder) == []


def anchors(path):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    def exists(link):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!http)([^)]+)", (ROOT / page).read_text())
    assert [link for link in links if not exists(link)] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if f"]({page})" not in readme] == []


def test_the_generated_reference_and_schema_are_current(tmp_path):
    (tmp_path / "reference").mkdir()
    script = ROOT / "scripts/reference.py"
    subprocess.run([sys.executable, script, PITLAB, tmp_path / "reference"], check=True)
    written = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")]
    assert len(written) == 5
    for name in written:
        assert (tmp_path / name).read_text() == (ROOT / "docs" / name).read_text(), name
