"""The board's server, without a browser."""

import json
import random
import signal
from pathlib import Path

import pytest
from cli_harness import PATIENCE, ROUND, analysis, snapshot, sprt, tournament, train, tune, wait_for
from cli_server import Server


@pytest.fixture(scope="module")
def run(module_lab):
    return module_lab.run(tournament(game=[ROUND, "kalah:holes=3,seeds=2"]))


@pytest.fixture(scope="module")
def server(module_lab, run):
    return Server(module_lab, run.folder)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "127.0.0.1.example.invalid:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(server, headers):
    headers = {name: value.format(port=server.port) for name, value in headers.items()}
    for path, body in (("/", None), ("/api/overview", "{}")):
        with server.open(path, body, **headers) as response:
            assert response.status == 403
            assert list(json.load(response)) == ["error"]


def test_it_listens_on_the_loopback_address_alone_and_shares_no_port(server, module_lab):
    sockets = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.read_text().splitlines()
    ]
    ours = [s[1] for s in sockets if s[1].endswith(f":{server.port:04X}") and s[3] == "0A"]
    assert ours == [f"0100007F:{server.port:04X}"]
    assert "--port 0" in module_lab.call("serve", "--port", server.port, status=1).stderr
    name = f"localhost:{server.port}"
    with server.open("/", Host=name, Origin=f"http://{name}") as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert response.status == 200


def test_no_request_names_a_program_a_class_or_a_file(server, run):
    before = snapshot(run.folder.parent)
    for opponent in ("ugi", "ugi:command=true", "python", "alphabeta:network=config.json"):
        assert "unknown opponent" in server.refuse("reply", game="kalah", opponent=opponent)
    for path in ("/config.json", "/run/games.csv", "/../config.json"):
        with server.open(path) as response:
            assert response.status == 404
    assert server.ask("overview", folder="elsewhere")["name"] == "run"
    assert snapshot(run.folder.parent) == before


@pytest.mark.parametrize(
    ("question", "fields", "cause"),
    [
        ("scene", {"game": "chess"}, "unknown game 'chess'"),
        ("scene", {"game": "kalah:holes=7"}, "from 1 to 6"),
        ("scene", {"game": "kalah", "moves": "1 1"}, "'1'"),
        ("scene", {"game": "kalah", "position": "4,4"}, "bad position"),
        ("scene", {"game": "kalah", "moves": "1", "ply": 2}, "ply"),
        ("scene", {"game": ["kalah"]}, "JSON object"),
        ("exact", {"game": "kalah:holes=1,seeds=1", "moves": "1"}, "the game is over"),
        ("reply", {"game": "kalah", "opponent": "mcts", "level": 6}, "level"),
        ("reply", {"game": "choko", "opponent": "perfect"}, "--all"),
        ("game", {"id": 120}, "has no game 120"),
        ("games", {"rule_set": 2}, "rule_set"),
        ("shutdown", {}, "no question"),
    ],
)
def test_a_bad_request_is_told_why(server, question, fields, cause):
    assert cause in server.refuse(question, **fields)


def test_what_is_no_request_or_no_run_is_refused(server, lab):
    for body in ("", "[1]", "{", b"\xff", "[" * 100_000):
        with server.open("/api/scene", body) as response:
            assert response.status == 400
    assert "nowhere" in lab.refuse("serve", "nowhere")
    assert "pitlab serve DIR" in Server(lab).refuse("overview")


@pytest.mark.parametrize(
    ("game", "moves"),
    [("jimafesosh", "gambit"), ("kalah:holes=4,seeds=3", "1"), ("choko:sticks=3", "c3 a1")],
)
def test_exact_values_are_those_of_solve(server, module_lab, game, moves):
    solved = module_lab.json("solve", game, "--moves", moves)["moves"]
    values = {m["move"]: m.get("margin", [0, 1, -1][m["winner"]]) for m in solved}
    shown = server.ask("exact", game=game, moves=moves)["moves"]
    assert {move: known["value"] for move, known in shown.items()} == values


def test_deep_estimates_reach_the_exact_values(server):
    line = {"game": "mancala:holes=3,counters=2", "moves": "1"}
    exact, guessed = (server.ask(question, **line)["moves"] for question in ("exact", "estimates"))
    assert {m: v["value"] for m, v in guessed.items()} == {m: v["value"] for m, v in exact.items()}


@pytest.mark.slow
def test_every_game_is_drawn_with_its_counters_and_every_move_has_its_own_clicks(server):
    games = server.ask("catalogue")["games"]
    (mancala,) = (game for game in games if game["name"] == "mancala")
    names = [game["name"] for game in games] + ["choko:double_capture=true"]
    rng = random.Random(1)
    for game in names + [f"mancala:like={name}" for name in mancala["options"][0]["choices"]]:
        moves, totals = [], set()
        while len(moves) < 30:
            scene = server.ask("scene", game=game, moves=" ".join(moves))
            if not scene["moves"]:
                break
            places = scene["diagram"]["places"]
            totals.add(sum(place["count"] for place in places))
            for move in scene["moves"]:
                clicks = "-".join(places[i]["name"] for i in move["places"])
                if game == "connect_four":
                    assert clicks == "abcdefg"[int(move["move"]) - 1] + "6"
                elif move["move"][:3] not in "pas gam lot":
                    assert clicks == move["move"].lstrip("x").replace("x", "-")
            moves.append(rng.choice(scene["moves"])["move"])
        assert len(totals) == 1 or scene["diagram"]["pieces_have_owners"]
        assert len(scene["rules"]) >= 2


def test_standings_and_filters_agree_with_the_tables(server, run):
    for number, game in enumerate(server.ask("overview")["rule_sets"]):
        shown = server.ask("overview", rule_set=number)["sections"][-1]["table"]
        assert len(shown["rows"]) == 3
        for row in (dict(zip(shown["columns"], cells, strict=True)) for cells in shown["rows"]):
            played = [
                (
                    int(g["id"]),
                    float(g["score"]) if g["first"] == row["agent"] else 1 - float(g["score"]),
                )
                for g in run.table("games", game=game)
                if row["agent"] in (g["first"], g["second"])
            ]
            for result, column in enumerate(("lost", "drawn", "won")):
                listed, start = [], 0
                while start is not None:
                    asked = {"rule_set": number, "agent": row["agent"], "result": result}
                    page = server.ask("games", **asked, **{"from": start})
                    listed += [found["id"] for found in page["games"]]
                    start = page["next"]
                assert listed == [id_ for id_, score in played if 2 * score == result]
                assert len(listed) == int(row[column])


def test_a_review_tells_an_inaccuracy_from_a_blunder_as_the_solver_does(server, module_lab, run):
    game = "kalah:holes=3,seeds=2"
    verdicts = set()
    for stored in run.table("games", game=game)[:30]:
        moves = stored["moves"].split()
        review = server.ask("review", game=game, moves=stored["moves"])
        for ply in review["plies"]:
            before, after = ply["before"], ply["after"]
            keeps_result = (before > 0, before < 0) == (after > 0, after < 0)
            expected = "" if before == after else "inaccuracy" if keeps_result else "blunder"
            assert ply["exact"] and ply["verdict"] == expected
            if expected not in verdicts and expected:
                earlier = " ".join(moves[: ply["ply"] - 1])
                solved = module_lab.json("solve", game, "--moves", earlier)
                margins = {move["move"]: move["margin"] for move in solved["moves"]}
                assert margins[ply["better"][0]] == before
                assert margins[moves[ply["ply"] - 1]] == after
            verdicts.add(expected)
    assert verdicts == {"", "inaccuracy", "blunder"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "moves", "losing", "better"),
    [
        # Player 1 lets an open three come about on the bottom row.
        ("connect_four:columns=8,rows=6", "1 4 1 5 8 3 2 6", 5, None),
        # Player 1 misses a win, and leaves a column unblocked.
        ("connect_four", "4 4 3 5 3 3 5 4 1 4 1 4", 11, "2"),
    ],
)
def test_without_exact_values_the_search_finds_the_losing_move(lab, game, moves, losing, better):
    review = Server(lab, "--nodes", "1").ask("review", game=game, moves=moves)
    found = review["plies"][losing - 1]
    assert review["loser"] == 1 and found["verdict"] == "blunder"
    assert review["losing_ply"] <= losing
    assert better in (None, found["better"][0])


@pytest.mark.slow
@pytest.mark.parametrize("game", ["choko", "hex:size=7", "oware"])
def test_a_lost_game_beyond_the_solver_has_a_losing_move_marked_as_an_estimate(lab, game):
    agents = ["mcts:iterations=10", "alphabeta:depth=4"]
    run = lab.run(
        tournament(game=game, agents=agents, games_per_pairing=2, openings={"random_plies": 0})
    )
    moves = run.row("games", id=0, score=0)["moves"]
    server = Server(lab, "--nodes", "1000")
    review = server.ask("review", game=game, moves=moves)
    losing = review["plies"][review["losing_ply"] - 1]
    assert (review["loser"], losing["exact"], losing["verdict"]) == (1, False, "blunder")
    assert losing["before"] > losing["after"] and review["estimator"]
    earlier = moves.split()[: losing["ply"] - 1]
    assert losing["better"][0] != moves.split()[losing["ply"] - 1]
    assert server.ask("scene", game=game, moves=" ".join(earlier + losing["better"]))["ply"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "title", "words", "has_chart"),
    [
        (
            sprt(agents=["mcts:iterations=20", "mcts:iterations=21"], elo1=0.1),
            "SPRT",
            "ratio",
            True,
        ),
        (tune(max_games=10**5), "Tuning", "look best", False),
        (train(max_games=20_000), "Training", "has learnt from", True),
        (analysis(games_per_pairing=10**7), ROUND, "the first player scores", False),
    ],
)
def test_a_run_that_is_going_shows_its_kinds_answer(lab, config, title, words, has_chart):
    going = lab.start(config, threads=1)
    going.pause_beyond(700)
    going.kill_all()
    before = snapshot(going.folder)
    overview = Server(lab, going.folder).ask("overview")
    first = overview["sections"][0]
    assert not overview["complete"] and overview["games"] < overview["likely"]
    assert first["title"] == title and words in " ".join(first["findings"])
    assert (first["chart"] is not None) == has_chart
    assert snapshot(going.folder) == before


def test_a_network_preset_is_not_used_on_a_board_that_it_does_not_fit(server):
    assert server.ask("reply", game="hex:size=4", opponent="mcts", level=4)["move"]


def test_a_solve_ends_when_its_asker_leaves_and_ctrl_c_ends_the_server(lab):
    server = Server(lab)

    def is_working():
        tasks = Path(f"/proc/{server.process.pid}/task").glob("*/stat")
        return any(task.read_text().rpartition(")")[2].split()[0] == "R" for task in tasks)

    def endless_solve():
        # Left alone, this would hold the solver for longer than the test waits.
        response = server.open("/api/review", json.dumps({"game": "kalah:seeds=6", "moves": "1"}))
        assert response.status == 200
        return response

    with endless_solve():
        wait_for(is_working)
        assert server.ask("scene", game="choko")["player"] == 1
    assert server.ask("review", game="kalah:holes=2,seeds=1", moves="1")["plies"][0]["exact"]
    with endless_solve():
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(PATIENCE) == 130


def test_nothing_is_served_without_the_token(lab):
    server = Server(lab)
    assert len(server.token) >= 32 and Server(lab).token != server.token
    for path, body in [
        ("/", None),
        ("/main.js", None),
        ("/?token=", None),
        ("/api/catalogue", "{}"),
    ]:
        assert server.open(path, body, Cookie=f"pitlab-{server.port}=0").status == 403
    first = server.open(f"/?token={server.token}", Cookie="")
    cookie = first.getheader("Set-Cookie").partition(";")[0]
    assert (first.status, server.open("/main.js", Cookie=f"other=1; {cookie}").status) == (200, 200)


@pytest.mark.parametrize("header", [{"Transfer-Encoding": "chunked"}, {"Content-Encoding": "gzip"}])
def test_a_body_of_unknown_size_is_refused_unread(lab, header):
    assert Server(lab).open("/api/catalogue", "", **header).status == 411
