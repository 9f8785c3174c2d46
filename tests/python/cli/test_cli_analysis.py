"""analysis, solve, grade and fit."""

import json
from collections import Counter, defaultdict
from statistics import mean

import pytest
from cli_harness import ROOT, ROUND, analysis, tournament

MATCH = "jimafesosh:max_rounds=4"
SMALL_KALAH = "kalah:holes=3,seeds=3"


def statistic(run, name):
    return float(run.row("game_stats", statistic=name)["value"])


def counts(run, table, column):
    return {row[column]: int(row["count"]) for row in run.table(table)}


@pytest.fixture(scope="module")
def matches(module_lab):
    return module_lab.run(analysis(game=MATCH, games_per_pairing=400))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "wins", "draws"), [(ROUND, 0.614, 0.059), ("choko", 0.455, 0.091)]
)
def test_random_play_matches_the_known_shares(lab, game, wins, draws):
    games = 20_000
    row = lab.run(analysis(game=game, games_per_pairing=games)).row("advantage")
    for column, share in (("first_wins", wins), ("draws", draws)):
        four_errors = 4 * (share * (1 - share) / games) ** 0.5
        assert int(row[column]) / games == pytest.approx(share, abs=four_errors)


def test_perfect_play_loses_the_first_round_by_ten(lab):
    run = lab.run(analysis(agents=["perfect"], games_per_pairing=10))
    assert [row["margin"] for row in run.table("rounds")] == ["-10"] * 10
    assert {game["opening_plies"] for game in run.table("games")} == {"0"}
    assert run.row("advantage")["exact_margin"] == "-10" and "exactly -10" in run.findings


def test_matches_cut_at_the_round_limit_are_judged_by_the_chain(matches):
    cut = len(matches.table("games", end="round_limit"))
    assert int(matches.row("first_player")["decided_by_limit"]) == cut > 20
    row = matches.row("advantage")
    assert (row["verdict"], row["measure"]) == ("no_edge_found", "score_without_limit")
    assert all(word in matches.findings for word in ("round one", "Markov"))
    assert "has the advantage" not in matches.text("summary.md")


def test_round_statistics_agree_with_rounds_csv(matches):
    rounds = matches.table("rounds")
    lengths = Counter(row["id"] for row in rounds)
    assert counts(matches, "margins", "margin") == Counter(row["margin"] for row in rounds)
    assert counts(matches, "round_ends", "end") == Counter(row["end"] for row in rounds)
    assert counts(matches, "match_lengths", "rounds") == Counter(map(str, lengths.values()))
    first = [int(row["margin"]) for row in rounds if row["round"] == "1"]
    assert statistic(matches, "round_one_margin") == pytest.approx(mean(first))
    assert statistic(matches, "rounds") == pytest.approx(mean(lengths.values()))
    owned = {row["round"]: float(row["owned"]) for row in matches.table("holes_by_round")}
    assert owned == pytest.approx(
        {n: mean(int(row["owned"]) for row in rounds if row["round"] == n) for n in "1234"}
    )

    leads = defaultdict(list)
    for row in rounds:
        holes, margin = int(row["owned"]), int(row["margin"])
        holes, margin = (holes, margin) if row["starter"] == "1" else (12 - holes, -margin)
        leads[str(row["round"] == "1").lower(), str(holes)].append(margin)
    assert {
        (row["first_round"], row["starter_holes"]): float(row["margin"])
        for row in matches.table("starter_advantage")
    } == pytest.approx({key: mean(margins) for key, margins in leads.items()})


def test_round_outcomes_agree_with_rounds_csv(matches):
    rounds = matches.table("rounds")
    leads = [int(row["margin"]) * (1 if row["starter"] == "1" else -1) for row in rounds]
    score = mean((lead > 0) + (lead == 0) / 2 for lead in leads)
    won_by = mean(abs(lead) for lead in leads if lead)
    assert statistic(matches, "starter_score") == pytest.approx(score)
    assert statistic(matches, "winning_margin") == pytest.approx(won_by)
    section = matches.text("summary.md").partition("## Round outcomes")[2]
    level = leads.count(0) / len(leads)
    for cell in (f"| {len(leads)} |", f"| {score:.1%} (", f"| {level:.1%} |", f"| {won_by:.1f} ("):
        assert cell in section


def test_a_lone_opening_is_scored_from_both_of_its_games(lab):
    config = tournament(game="kalah", agents=["alphabeta:depth=6", "random"])
    run = lab.run(config | {"openings": {"first_moves": 1}, "games_per_pairing": 12})
    run.sql("DELETE FROM games WHERE last_id >= 2")
    (run.folder / "games.csv").unlink()
    lab.call("report", run.folder)
    assert [game["score"] for game in run.table("games")] == ["1", "0"]
    assert run.row("opening_scores")["score"] == "0.5"


def test_game_statistics_agree_with_games_csv(matches):
    games = matches.table("games")
    moves = [move for game in games for move in game["moves"].split()]
    turns = [move for move in moves if not move.startswith("lot")]
    assert counts(matches, "game_ends", "end") == Counter(game["end"] for game in games)
    assert statistic(matches, "plies") == pytest.approx(len(moves) / 400)
    assert statistic(matches, "passes") == pytest.approx(turns.count("pass") / len(turns))
    assert statistic(matches, "draws") == pytest.approx(mean(g["score"] == "0.5" for g in games))


def test_the_markov_chain_is_a_chain_and_flags_thin_states(lab, matches):
    totals = defaultdict(float)
    for row in matches.table("transitions"):
        totals[row["first_round"], row["owned"], row["starter"]] += float(row["chance"])
    assert list(totals.values()) == pytest.approx([1] * len(totals))
    # Only an analysis plays further rounds for the chain.
    played = lab.run(tournament(game=MATCH, agents=["random", "alphabeta:depth=1"]))
    states = played.table("markov")
    assert sum(int(row["visits"]) for row in states) == len(played.table("rounds"))
    assert min(states, key=lambda row: int(row["visits"]))["sparse"] == "true"


@pytest.mark.slow
def test_short_matches_predict_long_ones(lab):
    config = analysis(agents=["alphabeta:depth=2"], games_per_pairing=300)
    short = lab.run({**config, "game": "jimafesosh:max_rounds=16"}, "short")
    long = lab.run({**config, "game": "jimafesosh:max_rounds=200"}, "long")
    predicted = short.row("markov", first_round="true")
    played = long.row("game_stats", statistic="rounds")
    assert int(short.row("first_player")["decided_by_limit"]) > 30
    assert long.row("first_player")["decided_by_limit"] == "0"
    assert float(predicted["rounds_low"]) < float(played["value_high"])
    assert float(predicted["rounds_high"]) > float(played["value_low"])
    won = long.row("advantage")
    assert float(predicted["first_wins_low"]) < float(won["score_high"])
    assert float(predicted["first_wins_high"]) > float(won["score_low"])


def test_rule_differences_are_found_and_corrected(lab):
    rule_sets = [ROUND, "jimafesosh:gambit=never,max_rounds=1", ROUND + ",next_starter=loser"]
    run = lab.run(analysis(game=rule_sets, agents=["random", "mcts:iterations=100"]))
    rows = run.table("rule_differences", agent="mcts:iterations=100")
    assert [(row["significant"], row["comparisons"]) for row in rows] == [
        ("true", "6"),
        ("false", "6"),  # One round has no next starter.
        ("true", "6"),
    ]
    for row in rows:
        after, before = (
            float(run.row("advantage", game=row[key], agent=row["agent"])["score"])
            for key in ("game", "baseline")
        )
        assert float(row["difference"]) == pytest.approx(after - before)


def test_symmetric_first_moves_are_merged(lab):
    run = lab.run(analysis(game="choko", games_per_pairing=400))

    def distances_to_the_edges(move):
        return tuple(sorted(min(n, 4 - n) for n in ("abcde".index(move[0]), int(move[1]) - 1)))

    scores = defaultdict(list)
    for game in run.table("games"):
        scores[distances_to_the_edges(game["moves"])].append(float(game["score"]))
    rows = run.table("first_moves")
    assert len(rows) == 6
    for row in rows:
        own = scores[distances_to_the_edges(row["move"])]
        assert (int(row["games"]), float(row["score"])) == (len(own), pytest.approx(mean(own)))
    assert statistic(run, "first_step_ply") > 1 and statistic(run, "first_capture_ply") > 1


def test_too_little_variety_is_reported(lab):
    run = lab.run(analysis(game="kalah:holes=2,seeds=1", agents=["perfect"]))
    assert "Use an agent that varies more" in run.warnings


def test_solve_gives_known_values(lab):
    solved = lab.json("solve", "jimafesosh:gambit=never")
    assert solved["margin"] == max(move["margin"] for move in solved["moves"]) == 6
    assert "-10" in lab.call("solve", "jimafesosh").stdout
    for line in (ROOT / "tests/vectors/solved_positions.jsonl").read_text().splitlines()[:3]:
        case = json.loads(line)
        solved = lab.json("solve", case["game"], "--position", case["position"])
        assert solved["margin"] == case["margin"]


def test_the_second_player_wins_the_match(lab):
    solved = lab.json("solve", "jimafesosh", "--match")
    keys = ("value", "first_wins", "second_wins", "never_ends")
    assert [solved[key] for key in keys] == [-1, 0, 1, 0]


def test_solve_choko_says_what_it_knows(lab):
    won = lab.json("solve", "choko", "--position", "...../...../xo.../...../x.... 0,0 1")
    assert won["winner"] == 1
    assert lab.json("solve", "choko:quiet_limit=50", "--nodes", 1000)["winner"] is None
    assert "unknown" in lab.call("solve", "choko:quiet_limit=50", "--nodes", 1000).stdout


def test_losses_graded_add_up_to_the_result(lab):
    config = tournament(agents=["perfect", "random"], games_per_pairing=10)
    run = lab.run({**config, "openings": {"random_plies": 0}})
    printed = lab.json("grade", "run")["grades"]
    perfect, careless = (run.row("grades", agent=agent) for agent in config["agents"])
    assert (perfect["best_share"], perfect["loss_per_move"], perfect["blunders"]) == ("1", "0", "0")
    # Each counter by which a round departs from -10 was given away by the random player.
    given = sum(abs(int(row["margin"]) + 10) for row in run.table("rounds"))
    assert float(careless["loss_per_move"]) * int(careless["moves"]) == pytest.approx(given)
    assert int(careless["blunders"]) >= len(run.table("games", second="random", score=1)) > 0
    assert {row["agent"] for row in printed} == set(config["agents"])


@pytest.mark.parametrize(
    ("game", "label"), [("choko", "result"), (ROUND, "result"), (SMALL_KALAH, "solver")]
)
def test_fit_gives_weights_that_an_agent_takes(lab, game, label):
    run = lab.run(analysis(game=game, games_per_pairing=400))
    (fit,) = lab.json("fit", "run", "--label", label)["fits"]
    assert fit["weights"]["weight_material"] > 0
    assert 0 < fit["held_out_error"] < 1.05 * fit["material_only_error"]
    assert {row["option"]: float(row["weight"]) for row in run.table("weights")} == fit["weights"]
    agent = "alphabeta:" + ",".join(f"{key}={value}" for key, value in fit["weights"].items())
    assert lab.json("search", game, agent)["move"] in lab.json("show", game)["legal"]


def test_fit_refuses_too_few_games(lab):
    lab.run(analysis(games_per_pairing=2))
    assert "play more games" in lab.refuse("fit", "run")
