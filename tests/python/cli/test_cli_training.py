"""Training, and networks as files."""

import json
import re
import shutil

import numpy as np
import pytest
from cli_harness import ROOT, Run, tournament, train, tune
from safetensors import safe_open
from safetensors.numpy import load_file, save_file


def network_of(run):
    return (run.folder / "network.safetensors").read_bytes()


@pytest.fixture(scope="module")
def trained(module_lab):
    return module_lab.run(train(opponents=["random", "alphabeta:depth=2"]))


@pytest.fixture
def net(lab, trained):
    return shutil.copy(trained.folder / "network.safetensors", lab.folder / "net.safetensors")


def with_network(path="net.safetensors", **changes):
    agent = {"name": "net", "type": "alphabeta", "depth": 2, "network": path}
    return tournament(**{"game": train()["game"], "agents": [agent, "random"], **changes})


@pytest.mark.parametrize("agent", ["alphabeta:depth=1", "mcts:iterations=8,minimax_weight=1"])
@pytest.mark.slow
def test_a_tiny_game_is_learnt_to_perfect_play(lab, agent):
    config = train(game="kalah:holes=2,seeds=3", agent=agent, max_games=4000, random_moves=0.3)
    config["learning_rate"] = 0.01  # Such short games give few steps.
    rates = [float(row["mistake_rate"]) for row in lab.run(config).table("learning")]
    assert rates[0] > 0 and rates[-1] == 0


def test_the_curve_has_each_checkpoint_against_each_opponent(trained):
    rows = trained.table("learning", opponent="random")
    assert [int(row["games"]) for row in rows] == [16, 32, 64, 128, 256]
    seconds = [float(row["cpu_s"]) for row in rows]
    assert seconds == sorted(set(seconds)) and seconds[0] > 0
    assert len(trained.table("learning")) == 2 * len(rows)
    assert {row["games"] for row in trained.table("pairings", agent="trained")} == {"10"}
    assert "40 fresh validation games" in trained.findings
    summary = (trained.folder / "summary.md").read_text()
    assert len(re.findall(r"^\| (random|alphabeta\S*) +\| +256 \|.*%", summary, re.M)) == 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["choko:quiet_limit=10", "jimafesosh:max_rounds=2"])
def test_threads_and_instruction_sets_change_no_network(lab, monkeypatch, game):
    config = train(game=game, max_games=32)
    usual = lab.run(config, "usual", threads=3)
    monkeypatch.setenv("PITLAB_ISA", "scalar")
    alone = lab.run(config, "alone", threads=1)
    assert network_of(usual) == network_of(alone) and usual.games_bytes == alone.games_bytes


@pytest.mark.slow
def test_a_joint_report_tells_trained_networks_apart(lab, trained):
    other = lab.run(train(seed=9), "other")
    ratings = lab.json("report", trained.folder, "other", "--out", "apart")["ratings"]
    assert {"trained (other)", f"trained ({trained.folder})"} < {row["agent"] for row in ratings}
    agents = [{"file": "other/trained_agent.json", "name": "trained"}, "random"]
    used = lab.run(tournament(game=train()["game"], agents=agents), "used")
    joint = lab.json("report", other.folder, used.folder, "--out", "both")
    assert joint["games"] == 40 + used.summary["games"]
    assert lab.json("report", "both")["games"] == joint["games"]


def test_first_moves_leave_the_amount_of_self_play_alone(lab):
    run = lab.run(train(max_games=20, openings={"first_moves": 3}))
    assert run.summary["config"]["max_games"] == 20


@pytest.mark.slow
def test_a_training_resumes_after_each_kill(lab):
    config = train(max_games=2000, agent="alphabeta:nodes=150")
    whole = lab.run(config, "whole")
    for games in (0, 300, 900):
        run = lab.start(config, threads=1)
        run.pause_beyond(games)
        run.kill_all()
        assert not lab.json("report", "run")["complete"]
    resumed = lab.run(config)
    assert network_of(resumed) == network_of(whole) and resumed.games_bytes == whole.games_bytes


def test_raising_max_games_extends_a_training(lab):
    config = train(agent="alphabeta:nodes=30")
    first = lab.run(config)
    before, games = network_of(first), first.table("games")
    run = lab.run(config | {"max_games": 1024})
    assert run.table("games")[: len(games)] == games and network_of(run) != before
    curve = [int(row["games"]) for row in run.table("learning")]
    assert curve == [16, 32, 64, 128, 256, 512, 1024]
    assert "from 1024 games" in run.findings and "in 40 fresh validation games" in run.findings
    assert run.row("pairings", agent="trained")["games"] == "40"
    assert "max_games" in lab.refuse_run(config)


def test_lost_games_are_played_again_by_a_network_that_was_not_stored(lab):
    config = train(max_games=512)
    run = lab.run(config)
    expected, network = run.games_bytes, network_of(run)
    assert sum(len(note) > 100 for (note,) in run.sql("SELECT note FROM notes")) == 7
    lost = run.table("games", first="generation-21")[0]["id"]
    run.sql(f"UPDATE games SET checksum = 0 WHERE {lost} BETWEEN first_id AND last_id")
    lab.run(config)
    assert run.games_bytes == expected and network_of(run) == network


@pytest.mark.parametrize("agent", ["alphabeta:nodes=60", "mcts:iterations=30,solver=true"])
def test_self_play_starts_at_random_and_ends_at_a_true_proof(lab, agent):
    game = "connect_four:columns=4,rows=4"
    run = lab.run(train(game=game, agent=agent, max_games=64, start_plies=5, hidden=8))
    games = [row for row in run.table("games") if row["first"] == row["second"]]
    assert {row["opening_plies"] for row in games} == set("012345")
    starts = {" ".join(row["moves"].split()[: int(row["opening_plies"])]): row for row in games}
    assert len({row["opening"] for text, row in starts.items() if len(text) == 1}) == sum(
        len(text) == 1 for text in starts
    )
    proven = {row["score"]: row["moves"] for row in games if row["end"] == "proven"}
    assert len(proven) > 1
    for score, moves in proven.items():
        winner = lab.json("solve", game, "--moves", moves)["winner"]
        assert score == ["0.5", "1", "0"][winner]
    assert "proven" in lab.call("replay", "run", run.table("games", end="proven")[0]["id"]).stdout


def test_a_training_of_an_earlier_release_reports_and_says_how_to_go_on(lab):
    old = ROOT / "tests/runs/training-format-2/train"
    shutil.copytree(old, lab.folder / "run", ignore=shutil.ignore_patterns("*.csv"))
    summary = lab.json("report", "run")
    assert summary["complete"] and Run(lab.folder / "run").has_games_of(Run(old))
    assert "trained_agent.json" in lab.refuse_run(summary["config"])
    further = lab.run(train(agent={"file": "run/trained_agent.json"}), "further")
    assert load_file(further.folder / "network.safetensors")["policy.weight"].shape[1] == 2


def test_a_proven_game_has_no_margin(lab):
    run = lab.run(train(game="kalah:holes=2,seeds=1", agent="alphabeta:depth=30", max_games=64))
    proven = run.table("games", end="proven")
    assert proven and {row["margin"] for row in proven} == {""}


def test_a_trained_mcts_plays_by_its_policy(lab):
    lab.run(train(agent="mcts:iterations=8", max_games=16))
    assert "selection" not in json.loads((lab.folder / "run/trained_agent.json").read_text())


def test_the_policy_can_be_left_out(lab):
    run = lab.run(train(policy=False, max_games=16))
    assert "policy.weight" not in load_file(run.folder / "network.safetensors")


def test_the_trained_agent_plays_and_can_be_trained_further(lab, trained):
    agent = {"file": str(trained.folder / "trained_agent.json")}
    run = lab.run(tournament(game=train()["game"], agents=[agent, "random"]))
    (copy,) = (run.folder / "networks").iterdir()
    assert copy.read_bytes() == network_of(trained)
    further = lab.run(train(agent=agent, learning_rate=1e-6), "further")
    before, after = (load_file(r.folder / "network.safetensors") for r in (trained, further))
    assert 0 < np.abs(before["hidden.weight"] - after["hidden.weight"]).max() < 0.01


def test_a_run_knows_a_network_by_its_content(lab, net):
    run = lab.run(with_network())
    moved = net.rename(lab.folder / "Moved.safetensors")
    lab.run(with_network(moved.name, games_per_pairing=22))
    with safe_open(moved, "numpy") as file:
        about = file.metadata()
    assert (about["game"], about["inputs"]) == (train()["game"], "kalah-1")
    save_file(load_file(moved) | {"output.bias": np.ones(1)}, moved, about)
    assert "a different run" in lab.refuse_run(with_network(moved.name, games_per_pairing=22))
    lab.run(with_network(moved.name), "other")
    assert "two different agents" in lab.refuse("report", "run", "other", "--out", "both")
    moved.unlink()
    again = lab.run_file(lab.write(run.summary["config"], "run/config.json"), "again")
    assert again.games_bytes == run.games_bytes


def test_a_tune_chooses_among_networks(lab, net):
    choices = {"network": {"values": [net.name, "untrained"]}}
    run = lab.run(tune(game=train()["game"], agent="alphabeta:depth=1", parameters=choices))
    (copy,) = (run.folder / "networks").iterdir()
    assert {row["network"] for row in run.table("trials")} == {"untrained", f"networks/{copy.name}"}
    tuned = {"file": "run/tuned_agent.json"}
    lab.run(tournament(game=train()["game"], agents=[tuned, "random"]), "used")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"hidden.bias": np.zeros(3)}, "hidden.bias must have the shape [128]"),
        ({"output.bias": np.array([np.nan])}, "holds nan"),
        ({"output.bias": np.array([99.0])}, "holds 99"),
        ({"output.bias": np.zeros(1, np.int8)}, "of type 'I8'"),
        ({"hidden.weight": np.zeros((128, 9))}, "takes 9 inputs"),
        ({"hidden.weight": np.zeros((600, 300))}, "600 hidden units"),
        ({"policy.weight": np.zeros((2, 128))}, "policy.bias must have the shape [2]"),
        ({"second.weight": np.zeros(1)}, "tensors beyond"),
    ],
)
def test_a_wrong_network_is_refused_by_name(lab, net, change, complaint):
    save_file(load_file(net) | change, net, {"game": "kalah", "inputs": "kalah-1"})
    message = lab.refuse_run(with_network())
    assert complaint in message and net.name in message and "config.json:" in message


def test_other_files_are_refused_by_name(lab, net):
    assert "not choko" in lab.refuse_run(with_network(game="choko"))
    assert "transfer=true" in lab.refuse("check", lab.write(with_network(game="kalah")))
    for size, complaint in ((1000, "cut short"), (0, "not a safetensors"), (41 * 10**6, "limit")):
        with net.open("r+b") as file:
            file.truncate(size)
        message = lab.refuse("search", "kalah", f"mcts:network={net.name}")
        assert complaint in message and net.name in message
    assert "cannot read the network nowhere" in lab.refuse_run(with_network("nowhere"))
    assert "own are strong-3" in lab.refuse_run(with_network("strong3"))


def test_only_a_search_can_be_trained(lab):
    assert "only alphabeta and mcts" in lab.refuse_run(train(agent="random"))
    taken = [{"name": "trained", "type": "random"}]
    assert "is kept for" in lab.refuse_run(train(opponents=taken))
    checked = lab.json("check", lab.write({"experiment": "train", "game": "kalah"}))
    assert checked["games"] > 10_000 and "nodes" in json.dumps(checked["config"]["agent"])


@pytest.mark.slow
def test_further_training_is_measured_against_its_starting_network(lab, net):
    config = train(game="kalah:holes=4,seeds=3", agent="alphabeta:depth=1,network=net.safetensors")
    assert "has 128 hidden units" in lab.refuse_run(config | {"hidden": 16})
    run = lab.run(config)
    assert "Elo on the starting network" in run.findings
    assert run.summary["config"]["learning_rate"] == 0.0002
    assert {row["agent"] for row in run.table("ratings")} == {"trained", "starting network"}
    assert (
        lab.run_file(lab.write(run.summary["config"], "run/again.json"), "again").games_bytes
        == run.games_bytes
    )


@pytest.mark.slow
def test_two_trainings_join_under_their_agents_names(lab, trained):
    for name in "ab":
        lab.run(train(agent={"name": name, "type": "alphabeta", "depth": 1}, seed=ord(name)), name)
    assert json.loads((lab.folder / "a/trained_agent.json").read_text())["name"] == "a"
    ratings = lab.json("report", "a", "b", "--out", "both")["ratings"]
    assert {row["agent"] for row in ratings} == {"a", "b", "untrained"}


def test_a_networks_notes_are_blobs(trained):
    assert {type(note) for (note,) in trained.sql("SELECT note FROM notes")} == {bytes}


def test_no_damaged_byte_of_a_network_changes_its_play(lab, net):
    sound = net.read_bytes()
    header_end = 8 + int.from_bytes(sound[:8], "little")
    places = np.random.default_rng(1).integers(header_end, len(sound), 8)
    for damaged in [
        sound[:-4096] + bytes(4096),
        *(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in places),
    ]:
        net.write_bytes(damaged)
        assert "cannot be used" in lab.refuse(
            "search", train()["game"], "alphabeta:network=net.safetensors"
        )


def test_a_runs_copy_of_a_network_is_checked_against_its_name(lab):
    shutil.copy(ROOT / "data/networks/kalah.safetensors", lab.folder / "net.safetensors")
    run = lab.run(with_network(game="kalah", games_per_pairing=2))
    (copy,) = run.folder.glob("networks/*")
    copy.write_bytes(copy.read_bytes()[:-4] + bytes(4))
    assert "is damaged" in lab.refuse("search", "kalah", f"alphabeta:network={copy}")
    assert "is damaged" in lab.json("report", "run")["warnings"][0]
    assert lab.run(with_network(game="kalah", games_per_pairing=2)).warnings == ""


def test_a_network_that_another_program_saved_again(lab, net):
    def search(**status):
        return lab.call("search", train()["game"], "alphabeta:network=net.safetensors", **status)

    with safe_open(net, "numpy") as file:
        metadata = file.metadata()
    tensors = {name: array / 2 for name, array in load_file(net).items()}
    save_file(tensors, net, metadata | {"notes": "x" * 70_000})
    search()
    save_file(tensors, net)
    assert 'metadata={"game"' in search(status=2).stderr
    save_file(tensors, net, metadata)
    length = int.from_bytes(net.read_bytes()[:8], "little")
    header = json.loads(net.read_bytes()[8 : 8 + length])
    header["output.weight"]["data_offsets"] = header["hidden.bias"]["data_offsets"]
    text = json.dumps(header).encode()
    net.write_bytes(len(text).to_bytes(8, "little") + text + net.read_bytes()[8 + length :])
    assert "overlap" in search(status=2).stderr
