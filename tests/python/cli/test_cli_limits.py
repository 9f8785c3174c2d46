"""Inputs at the stated limits, and machines with limits of their own."""

import json
import os
import resource
import shutil
import signal
import subprocess

import jsonschema
import pytest
from cli_harness import PATIENCE, PITLAB, SANITIZED, tournament, tune

needs_plain_build = pytest.mark.skipif(SANITIZED, reason="a sanitizer needs far more memory")


def memory_limit(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


@needs_plain_build
@pytest.mark.parametrize("key", ["a", "agents", "game"])
def test_the_largest_config_is_refused_in_little_memory(lab, key):
    numbers = "[" + "0," * 7_500_000 + "0]"
    text = json.dumps(tournament() | {key: "LIST"}).replace('"LIST"', numbers)
    assert key in lab.refuse_run(text, preexec_fn=memory_limit(400))


@needs_plain_build
@pytest.mark.parametrize("method", ["spsa", "grid"])
def test_the_longest_tune_starts_in_little_memory_and_stops(lab, method):
    limited = ["prlimit", f"--as={400 << 20}"]
    config = tune(agent="alphabeta:depth=1", method=method, max_games=1e10)
    config["parameters"] = {"weight_tempo": {"min": 0, "max": 1}}
    run = lab.start(config, threads=1, launcher=limited)
    run.pause_beyond(10)
    assert run.finish(signal.SIGTERM) == 130


def test_a_model_too_large_for_any_machine_is_refused(lab):
    parameters = {
        f"weight_{name}": {"min": 0, "max": 1} for name in ("holdings", "tempo", "mobility")
    }
    assert "spsa" in lab.refuse_run(tune(agent="alphabeta", parameters=parameters, max_games=1e10))


@needs_plain_build
def test_too_many_threads_get_our_own_message(lab):
    command = ("run", lab.write(tournament()), "--threads", 500)
    assert "--threads" in lab.call(*command, status=1, preexec_fn=memory_limit(400)).stderr


def test_the_default_threads_follow_omp_num_threads_and_say_so(lab):
    done = lab.call("check", lab.write(tournament()), launcher=["env", "OMP_NUM_THREADS=1"])
    explained = "1 thread, because of OMP_NUM_THREADS" in done.stdout
    assert explained == (len(os.sched_getaffinity(0)) > 1)


@pytest.mark.parametrize("text", ['"c3","b2"\r\n"a1","e5"\r\n', 'sep=;\n"c3";"b2";\na1;e5;\n;;\n'])
def test_openings_from_a_spreadsheet_give_the_same_run(lab, text):
    def games(content, out):
        openings = {"file": lab.write(content, "lines.csv")}
        config = tournament(game="choko", openings=openings, games_per_pairing=4)
        return lab.run(config, out).games_bytes

    assert games(text, "saved") == games("c3 b2\na1 e5\n", "clean")


@pytest.mark.parametrize("blank", ["\f", "\v", " \t", ";\f,"])
def test_white_space_of_any_kind_is_no_opening(lab, blank):
    def config(text):
        return tournament(game="choko", openings={"file": lab.write(text, "lines.txt")})

    padded = lab.run(config(f"c3 b2\n{blank}\na1 e5{blank}\n"), "padded")
    assert padded.games_bytes == lab.run(config("c3 b2\na1 e5\n"), "clean").games_bytes
    assert "there are no openings in it" in lab.refuse_run(config(blank))


def test_a_header_among_the_openings_is_called_one(lab):
    openings = {"file": lab.write("first,second\nc3,b2\n", "lines.csv")}
    assert "header" in lab.refuse_run(tournament(game="choko", openings=openings))


def test_the_schema_gives_each_game_its_own_tables(lab):
    validator = jsonschema.Draft7Validator(json.loads(lab.call("schema").stdout))
    agents = ["random", {"type": "mcts", "endgame_tables": 20}]
    assert validator.is_valid(tournament(game="kalah", agents=agents))
    assert not validator.is_valid(tournament(game="choko", agents=agents))


@needs_plain_build
def test_plot_from_a_program_copied_alone_works_or_says_what_to_do(lab):
    lab.run(tournament())
    alone = shutil.copy(PITLAB, lab.folder)
    done = subprocess.run(
        [alone, "plot", "run"],
        cwd=lab.folder,
        env={},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == 0 or "share/pitlab" in done.stderr


def test_the_launcher_of_another_mpi_is_refused(lab):
    launcher = ["env", "PMI_SIZE=2", "OMPI_MCA_ess_singleton_isolated=1", "OMPI_MCA_btl=self"]
    assert "started as 2 ranks" in lab.refuse_run(tournament(), launcher=launcher)


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes of address space")
def test_memory_follows_the_budget_and_a_failure_names_its_option(lab):
    limit = ["prlimit", "--as=1000000000"]
    agents = [{"type": "mcts", "iterations": list(range(1, 11)), "grave": True, "reuse": True}]
    lab.run(tournament(agents=agents, games_per_pairing=2), launcher=limit)
    for agent, option in [
        ("mcts:iterations=1e9,memory_mb=9999,cutoff=true,cutoff_plies=0", "memory_mb"),
        ("alphabeta:table_mb=9999", "table_mb"),
    ]:
        assert option in lab.call("search", "choko", agent, launcher=limit, status=1).stderr


def test_tasks_that_srun_did_not_connect_are_told_what_to_pass(lab):
    variables = os.environ | {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "4"}
    assert "--mpi=pmix" in lab.refuse_run(tournament(), env=variables)


def test_solving_again_rebuilds_a_table_with_one_flipped_bit(lab):
    cache = {"env": os.environ | {"PITLAB_CACHE": str(lab.folder / "cache")}}
    lab.call("solve", "choko:sticks=2", "--all", **cache)
    (table,) = lab.folder.glob("cache/*/hand0-2v2.table")
    sound = table.read_bytes()
    for command in (
        ["solve", "choko:sticks=2", "--all"],
        ["search", "choko", "mcts:endgame_tables=4"],
    ) * 2:
        table.write_bytes(sound[:30] + bytes([sound[30] ^ 4]) + sound[31:])
        lab.call(*command, **cache)
        assert table.read_bytes() == sound
