"""What a reader sees: the terminal's summary, its sentences, and the LaTeX."""

import os
import shutil
import subprocess

import pytest
from cli_harness import ROUND, SANITIZED, analysis, slow_if, sprt, tournament, train, tune

NAMES = [
    "\N{GREEK SMALL LETTER ALPHA}-β",
    "ጂማ 围棋 é",
    "_$x^2$ \\frac{ 100% [a] #~<&",
    "W" * 300,
    "long name " * 20 + "B",
]
NAMED = [{"name": name, "type": "alphabeta", "depth": 1 + i % 2} for i, name in enumerate(NAMES)]
FAMILIES = [{**agent, "depth": [1, 2, 3]} for agent in NAMED]
CROWD = [{"name": f"agent {i}", "type": "random"} for i in range(60)]
GRID = {"type": "kalah", "holes": [2, 3, 4], "seeds": [1, 2, 3]}
CONFIGS = {
    "tournament": tournament(agents=[*NAMED, *CROWD[:10]], games_per_pairing=2),
    "crowd": tournament(game=[ROUND, "kalah"], agents=CROWD, format="gauntlet"),
    "ladder": tournament(agents=FAMILIES, format="ladder", games_per_pairing=4),
    "sprt": sprt(agents=NAMED[:2], max_games=40),
    "tune": tune(opponents=NAMED[3:]),
    "train": train(opponents=NAMED[3:]),
    "grid": analysis(game=GRID, agents=NAMED, games_per_pairing=20),
    "named rules": analysis(game={**GRID, "holes": 3, "name": NAMES[3]}),
    "first moves": analysis(game="choko:quiet_limit=2", openings={"first_moves": 2}),
}


def test_tex_is_there_in_ci():
    if os.environ.get("CI") != "true":
        pytest.skip("only CI must have TeX")
    assert shutil.which("pdflatex")


@pytest.mark.parametrize("name", [slow_if(name not in ("grid", "sprt"), name) for name in CONFIGS])
def test_the_summary_fits_a_screen_and_the_latex_a_page(lab, name):
    lines = lab.call("run", lab.write(CONFIGS[name]), "--out", "run").stdout.splitlines()
    assert len(lines) <= 22 and max(map(len, lines)) <= 80
    answer = lab.json("report", "run")["findings"][0]["text"]
    assert answer.startswith(lines[1].strip())
    if SANITIZED or not shutil.which("pdflatex"):
        return
    # Each file starts a page, or else one file's floats would crowd another's tables.
    inputs = "".join(
        f"\\input{{{path}}}\\clearpage\n" for path in (lab.folder / "run").glob("*.tex")
    )
    page = f"\\documentclass{{article}}\\begin{{document}}\n{inputs}\\end{{document}}"
    command = ["pdflatex", "-halt-on-error", lab.write(page, "paper.tex")]
    done = subprocess.run(command, cwd=lab.folder, input=b"", capture_output=True, check=False)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "Overfull" not in log and "too large" not in log, log


def test_standings_stay_bare_tabulars_with_titles_and_true_minus_signs(lab):
    run = lab.run(tournament())
    standings = run.text("standings.tex")
    assert "$-$" in standings and " -" not in standings and "{table}" not in standings
    assert "\\multicolumn{8}{l}{jimafesosh:max\\_rounds=1}" in standings
    assert "\\caption" in run.text("tables.tex")


def test_a_sweep_gives_no_finding_that_only_the_prior_supports(lab):
    run = lab.run(sprt(game="choko", agents=["alphabeta:depth=3", "random"]))
    assert run.row("ratings", agent="random")["wins"] == "0"
    assert "H1 accepted" in run.findings and "Only sweeps link" in run.findings
    assert "moving first" not in run.findings
    assert {row["bounded"] for row in run.table("rating_differences")} == {"false"}


def test_one_swept_agent_leaves_the_others_their_intervals(lab):
    close = ["alphabeta:depth=2", "alphabeta:depth=3", "alphabeta:depth=4"]
    alone = lab.run(tournament(game="choko", agents=close), "alone")
    run = lab.run(tournament(game="choko", agents=[*close, "random"]))
    swept = run.row("ratings", agent="random")
    assert (swept["bounded_below"], swept["bounded_above"]) == ("false", "true")
    assert f"{float(swept['elo_high']):+.0f} or less" in run.text("summary.md")
    for agent in close:
        rows = [one.row("ratings", agent=agent) for one in (run, alone)]
        assert rows[0]["bounded_below"] == rows[0]["bounded_above"] == "true"
        widths = [float(row["elo_high"]) - float(row["elo_low"]) for row in rows]
        assert widths[0] == pytest.approx(widths[1], rel=0.15)


@pytest.mark.parametrize(
    ("config", "answer"),
    [
        (sprt(), "alphabeta:depth=2 is stronger than random"),
        (sprt(agents=["random", "alphabeta:depth=2"]), "The lead of random over alphabeta"),
        (tune(), "After 400 games, the best agent found is mcts"),
        (train(), "The trained agent is"),
        (
            analysis(agents=["random", "mcts:iterations=50"]),
            "When the last agent, mcts:iterations=50,",
        ),
        (analysis(game=GRID, agents=["random", "mcts:iterations=9"]), "For mcts:iterations=9,"),
    ],
)
def test_a_report_opens_with_its_answer_and_gives_no_second_one(lab, config, answer):
    run = lab.run(config)
    assert run.findings.startswith(answer)
    assert "rated highest" not in run.findings


def test_two_figures_for_one_gap_come_with_the_reason(lab):
    agents = ["random", "alphabeta:depth=1", "alphabeta:depth=2", "mcts:iterations=20"]
    assert "while their own games say" in lab.run(tournament(agents=agents)).findings


def test_an_analysis_names_the_agent_whose_verdict_differs(lab):
    findings = lab.run(analysis(agents=["random", "mcts:iterations=50"])).findings
    assert "But with random, the first player has the advantage." in findings
    assert "in self-play of" in findings and " beat " not in findings


def test_one_game_repeated_is_described_and_not_called_fair(lab):
    agent = {"type": "mcts:preset=strong-1", "iterations": [10, 20]}
    games = [ROUND, ROUND + ",last_counter=hole"]
    run = lab.run(analysis(game=games, agents=[agent], games_per_pairing=20))
    assert "no ranked rule set looks fair" in run.summary["findings"][0]["text"]
    assert "every game is the same win for player 2" in run.findings
    assert "no advantage shows" not in run.findings and "force the move 'gambit'" in run.findings
    assert "same move for move" in run.warnings and "random_plies" not in run.warnings


def test_a_first_round_that_never_varies_gets_no_interval(lab):
    config = analysis(game="jimafesosh:max_rounds=2", agents=["perfect"], games_per_pairing=40)
    findings = lab.run(config).findings
    assert "margin in round one is always -10" in findings and "-10.0 to -10.0" not in findings


def test_a_tune_against_a_weak_opponent_says_so_and_gives_one_gain(lab):
    agent = "mcts:iterations=30,cutoff=true"
    plies = {"cutoff_plies": {"min": 0, "max": 6}}
    run = lab.run(tune(game="choko", agent=agent, parameters=plies, opponents=["random"]))
    assert "too weak to learn from" in run.warnings and "lower edge" not in run.warnings
    assert "Elo (95% interval)" not in run.text("summary.md") and "is real" not in run.findings
