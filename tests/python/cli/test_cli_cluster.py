"""Several MPI ranks on this machine."""

import os
import shutil

import pytest
from cli_harness import PITLAB, ROOT, SANITIZED, sprt, tournament, train, tune

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitized build has no MPI")
AGENTS = ["mcts:iterations=60", "mcts:iterations=61"]


@pytest.fixture
def ranks(tmp_path_factory, monkeypatch):
    if shutil.which("mpirun") is None:
        assert os.environ.get("CI") != "true", "CI must have mpirun"
        pytest.skip("mpirun is not installed")
    # Killed ranks cannot remove their shared memory, so it goes where pytest will.
    monkeypatch.setenv("OMPI_MCA_btl_vader_backing_directory", str(tmp_path_factory.mktemp("mpi")))
    flags = (
        "--oversubscribe --allow-run-as-root --bind-to none"
        " --mca btl self,vader --mca oob_tcp_if_include lo"
    )
    return lambda count: ["mpirun", "-n", str(count), *flags.split()]


@pytest.mark.parametrize(
    "config",
    [tournament(game=["choko", "jimafesosh:max_rounds=3"]), sprt(), tune()],
    ids=["tournament", "sprt", "tune"],
)
def test_three_ranks_play_the_games_of_one_process(lab, ranks, config):
    alone = lab.run(config, "alone")
    command = ("run", lab.write(config), "--out", "run", "--threads", 1, "--json")
    assert lab.call(*command, launcher=ranks(3)).stdout == alone.text("summary.json")
    assert (lab.folder / "run" / "games.csv").read_bytes() == alone.games_bytes


@pytest.mark.parametrize(
    "config",
    [tournament(agents=AGENTS, games_per_pairing=1000), tune(agent=AGENTS[0], max_games=1000)],
    ids=["tournament", "tune"],
)
def test_a_killed_job_resumes_with_another_number_of_ranks(lab, ranks, config):
    alone = lab.run(config, "alone")
    run = lab.start(config, threads=1, launcher=ranks(3))
    run.pause_beyond(0)
    run.kill_all()
    assert 0 < run.stored_games() < alone.summary["games"]
    assert lab.run(config, launcher=ranks(2)).games_bytes == alone.games_bytes


def test_ranks_train_the_network_of_one_process_against_a_file_that_only_rank_0_reads(lab, ranks):
    opponent = {"type": "alphabeta", "depth": 1, "network": "own.safetensors", "transfer": True}
    shipped = (ROOT / "data/networks/kalah.safetensors").read_bytes()
    lab.write(shipped + b" ", opponent["network"])
    config = train(opponents=[opponent])
    runs = lab.run(config, "alone"), lab.run(config, threads=1, launcher=ranks(3))
    assert (
        len({(run.games_bytes, (run.folder / "network.safetensors").read_bytes()) for run in runs})
        == 1
    )


# It writes to its log only when it moves, so merely starting it does not show that the log is one.
ENGINE = (ROOT / "examples/engine.py").read_text()
ENGINE = ENGINE.replace(
    'print("bestmove"', 'print(best, file=open(sys.argv[1], "a")); print("bestmove"'
)


def engine_match(games):
    engine = {"name": "mine", "type": "ugi", "command": ["python3", "engine.py", "log.txt"]}
    return tournament(game="kalah", agents=[engine, "random"], games_per_pairing=games)


def test_ranks_may_share_an_engine_and_its_log(lab, ranks):
    lab.write(ENGINE, "engine.py")
    lab.write("from an earlier day", "log.txt")
    assert lab.run(engine_match(1000), threads=1, launcher=ranks(3)).summary["games"] == 1000
    assert len((lab.folder / "log.txt").read_text().splitlines()) > 1000


def test_a_rank_with_another_copy_of_an_engine_plays_no_game(lab, ranks):
    lab.write(ENGINE, "engine.py")
    lab.write(ENGINE + "# edited\n", "host/engine.py")
    command = ("run", lab.write(engine_match(10**6)), "--out", "run", "--threads", "1")
    launcher = [*ranks(1), PITLAB, *command, ":", "-n", "1", "-wdir", lab.folder / "host"]
    message = lab.call(*command, launcher=launcher, status=1).stderr
    assert "rank 1: its code is not rank 0's: the file engine.py is different" in message
    assert not (lab.folder / "host" / "log.txt").exists()


def test_a_bad_config_ends_every_rank_with_one_message(lab, ranks):
    message = lab.refuse_run(tournament(games_per_pairing=3), launcher=ranks(3))
    assert message.count("must be even") == 1
