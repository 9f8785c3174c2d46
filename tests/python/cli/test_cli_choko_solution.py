"""Building, checking and using Choko's tables, and what ships of them."""

import csv
import json
import math
import signal

import pytest
from cli_harness import PATIENCE, PITLAB, ROOT, SANITIZED, analysis, tournament, wait_for

DOUBLE = "choko:double_capture=true"
SMALL = "choko:sticks=3"


@pytest.fixture
def cache(lab, monkeypatch):
    monkeypatch.setenv("PITLAB_CACHE", str(lab.folder / "cache"))
    return lab.folder / "cache"


def tables(cache):
    return {path.name: path.read_bytes() for path in cache.glob("*/*.table")}


def shipped_counts(name):
    with (ROOT / "data/choko" / f"{name}_counts.csv").open(newline="") as file:
        return {
            (int(row["hand"]), int(row["mover"]), int(row["opponent"])): row
            for row in csv.DictReader(file)
        }


@pytest.mark.parametrize(("game", "name"), [("choko", "single"), (DOUBLE, "double")])
def test_a_fresh_install_has_the_answer(lab, cache, game, name):
    solution = lab.json("solve", game)
    start = shipped_counts(name)[12, 0, 0]
    assert solution["winner"] == int(start["wins"]) + 2 * int(start["losses"])
    assert (solution["method"], solution["nodes"]) == ("tables", 0)
    assert all(move["winner"] is not None for move in solution["moves"])
    assert not cache.exists()


def test_the_edge_of_the_book_says_what_is_missing(lab, cache):
    solution = lab.json("solve", "choko", "--moves", "a1 e5 a2 e4 b1 d5 b2 d4")
    assert solution["solved"]
    assert {move["winner"] is None for move in solution["moves"]} == {True, False}
    assert "`pitlab solve choko --all`" in solution["note"]
    assert not cache.exists()


@pytest.mark.parametrize("name", ["single", "double"])
def test_the_shipped_counts_agree_with_the_vectors(name):
    counts = shipped_counts(name)
    assert len(counts) == 794
    for (_, mover, opponent), row in counts.items():
        total = sum(int(row[result]) for result in ("wins", "draws", "losses"))
        assert total == math.comb(25, mover) * math.comb(25 - mover, opponent)
    # The vectors have no quiet limit. It can take wins from a table, or from those that need it.
    limited = [key for key, row in counts.items() if row["late_wins"] != "0"]
    limited += [key for key, row in counts.items() if row["late_losses"] != "0"]
    fewest = min(2 * hand + mover + opponent for hand, mover, opponent in limited)
    for line in (ROOT / "tests/vectors/choko_tables.jsonl").read_text().splitlines():
        vector = json.loads(line)
        if vector["double_capture"] != (name == "double"):
            continue
        row = counts[vector["hand"], vector["mover"], vector["opponent"]]
        sticks = 2 * vector["hand"] + vector["mover"] + vector["opponent"]
        for result in ("wins", "losses"):
            assert int(row[result]) <= vector[result]
            assert int(row[result]) == vector[result] or sticks >= fewest


def test_a_killed_solution_resumes_to_the_same_tables(lab, cache, monkeypatch):
    process = lab.spawn([PITLAB, "solve", "choko", "--endings", "10"])
    wait_for(lambda: len(list(cache.glob("*/*.table"))) > 3)
    process.send_signal(signal.SIGKILL)
    process.wait(PATIENCE)
    whole = lab.json("solve", SMALL, "--all", "--export", "out")
    assert (whole["winner"], whole["tables"]) == (0, 23)
    resumed = tables(cache)
    monkeypatch.setenv("PITLAB_CACHE", str(lab.folder / "other"))
    assert lab.json("solve", SMALL, "--all")["positions"] == whole["positions"]
    assert tables(lab.folder / "other").items() <= resumed.items()
    exported = (lab.folder / "out/single_counts.csv").read_text().splitlines()
    assert set(exported) < set((ROOT / "data/choko/single_counts.csv").read_text().splitlines())


def test_damage_is_found_and_mended(lab, cache):
    assert "no tables" in lab.refuse("solve", SMALL, "--verify")
    lab.call("solve", "choko:sticks=2", "--all")
    sound = lab.json("solve", SMALL, "--verify")
    assert sound["wrong"] == 0 < sound["checked"]
    (path,) = cache.glob("*/hand0-2v2.table")
    original = path.read_bytes()
    path.write_bytes(b"x" * 20 + original[20:])
    done = lab.call("solve", SMALL, "--verify", "--json", status=1)
    assert json.loads(done.stdout)["wrong"] == 1
    assert f"{path} is damaged" in done.stderr
    assert "rebuilding" in lab.call("solve", SMALL, "--all").stderr
    assert path.read_bytes() == original


@pytest.mark.slow
def test_discarded_tables_leave_their_counts(lab, cache):
    lean = lab.json("solve", "choko", "--endings", 10, "--discard")["endings"]
    counts = shipped_counts("single")
    assert [row["wins"] for row in lean] == [
        int(counts[0, row["mover"], row["opponent"]]["wins"]) for row in lean
    ]
    assert len(list(cache.glob("*/*.summary"))) == 8
    assert "hand0-5v4.table" not in tables(cache)
    again = lab.call("solve", "choko", "--endings", 10, "--discard", "--json")
    assert (json.loads(again.stdout)["endings"], again.stderr) == (lean, "")
    held = lab.json("cache")
    assert held["bytes"] == sum(path.stat().st_size for path in cache.glob("*/*"))
    assert [entry["tables"] for entry in held["entries"]] == [len(tables(cache))]


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs far more memory")
def test_too_little_memory_is_refused_before_any_work(lab, cache):
    capped = lab.call("solve", "choko", "--endings", 10, "--memory-mb", 100, status=2)
    assert "need --memory-mb" in capped.stderr
    limited = ["prlimit", "--as=2000000000"]
    assert "MB of memory" in lab.call("solve", "choko", "--all", launcher=limited, status=2).stderr
    assert tables(cache) == {}


def test_a_run_that_needs_missing_tables_is_refused_with_their_cost(lab, cache):
    config = lab.write(tournament(game=DOUBLE, agents=["perfect", "random"]))
    message = lab.refuse("run", config)
    assert f"`pitlab solve {DOUBLE} --all`" in message
    assert "GB of disk" in message
    assert not cache.exists()
    other_rule = "choko:forced_reply=after_first_move"
    assert "forced_reply=always" in lab.refuse("search", other_rule, "perfect")
    assert "forced_reply=always" in lab.refuse("solve", other_rule, "--all")


def test_perfect_play_is_graded_perfect(lab):
    game = f"{SMALL},double_capture=true"
    run = lab.run(
        tournament(game=game, agents=["perfect:press=1", "random"], openings={"random_plies": 0})
    )
    assert run.row("ratings", agent="perfect:press=1")["losses"] == "0"
    grades = {row["agent"]: row for row in lab.json("grade", "run")["grades"]}
    assert grades["perfect:press=1"]["blunders"] == 0 < grades["random"]["blunders"]


def test_an_analysis_has_the_book_s_values(lab, cache):
    run = lab.run(analysis(game="choko"))
    assert run.row("advantage")["exact_score"] == "0.5"
    assert {row["exact_margin"] for row in run.table("first_moves")} == {"0"}
    assert "the game is a draw" in run.text("summary.md")
    assert not cache.exists()


@pytest.mark.slow
def test_the_suite_tells_agents_apart(lab):
    def thrown(agent, *flags):
        phases = lab.json("suite", "choko", agent, *flags)["phases"]
        assert [phase["drawn"] + phase["won"] for phase in phases] == [1000] * 5
        return [phase["draws_thrown"] + phase["wins_thrown"] for phase in phases]

    search = "alphabeta:depth=2,table_mb=1"
    assert thrown(search, "--threads", 1) == thrown(search, "--threads", 3)
    assert sum(thrown(search)) < sum(thrown("random")) / 2
    assert thrown(search + ",endgame_tables=8")[-1] == 0
    assert "only for" in lab.refuse("suite", SMALL, "random")
    assert "is for choko" in lab.refuse("suite", "kalah", "random")
