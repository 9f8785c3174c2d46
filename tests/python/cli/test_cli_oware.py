"""Oware as other programs write and play it."""

import pytest
from cli_harness import analysis, tournament

AFTER = "6,4,0,5,0,1/1,7,3,8,7,6 0,0 2 quiet=5"
RECORDS = """[Variant "Oware Abapa"]
[Event "Match #2, 1/2 [final]"]

1. C c 2. F a {a comment, 1/2}
3. E *

[Event "Another"]
1. A a 25-23
1.Bb 2.Cc
DdE
"""


@pytest.mark.parametrize(
    "record", ["CcFaE", "C c F a E", "1. C c 2. F a+0 3. E", '[Round "1"] 1.Cc 2.Fa 3.E 1-0']
)
def test_letters_are_holes(lab, record):
    assert lab.json("show", "oware", "--moves", record)["position"] == AFTER


@pytest.mark.parametrize(
    "record", ["cC", "CG", "3 9 4.", "3.0", '[FEN "1-0-0-0-0-0-1-0-0-0-0-0-23-23-S"] A']
)
def test_a_doubtful_record_is_refused(lab, record):
    assert lab.refuse("show", "oware", "--moves", record)


def test_an_opening_file_may_hold_records(lab):
    config = analysis(
        game="oware",
        openings={"file": lab.write(RECORDS.replace("2.Cc\n", "2.Cc\n\n"), "book.ogn")},
    )
    listed = lab.json("check", lab.write(config))["config"]["openings"]["list"]
    assert listed == ["3 9 6 7 5", "1 7", "2 8 3 9", "4 10 5"]


def test_an_early_end_is_explained(lab):
    position = "0,0,0,0,1,2/1,1,0,2,0,1 22,18 1"
    assert "majority=false" in lab.refuse(
        "show", "oware", "--position", position, "--moves", "6 10"
    )


def test_seeds_and_counters_are_one_option(lab):
    assert lab.json("show", "oware:seeds=3")["game"] == "oware:counters=3"
    assert lab.json("show", "kalah:counters=5")["game"] == "kalah:seeds=5"
    assert "given twice" in lab.refuse("show", "kalah:counters=5,seeds=5")


def test_the_true_reason_for_an_unsolved_game_is_given(lab):
    note = lab.json("solve", "mancala:like=sungka", "--nodes", "1e15")["note"]
    assert "98 are on the board" in note and "--nodes" not in note


def test_an_exact_value_names_the_quiet_limit(lab):
    game = "oware:holes=2,counters=2,quiet_limit=12"
    assert "assuming the quiet limit of 12" in lab.call("solve", game).stdout
    assert (
        "assuming the quiet limit of 12"
        in lab.run(analysis(game=game, games_per_pairing=2)).findings
    )
    assert "quiet" not in lab.call("solve", "kalah:holes=2").stdout


def test_a_repetition_ends_the_game_and_each_takes_his_row(lab):
    start = "0,0,0,0,0,1/0,0,0,0,0,1 22,24 1"  # Two seeds chase each other round the board.
    config = analysis(game="oware:majority=false", openings={"list": [start]}, games_per_pairing=2)
    assert {game["end"] for game in lab.run(config, "plain").table("games")} == {"quiet_limit"}
    run = lab.run(config | {"repetition": "ends"})
    assert {(g["end"], g["plies"], g["score"]) for g in run.table("games")} == {
        ("repetition", "12", "0")
    }
    assert "Player 2 wins (repetition)" in lab.call("replay", "run", 0).stdout
    assert "repetition" in lab.refuse_run(config)
    assert "repetition" in lab.refuse("report", "run", "plain", "--out", "both")
    assert "not choko" in lab.refuse_run(
        tournament(game=["kalah", "choko"], repetition="ends"), "other"
    )


def test_the_repetition_rule_replaces_the_default_quiet_limit_only(lab):
    config = analysis(game=["oware", "oware:quiet_limit=30"], games_per_pairing=1000)
    games = lab.run(config | {"repetition": "ends"}).table("games")
    assert {game["game"] for game in games} == {"oware:quiet_limit=1000", "oware:quiet_limit=30"}
    assert {g["game"] for g in games if g["end"] == "quiet_limit"} == {"oware:quiet_limit=30"}
    assert "leave it out" in lab.refuse_run(
        analysis(game="oware:quiet_limit=100", repetition="ends"), "other"
    )
