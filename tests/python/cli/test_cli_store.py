"""Stored runs: old, damaged, read-only, and on the disks that clusters have."""

import json
import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cli_harness import PITLAB, ROOT, SANITIZED, Run, snapshot, tournament, wait_for

RUNS = ROOT / "tests" / "runs"
FORMATS = (1, 2, 3)
FINISHED = sorted(RUNS.glob("format-*/*/"))
KILLED = sorted(RUNS.glob("killed-format-*/*/"))
# Played before the first release, by agents with another signature.
EARLY = [RUNS / "format-1" / "tournament", RUNS / "format-1" / "tune"]
LONG = tournament(agents=["mcts:iterations=30", "mcts:iterations=31"], games_per_pairing=2000)


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def copy_of(lab, old):
    shutil.copytree(old, lab.folder / "run", ignore=shutil.ignore_patterns("*.csv"))
    return Run(lab.folder / "run")


def store_files(run):
    return {path.name: path.read_bytes() for path in run.folder.glob("run.sqlite*")}


def on_poor_disk(host="first"):
    if SANITIZED:
        pytest.skip("a sanitizer must be the first library loaded")
    library = Path(PITLAB).with_name("libpoor_file_system.so")
    assert library.exists()
    return ["env", f"LD_PRELOAD={library}", f"MOCK_HOST={host}"]


def test_every_kind_is_kept_in_every_format():
    kinds = ("analysis", "sprt", "tournament", "tune")
    assert list(map(name_of, FINISHED)) == [f"format-{n}/{kind}" for n in FORMATS for kind in kinds]
    assert len(KILLED) == 2 * len(FORMATS)


@pytest.mark.parametrize("old", FINISHED, ids=name_of)
def test_a_run_of_an_earlier_release_opens_unchanged_and_extends(lab, old):
    run = copy_of(lab, old)
    before = store_files(run)
    summary = lab.json("report", "run")
    assert summary["complete"] is True
    expected = Run(old).table("games")
    assert run.has_games_of(Run(old))
    assert expected[3]["first"] in lab.call("replay", "run", 3).stdout
    assert store_files(run) == before
    config = summary["config"]
    if "games_per_pairing" in config:
        config["games_per_pairing"] += 2
    # Alpha-beta has played differently since release 1.2.0.
    changed = old in EARLY or (old.parent.name != "format-3" and "alphabeta" in json.dumps(config))
    if changed:
        assert "play differently" in lab.refuse_run(config)
    lab.run(config, "run", *["--allow-changed-build"] * changed)
    assert run.sql("PRAGMA user_version") == [(3,)]
    assert run.games_as_in(Run(old))[: len(expected)] == expected
    assert (len(run.table("games")) > len(expected)) == ("games_per_pairing" in config)


@pytest.mark.parametrize("old", KILLED, ids=name_of)
def test_a_killed_run_of_an_earlier_release_is_read_untouched_and_resumes(lab, old):
    run = copy_of(lab, old)
    before = store_files(run)
    summary = lab.json("report", "run")
    assert summary["complete"] is False and summary["games"] >= 4
    assert store_files(run) == before
    assert lab.run(summary["config"]).has_games_of(Run(old))
    assert list(store_files(run)) == ["run.sqlite"]


def test_a_kill_during_the_migration_loses_nothing(lab):
    old = RUNS / "killed-format-1" / "tournament"
    run = copy_of(lab, old)
    summary = lab.json("report", "run")
    for sign in (".writer.lock", ".run.sqlite.pitlab-draft", "run.sqlite-recent"):
        going = lab.start(summary["config"], threads=1)
        while going.process.poll() is None and not (run.folder / sign).exists():
            pass
        going.finish(signal.SIGKILL)
        assert lab.json("report", "run")["games"] >= summary["games"]
    assert lab.run(summary["config"]).has_games_of(Run(old))


def test_a_changed_build_needs_consent_which_is_recorded(lab):
    run = copy_of(lab, EARLY[0])
    summary = lab.json("report", "run")
    assert summary["changed_build"] is False
    assert "--allow-changed-build" in lab.refuse_run(summary["config"])
    lab.run(summary["config"], "run", "--allow-changed-build")
    assert lab.run(summary["config"]).summary["changed_build"] is True
    assert str(summary["signature"]) in run.warnings


@pytest.mark.parametrize("version", [1, 2])
def test_a_changed_score_is_named_and_played_again(lab, version):
    old = RUNS / f"format-{version}" / "analysis"
    run = copy_of(lab, old)
    config = lab.json("report", "run")["config"]
    run.sql("UPDATE games SET half_points = (half_points + 1) % 3 WHERE id = 5")
    for command in (["report", "run"], ["replay", "run", 5], ["fit", "run"]):
        message = lab.call(*command, status=1).stderr
        assert "run.sqlite is damaged" in message and "game 5" in message
    assert lab.run(config).has_games_of(Run(old))
    assert (run.folder / "damaged-1" / "run.sqlite").exists()


def test_a_damaged_batch_costs_only_its_own_games(lab):
    config = tournament(
        games_per_pairing=3000, agents=[{"name": n, "type": "random"} for n in "ab"]
    )
    run = lab.run(config)
    expected, rows = run.games_bytes, run.sql("SELECT * FROM games")
    first_id, last_id, *_ = damaged = max(rows[:-1], key=lambda row: row[1] - row[0])
    assert last_id - first_id > 10
    run.sql(f"UPDATE games SET first_id = first_id + 1 WHERE last_id = {last_id}")
    assert f"game {first_id} fails its checksum" in lab.call("report", "run", status=1).stderr
    assert "Ply" in lab.call("replay", "run", last_id + 1).stdout
    assert lab.run(config).games_bytes == expected
    assert set(rows) - {damaged} <= set(run.sql("SELECT * FROM games"))


@pytest.mark.parametrize(
    ("kind", "key"), [("sprt", "agents"), ("sprt", "elo0"), ("tune", "parameters")]
)
def test_a_config_of_format_1_that_lost_a_key_is_called_damaged(lab, kind, key):
    run = copy_of(lab, RUNS / "format-1" / kind)
    run.sql(f"UPDATE stages SET config = replace(config, '{key}', 'x')")
    assert "run.sqlite is damaged" in lab.call("report", "run", status=1).stderr


def test_a_damaged_journal_is_kept_with_its_archive(lab):
    run = copy_of(lab, RUNS / "killed-format-2" / "tournament")
    config = lab.json("report", "run")["config"]
    journal = run.folder / "run.sqlite-recent"
    journal.write_bytes(b"x" + journal.read_bytes())
    before = store_files(run)
    assert "run.sqlite-recent is damaged" in lab.call("report", "run").stdout
    assert lab.run(config).summary["complete"]
    assert store_files(Run(run.folder / "damaged-1")) == before


def test_a_log_of_format_1_is_never_left_beside_format_2(lab):
    old = RUNS / "killed-format-1" / "tournament"
    run = copy_of(lab, old)
    config = lab.json("report", "run")["config"]
    lab.run(config)
    shutil.copy(old / "run.sqlite-wal", run.folder)
    assert lab.run(config).has_games_of(Run(old))
    assert list(store_files(run)) == ["run.sqlite"]


@pytest.mark.slow
def test_tables_that_a_larger_run_lacks_are_removed(lab):
    agents = [{"name": f"a{number}", "type": "random"} for number in range(46)]
    run = lab.run(tournament(agents=agents[:2], games_per_pairing=2))
    assert run.table("game_stats")
    lab.run(tournament(agents=agents, games_per_pairing=2))
    assert not (run.folder / "game_stats.csv").exists()


@pytest.mark.parametrize("version", FORMATS)
def test_seeded_damage_never_gives_other_games_silently(lab, version):
    old = RUNS / f"format-{version}" / "sprt"
    run, whole = copy_of(lab, old), (old / "run.sqlite").read_bytes()
    rng = random.Random(version)
    used = [at for at, byte in enumerate(whole) if byte]
    damaged = [whole[:-500], whole[:4096]]
    for at in rng.sample(used, 10 if SANITIZED else 40):
        damaged.append(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
    noticed = 0
    for content in damaged:
        lab.write(content, "run/run.sqlite")
        done = subprocess.run([PITLAB, "report", run.folder], capture_output=True, errors="replace")
        if done.returncode == 0 and "damaged" not in done.stdout:
            assert run.has_games_of(Run(old))
        else:
            noticed += 1
            assert done.returncode in (0, 1, 2) and "damaged" in done.stdout + done.stderr
    assert noticed > len(damaged) / 2


@pytest.mark.parametrize("old", [KILLED[0], KILLED[-1]], ids=name_of)
def test_a_read_only_run_opens(lab, old):
    run = copy_of(lab, old)
    for path in [*run.folder.iterdir(), run.folder]:
        path.chmod(0o555)
    # Without these rights, root too obeys permissions.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    before = snapshot(run.folder)
    done = lab.call("report", "run", "--json", launcher=plain)
    assert json.loads(done.stdout)["games"] >= 4 and "read-only" in done.stderr
    assert "Ply" in lab.call("replay", "run", 1, launcher=plain).stdout
    assert "best moves" in lab.call("grade", "run", "--max-games", 2, launcher=plain).stdout
    assert snapshot(run.folder) == before


def test_two_hosts_share_a_run_on_a_disk_without_locks_or_shared_memory(lab):
    run = lab.start(LONG, threads=1, launcher=on_poor_disk())
    run.pause_beyond(10)
    before = store_files(run)
    lab.call("report", "run", launcher=on_poor_disk("second"))
    assert store_files(run) == before
    stored = run.stored_games()
    run.kill_all()
    assert run.stored_games() == stored
    # The second host waits until the lock has stood still, and then takes over.
    assert (
        lab.run(LONG, launcher=on_poor_disk("second")).games_bytes == lab.run(LONG, "b").games_bytes
    )


def test_a_second_writer_on_another_host_is_refused(lab):
    endless = tournament(agents=["mcts:time_ms=1e8", "random"])
    run = lab.start(endless, threads=1, launcher=on_poor_disk())
    wait_for((run.folder / "run.sqlite").exists)
    command = ("run", lab.write(endless), "--out", "run")
    assert "already writing" in lab.call(*command, status=2, launcher=on_poor_disk("b")).stderr


@pytest.mark.parametrize("cache", ["cache", "config.json/cache"])
def test_the_cache_works_on_such_a_disk_and_an_unusable_one_costs_only_time(lab, cache):
    lab.write("not a folder")
    search = ("search", "kalah", "alphabeta:endgame_tables=6")
    done = lab.call(*search, launcher=[*on_poor_disk(), f"PITLAB_CACHE={cache}"])
    assert "move" in done.stdout
    assert any(lab.folder.glob("cache/*.table")) == (cache == "cache")


def test_replay_gives_what_the_agents_thought(lab):
    config = tournament(game="choko", agents=["alphabeta:depth=2", "random"], games_per_pairing=2)
    game = lab.run(config).row("games", id=0)
    moves = lab.json("replay", "run", 0)["moves"]
    assert [ply["move"] for ply in moves] == game["moves"].split()
    assert all(ply["nodes"] is None for ply in moves[:6] + moves[1::2])
    searched = lab.json("search", "choko", "alphabeta:depth=2", "--moves", game["moves"][:17])
    assert (moves[6]["player"], moves[6]["depth"], moves[6]["value"]) == (1, 2, searched["value"])
    assert "for the mover, depth 2" in lab.call("replay", "run", 0).stdout


def test_what_follows_from_a_game_of_format_1_is_checked(lab):
    for number, change in enumerate(["opening_key = opening_key + 1", "opening_plies = 1"]):
        shutil.copytree(EARLY[0], lab.folder / str(number))
        Run(lab.folder / str(number)).sql(f"UPDATE games SET {change} WHERE id = 2")
        assert "is damaged: in game 2" in lab.call("report", number, status=1).stderr
