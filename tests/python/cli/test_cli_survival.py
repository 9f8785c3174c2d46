"""Runs that are stopped, extended, read while going, or wrongly continued."""

import random
import resource
import signal

import pytest
from cli_harness import SANITIZED, analysis, slow_if, sprt, tournament, tune, wait_for

GAMES = 1500 if SANITIZED else 3000
EVEN = ["mcts:iterations=30", "mcts:iterations=31"]
LONG = {
    "tournament": tournament(agents=EVEN, games_per_pairing=GAMES),
    "sprt": sprt(agents=EVEN, elo0=-1, elo1=1, max_games=GAMES),
    "tune": tune(agent=EVEN[0], max_games=GAMES, validation_games=GAMES // 3),
}


@pytest.fixture(scope="module")
def undisturbed(module_lab):
    return {kind: module_lab.run(config, kind) for kind, config in LONG.items()}


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("kind", [slow_if(kind != "tune", kind) for kind in LONG])
def test_signals_and_repeated_kills_change_no_game(lab, undisturbed, kind):
    stored = 0
    stops = [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL]
    for turn, number in enumerate(stops):
        run = lab.start(LONG[kind], threads=1 + turn % 2)
        run.pause_beyond(stored)
        stored = run.stored_games()
        assert run.finish(number) == (-number if number == signal.SIGKILL else 130)
        assert ("same command resumes" in run.log.read_text()) == (number != signal.SIGKILL)
        assert stored <= run.stored_games() < undisturbed[kind].summary["games"]
        stored = run.stored_games()
    # Timings differ between two plays of one game, so equal rows show that none was played again.
    kept = set(run.sql("SELECT * FROM games"))
    assert lab.run(LONG[kind]).games_bytes == undisturbed[kind].games_bytes
    assert run.summary == undisturbed[kind].summary
    assert kept <= set(run.sql("SELECT * FROM games"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "sign", ["", ".writer.lock", "run.sqlite", "run.sqlite-recent", ".tables.lock"]
)
def test_a_kill_while_starting_or_reporting_is_harmless(lab, sign):
    config = tournament(agents=["random", "alphabeta:depth=1"], games_per_pairing=GAMES)
    run = lab.start(config)
    while run.process.poll() is None and not (run.folder / sign).exists():
        pass
    run.finish(signal.SIGKILL)
    clean = lab.run(config, "clean")
    assert lab.run(config).games_bytes == clean.games_bytes
    assert {p.name for p in run.folder.iterdir()} == {p.name for p in clean.folder.iterdir()}


@pytest.mark.parametrize(
    "config", [sprt(), tune(), tune(method="spsa")], ids=["sprt", "model", "spsa"]
)
def test_games_that_finished_out_of_order_leave_gaps_that_are_filled(lab, config):
    run = lab.run(config)
    expected = run.games_bytes
    batches = [last_id for (last_id,) in run.sql("SELECT last_id FROM games")]
    lost = random.Random(1).sample(batches, max(len(batches) // 3, 2))
    run.sql(f"DELETE FROM games WHERE last_id IN {tuple(lost)}")
    assert lab.json("report", "run")["complete"] is False
    assert lab.run(config).games_bytes == expected


@pytest.mark.parametrize("kind", ["tournament", slow_if(True, "tune")])
def test_a_full_disk_fails_cleanly_and_the_run_resumes(lab, undisturbed, kind):
    command = ("run", lab.write(LONG[kind]), "--out", "run", "--threads", 2)
    for size in (100, 20_000, 70_000):
        done = lab.call(*command, status=1, preexec_fn=file_size_limit(size))
        assert "Make room" in done.stderr
    assert lab.run(LONG[kind]).games_bytes == undisturbed[kind].games_bytes


def test_a_full_disk_leaves_the_old_tables_whole(lab):
    run = lab.run(tournament())
    before = {path: path.read_bytes() for path in run.folder.iterdir()}
    assert (
        "Make room" in lab.call("report", "run", status=1, preexec_fn=file_size_limit(3000)).stderr
    )
    assert {path: path.read_bytes() for path in run.folder.iterdir()} == before


@pytest.mark.parametrize("kind", [slow_if(kind != "sprt", kind) for kind in LONG])
def test_a_run_admits_reports_but_no_second_writer(lab, undisturbed, kind):
    run = lab.start(LONG[kind], threads=1)
    run.pause_beyond(1)
    assert "already writing" in lab.refuse_run(LONG[kind])
    partial = lab.json("report", "run")
    assert partial["complete"] is False and "not finished" in run.warnings
    assert 0 < partial["games"] == len(run.table("games"))
    assert undisturbed[kind].games_bytes.startswith(run.games_bytes)
    run.signal_all(signal.SIGCONT)
    wait_for(lambda: lab.json("report", "run")["complete"])
    assert run.finish() == 0
    assert run.games_bytes == undisturbed[kind].games_bytes


@pytest.mark.slow
@pytest.mark.parametrize("make", [tournament, analysis])
def test_an_extension_keeps_ids_and_games(lab, make):
    agents = ["random", "mcts:iterations=5"]
    stages = [
        make(agents=agents, games_per_pairing=4),
        make(agents=agents, games_per_pairing=10),
        make(agents=["alphabeta:depth=1", *agents], games_per_pairing=12),
    ]
    before = b""
    for config in stages:
        run = lab.run(config)
        assert run.games_bytes.startswith(before) and run.games_bytes != before
        before = run.games_bytes
    assert {row["games"] for row in run.table("pairings")} == {"12"}

    def played(run):
        return sorted((g["first"], g["second"], g["moves"]) for g in run.table("games"))

    assert played(run) == played(lab.run(stages[-1], "at_once"))


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"seed": 7}, "seed: the run has 1, the config has 7"),
        ({"games_per_pairing": 10}, "games_per_pairing: the run has 20, the config has 10"),
        ({"game": "kalah"}, '"kalah"'),
        ({"format": "gauntlet"}, "gauntlet"),
        ({"openings": {"random_plies": 2}}, "random_plies"),
        ({"agents": ["random", "alphabeta:depth=2", "mcts:iterations=21"]}, "iterations=20"),
        ({"agents": ["alphabeta:depth=2", "random", "mcts:iterations=20"]}, "place in the list"),
        ({"experiment": "analysis"}, "analysis"),
    ],
)
def test_any_other_change_is_refused_and_shown(lab, change, shown):
    lab.run(tournament())
    assert shown in lab.refuse_run(tournament(**change))


def test_an_edited_opening_file_is_refused(lab):
    config = tournament(game="kalah", openings={"file": lab.write("1\n2\n", "book.txt")})
    lab.run(config)
    lab.write("1\n4\n", "book.txt")
    assert 'opening 2: the run has "2", the config has "4"' in lab.refuse_run(config)


def test_a_newer_format_is_refused(lab):
    lab.run(tournament()).sql("PRAGMA user_version = 99")
    assert "format 99" in lab.refuse_run(tournament())
    for command in (["report", "run"], ["grade", "run"], ["fit", "run"], ["replay", "run", 0]):
        assert "format 99" in lab.refuse(*command)


@pytest.mark.parametrize("name", ["games.csv", "summary.md", "run.sqlite"])
def test_foreign_results_are_never_overwritten(lab, name):
    lab.write("the work of a whole year\n" * 20, f"run/{name}")
    assert name in lab.refuse_run(tournament())


def test_other_files_may_share_the_folder(lab):
    lab.write("notes", "run/notes.txt")
    assert lab.run(tournament()).text("notes.txt") == "notes"
