"""Clocks for the whole game, and budgets of time. No test here depends on being quick."""

from cli_harness import PITLAB, ROUND, tournament

DEAF = """while read -r word rest; do case $word in
  ugi) echo ugiok;; isready) echo readyok;;
  go) echo "$rest" >> asked; sleep 0.05; echo bestmove 1;; esac; done"""


def one_move_match(lab, **changes):
    """Each pit has a single seed, so the engine's first move is known to be legal."""
    engine = {
        "name": "slow",
        "type": "ugi",
        "command": ["sh", lab.write(DEAF, "engine.sh")],
        **changes.pop("own", {}),
    }
    config = tournament(game="kalah:holes=2,seeds=1", agents=[engine, "random"], **changes)
    return lab.run({**config, "games_per_pairing": 2, "openings": {"random_plies": 0}})


def test_running_out_of_time_forfeits_and_an_engine_is_told_the_clock(lab):
    run = one_move_match(lab, clock={"time_ms": 20, "increment_ms": 5})
    assert run.row("games", first="slow")["end"] == "forfeit_time"
    assert run.row("games", first="slow")["score"] == "0"
    assert "p1time 20 p2time 20 p1inc 5 p2inc 5" in (lab.folder / "asked").read_text()


def test_overrunning_a_budget_is_warned_of_with_the_figures(lab):
    assert "times its time_ms of 2" in one_move_match(lab, own={"time_ms": 2}).warnings


def test_stock_agents_and_engines_finish_on_a_clock_within_their_other_limits(lab):
    engine = {"name": "engine", "type": "ugi", "command": [PITLAB, "ugi", ROUND, "alphabeta"]}
    agents = ["alphabeta:depth=2", "mcts:iterations=20", {**engine, "depth": 2}]
    clock = {"time_ms": 600_000, "increment_ms": 1000}
    timed = lab.run(tournament(agents=agents, games_per_pairing=2, clock=clock))
    assert (
        timed.games_bytes
        == lab.run(tournament(agents=agents, games_per_pairing=2), "b").games_bytes
    )


def test_cpu_ms_is_a_budget_of_both_searches(lab):
    run = lab.run(
        tournament(agents=["alphabeta", "mcts"], budget={"cpu_ms": 0.2}, games_per_pairing=2)
    )
    assert [agent["cpu_ms"] for agent in run.summary["config"]["agents"]] == [0.2, 0.2]
    assert all(float(row["nodes_per_move"]) > 0 for row in run.table("effort"))


def test_a_bad_clock_is_refused(lab):
    assert "time_ms" in lab.refuse_run(tournament(clock={"increment_ms": 5}))
    assert "increment_ms" in lab.refuse_run(tournament(clock={"time_ms": 5, "increment": 1}))


def test_the_first_move_has_its_increment(lab):
    run = one_move_match(lab, clock={"time_ms": 0, "increment_ms": 60_000})
    assert "p1time 60000 " in (lab.folder / "asked").read_text()
    assert "forfeit_time" not in run.text("games.csv")
    assert "above 0" in lab.refuse_run(tournament(clock={"time_ms": 0}), "none")


def test_the_games_that_a_suspension_disturbed_are_played_again(lab):
    # The engine suspends pitlab, its parent, for longer than the whole clock, but only once.
    suspend = "[ -e done ] || { touch done; kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; };"
    engine = {
        "name": "e",
        "type": "ugi",
        "command": ["sh", lab.write(DEAF.replace("sleep 0.05;", suspend), "engine.sh")],
    }
    config = tournament(
        game="kalah:holes=2,seeds=1", agents=[engine, "random"], clock={"time_ms": 2000}
    )
    run = lab.run(config | {"games_per_pairing": 2, "openings": {"random_plies": 0}}, threads=1)
    assert (lab.folder / "done").exists() and "forfeit_time" not in run.text("games.csv")
    assert float(run.row("effort", agent="e")["ms_per_move"]) < 1000


def test_a_query_after_a_refused_position_has_no_answer(lab):
    said = lab.call(
        "ugi", "kalah", "random", input="position startpos moves 1 none\nquery gameover\n"
    ).stdout
    assert "no valid position" in said and "response" not in said


def test_an_engine_on_a_clock_keeps_its_own_budget(lab):
    said = lab.call("ugi", "choko", "alphabeta:depth=2", input="go p1time 1e9 p2time 1e9\n").stdout
    assert said.startswith("info depth 2 ")
