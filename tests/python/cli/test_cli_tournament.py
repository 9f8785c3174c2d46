"""Schedules, and tables recomputed from games.csv."""

import json
import math
import re
from collections import Counter, defaultdict

import pytest
from cli_harness import ROUND, Run, analysis, sprt, tournament, tune

AGENTS = tournament()["agents"]
RULE_SETS = ["jimafesosh:max_rounds=3", "choko:double_capture=true", "kalah"]
COLUMNS = {
    "games": "id game pair opening opening_plies first second score end plies moves",
    "rounds": "id round starter owned captured1 captured2 margin end",
    "pairings": "game agent opponent games openings distinct_games wins draws losses score"
    " score_low score_high",
    "ratings": "game agent elo elo_low elo_high games",
    "first_player": "game agent opponent games first_wins draws second_wins decided_by_limit"
    " score score_low score_high",
    "effort": "game agent ms_per_move nodes_per_move depth_per_move",
}


@pytest.fixture(scope="module")
def run(module_lab):
    return module_lab.run(tournament(game=RULE_SETS))


def games_of(run, row):
    players = {row["agent"], row["opponent"]}
    return [g for g in run.table("games", game=row["game"]) if {g["first"], g["second"]} == players]


def points(game, agent):
    return float(game["score"]) if game["first"] == agent else 1 - float(game["score"])


def opening_moves(game):
    return tuple(game["moves"].split()[: int(game["opening_plies"])])


def assert_finite_intervals(run):
    for table, column in [("pairings", "score"), ("pairings", "elo"), ("ratings", "elo")]:
        for row in run.table(table):
            low, value, high = (float(row[column + end]) for end in ("_low", "", "_high"))
            assert math.isfinite(low) and math.isfinite(high), row
            assert low <= value <= high and low < high, row


@pytest.mark.parametrize(
    "config",
    [
        tournament(game=RULE_SETS, games_per_pairing=6),
        sprt(agents=["mcts:iterations=20", "random"]),
        analysis(
            agents=["random", "mcts:iterations=10,reuse=true,mast=true"], games_per_pairing=40
        ),
        *(tune(method=method) for method in ("model", "spsa", "grid")),
    ],
    ids=["tournament", "sprt", "analysis", "model", "spsa", "grid"],
)
def test_threads_change_no_result(lab, config):
    one, many = lab.run(config, "one", threads=1), lab.run(config, "many", threads=5)
    assert len(one.table("games")) >= 10
    assert one.games_bytes == many.games_bytes
    assert one.summary == many.summary


def test_the_seed_changes_the_games_and_each_game_has_its_own(lab):
    config = analysis(game="choko", games_per_pairing=50)
    runs = [lab.run({**config, "seed": seed}, f"seed{seed}") for seed in (1, 2)]
    assert len({game["moves"] for run in runs for game in run.table("games")}) == 100


@pytest.mark.parametrize("name", COLUMNS)
def test_tables_have_the_promised_columns(run, name):
    assert set(COLUMNS[name].split()) <= set(run.table(name)[0])


def test_pairs_swap_seats_on_one_opening(run):
    games = run.table("games")
    assert [int(game["id"]) for game in games] == list(range(3 * 3 * 20))
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert (one["first"], one["second"]) == (other["second"], other["first"])
        assert all(one[key] == other[key] for key in ("game", "pair", "opening"))
        assert opening_moves(one) == opening_moves(other)
        assert 6 <= int(one["opening_plies"]) < int(one["plies"]) == len(one["moves"].split())


@pytest.mark.parametrize(("form", "pairings"), [("round_robin", 6), ("gauntlet", 3)])
def test_all_pairings_share_their_openings(lab, form, pairings):
    games = lab.run(tournament(format=form, agents=[*AGENTS, "alphabeta:depth=1"])).table("games")
    openings = defaultdict(list)
    for game in games:
        openings[frozenset((game["first"], game["second"]))].append(opening_moves(game))
    assert len(openings) == pairings
    assert len({tuple(lines) for lines in openings.values()}) == 1
    assert all("random" in players for players in openings) == (form == "gauntlet")


def test_opening_numbers_follow_positions_not_move_orders(lab):
    lab.write("a1 b1 c1 d1\nc1 d1 a1 b1\na1 b1 c1 e1\n", "book.txt")
    config = tournament(game="choko", agents=AGENTS[:2], games_per_pairing=6)
    games = lab.run({**config, "openings": {"file": "book.txt"}}).table("games")
    assert games[0]["opening"] == games[2]["opening"] != games[4]["opening"]


def test_stored_moves_lead_to_the_stored_result(module_lab, run):
    for game in run.table("games")[::13]:
        shown = module_lab.json("show", game["game"], "--moves", game["moves"])
        assert (shown["to_move"], shown["end"]) == (None, game["end"])
        assert {1: "1", 2: "0", 0: "0.5"}[shown["winner"]] == game["score"]


def test_pairings_agree_with_the_games(run):
    rows = run.table("pairings")
    assert len(rows) == 3 * 6
    for row in rows:
        games = games_of(run, row)
        scores = [points(game, row["agent"]) for game in games]
        pairs = Counter(a + b for a, b in zip(scores[::2], scores[1::2], strict=True))
        expected = {
            "games": 20,
            "wins": scores.count(1),
            "draws": scores.count(0.5),
            "losses": scores.count(0),
            "score": sum(scores) / 20,
            "openings": len({game["opening"] for game in games}),
            "distinct_games": len({game["moves"] for game in games}),
            **{f"pairs_{n:g}".replace(".", "_"): pairs[n] for n in (0, 0.5, 1, 1.5, 2)},
        }
        if 0 < sum(scores) < 20:
            expected["elo"] = 400 * math.log10(sum(scores) / (20 - sum(scores)))
        assert {key: float(row[key]) for key in expected} == pytest.approx(expected)
    assert_finite_intervals(run)


def test_first_player_agrees_with_the_games(run):
    rows = run.table("first_player")
    assert len(rows) == 3 * 3
    for row in rows:
        games = games_of(run, row)
        scores = [float(game["score"]) for game in games]
        expected = {
            "first_wins": scores.count(1),
            "draws": scores.count(0.5),
            "second_wins": scores.count(0),
            "score": sum(scores) / 20,
            "decided_by_limit": sum(game["end"].endswith("_limit") for game in games),
        }
        assert {key: float(row[key]) for key in expected} == pytest.approx(expected)


def test_rounds_agree_with_the_games(run):
    rounds = defaultdict(list)
    for row in run.table("rounds"):
        rounds[row["id"]].append(row)
        assert int(row["margin"]) == int(row["captured1"]) - int(row["captured2"])
    matches = run.table("games", game=RULE_SETS[0])
    assert set(rounds) == {game["id"] for game in matches}
    for game in matches:
        own = rounds[game["id"]]
        assert [(r["round"], r["starter"]) for r in own] == [("1", "1"), ("2", "2"), ("3", "1")][
            : len(own)
        ]
        margin = int(own[-1]["margin"])
        assert game["score"] == ("1" if margin > 0 else "0" if margin < 0 else "0.5")


def test_ratings_follow_the_scores_of_a_round_robin(run):
    for rule_set in RULE_SETS:
        games = run.table("games", game=rule_set)
        elo = {row["agent"]: float(row["elo"]) for row in run.table("ratings", game=rule_set)}
        total = {a: sum(points(g, a) for g in games if a in (g["first"], g["second"])) for a in elo}
        assert sum(elo.values()) == pytest.approx(0, abs=1e-3)
        assert all(elo[a] > elo[b] for a in AGENTS for b in AGENTS if total[a] > total[b] + 1)


def test_an_anchor_is_rated_zero(lab):
    run = lab.run(tournament(anchor="Random"))
    assert float(run.row("ratings", agent="random")["elo"]) == 0
    assert float(run.row("ratings", agent="alphabeta:depth=2")["elo_low"]) > 0


def test_a_shared_budget_goes_to_agents_without_their_own(lab):
    run = lab.run(tournament(agents=["random", "mcts", AGENTS[2]], budget={"iterations": 7}))
    spent = {row["agent"]: float(row["nodes_per_move"]) for row in run.table("effort")}
    assert spent == {"random": 0, "mcts": 7, AGENTS[2]: 20}


def test_results_go_to_standard_output_and_the_default_folder(lab):
    config = lab.write(tournament(), "my study.json")
    done = lab.call("run", config)
    run = Run(lab.folder / "runs" / "my study")
    assert "score against" in done.stdout and "runs/my study" in done.stderr
    assert "\r" not in done.stderr and "\x1b" not in done.stdout + done.stderr
    assert json.loads(lab.call("run", config, "--json").stdout) == run.summary
    assert lab.json("check", config)["games"] == len(run.table("games")) == 60


def test_report_rebuilds_every_file_from_the_store(lab):
    run = lab.run(tournament())
    derived = [p for p in run.folder.glob("[!.]*") if p.name != "run.sqlite"]
    before = {path: path.read_bytes() for path in derived}
    for path in derived:
        path.unlink()
    assert lab.json("report", "run") == run.summary
    assert {path: path.read_bytes() for path in derived} == before


@pytest.mark.parametrize("games", [4, 100])
def test_a_sweep_has_finite_intervals(lab, games):
    agents = ["alphabeta:depth=3", "random"]
    config = tournament(game="choko:quiet_limit=1000", agents=agents, games_per_pairing=games)
    run = lab.run(config)
    row = run.row("pairings", agent=agents[0])
    assert int(row["wins"]) == games
    assert (float(row["score_low"]) < 0.5) == (games == 4)
    assert_finite_intervals(run)


def test_all_draws_have_finite_intervals(lab):
    start = "x..../...../...../...../....o 0,0 1"
    run = lab.run(tournament(game="choko:quiet_limit=2", openings={"list": [start]}))
    assert {game["score"] for game in run.table("games")} == {"0.5"}
    assert_finite_intervals(run)
    assert "from that position only" in run.findings


def test_repeated_games_count_as_one_pair(lab):
    config = tournament(game="kalah:holes=1,seeds=2", agents=AGENTS[:2])
    config["openings"] = {"random_plies": 0}
    one = lab.run({**config, "games_per_pairing": 2}, "one").row("pairings", agent="random")
    run = lab.run({**config, "games_per_pairing": 200})
    many = run.row("pairings", agent="random")
    assert (many["games"], many["openings"], many["distinct_games"]) == ("200", "1", "1")
    assert (many["score_low"], many["score_high"]) == (one["score_low"], one["score_high"])
    assert re.search("same move for move.*random_plies", run.warnings)


def test_few_openings_widen_the_interval_and_bring_a_warning(lab):
    config = tournament(agents=["alphabeta:depth=2", "alphabeta:depth=3"], games_per_pairing=400)
    fresh = lab.run(config, "fresh")
    lines = [" ".join(opening_moves(game)) for game in fresh.table("games")[:10:2]]
    reused = lab.run({**config, "openings": {"list": lines}}, "reused")

    def width(run):
        row = run.table("pairings", game=ROUND)[0]
        return float(row["score_high"]) - float(row["score_low"])

    assert width(reused) > 2 * width(fresh)
    assert re.search("too few openings.*Add openings", reused.warnings)
    assert fresh.warnings == ""


def test_a_searchs_threads_count_against_those_of_the_run(lab):
    agent = {"name": "a", "type": "alphabeta", "depth": 5, "threads": 2}
    config = tournament(game="kalah", agents=[agent, "alphabeta:depth=3"])
    message = lab.refuse("run", lab.write(config), "--out", "run", "--threads", 1)
    assert "agent 'a'" in message and "2 threads, but the run has only 1" in message
    games = lab.run(config, threads=3).games_bytes
    # To a fixed depth, more threads find the same moves.
    agent["threads"] = 1
    assert lab.run(config, "one").games_bytes == games
