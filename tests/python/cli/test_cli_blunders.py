"""Where a game was lost."""

from cli_harness import ROUND, tournament

AGENTS = ["random", {"name": 'a "b", c', "type": "alphabeta", "depth": 2}]


def test_a_blunder_loses_what_the_solver_says_and_replay_marks_it(lab):
    run = lab.run(tournament(agents=AGENTS, games_per_pairing=4))
    grades = lab.json("grade", "run")["grades"]
    rows = run.table("blunders")
    assert len(rows) == sum(grade["moves"] - grade["best_moves"] for grade in grades)
    assert len(run.table("blunders", changes_result="true")) == sum(g["blunders"] for g in grades)
    for row in rows[-4:]:
        solved = lab.json("solve", ROUND, "--position", row["position"])
        values = {move["move"]: move["margin"] for move in solved["moves"]}
        assert values[row["best"]] == solved["margin"]
        assert abs(values[row["move"]] - solved["margin"]) == int(row["loss"])
    own = run.table("blunders", id=rows[0]["id"])
    moves = lab.json("replay", "run", rows[0]["id"])["moves"]
    marked = [
        (ply, m["move"], m["blunder"]["best"]) for ply, m in enumerate(moves, 1) if m["blunder"]
    ]
    assert marked == [(int(row["ply"]), row["move"], row["best"]) for row in own]
    assert lab.call("replay", "run", rows[0]["id"]).stdout.count("blunder") == len(own)


def test_the_report_lists_games_worth_a_look_and_says_what_the_grades_cover(lab):
    run = lab.run(tournament(agents=AGENTS, games_per_pairing=60))
    lab.call("grade", "run", "--max-games", 6)
    lab.call("report", "run")
    assert "first 6 games of 60" in run.warnings
    assert {row["kind"] for row in run.table("notable_games")} == {"blunder", "upset", "comeback"}
    for row in run.table("notable_games", kind="upset"):
        game = run.row("games", id=row["id"])
        assert game["first" if game["score"] == "1" else "second"] == "random"
    (run.folder / "grades.json").unlink()
    assert "which games it covers" in "".join(lab.json("report", "run")["warnings"])
