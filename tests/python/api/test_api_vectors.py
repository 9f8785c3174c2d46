"""Many games at once, and arrays for learning."""

import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import pitlab
import pitlab.gym
from pitlab import Game, InputError, VectorEnv

ROOT = Path(__file__).resolve().parents[3]
ENDING = "0,0,0,0,0,1/0,0,0,0,2,0 25,20 1"


def test_each_step_equals_that_of_the_states(game):
    env = VectorEnv(game, 6)
    step = env.reset()
    ended = 0
    for _ in range(500):
        before = [env.state(i) for i in range(env.count)]
        assert (step.observation == [state.observation() for state in before]).all()
        assert (step.legal_mask == [state.legal_mask() for state in before]).all()
        assert list(step.to_move) == [state.to_move for state in before]
        actions = env.sample()
        assert env.step(actions) is step
        for i, state in enumerate(map(pitlab.State.apply, before, actions)):
            if state.to_move == "lot":
                continue
            assert step.terminated[i] == state.is_over
            assert tuple(step.rewards[i]) == {1: (1, -1), 2: (-1, 1)}.get(state.winner, (0, 0))
            assert env.state(i) == (game.start() if state.is_over else state)
            if state.is_over:
                ended += 1
                assert (step.final_observation[i] == state.observation(before[i].to_move)).all()
    assert ended > 5


def test_the_seed_decides_everything():
    def last_states(**options):
        env = VectorEnv("jimafesosh", 8, opponent="mcts:iterations=3", **options)
        env.reset()
        for _ in range(100):
            env.step(env.sample())
        return [env.state(i) for i in range(8)]

    assert last_states(seed=5) == last_states(seed=5) != last_states(seed=6)


def test_positions_and_margins():
    env = VectorEnv("kalah", 2, positions=[ENDING], reward="margin")
    env.reset()
    assert env.step([5, 5]).rewards.tolist() == [[4, -4]] * 2 and env.state(-1).position == ENDING
    with pytest.raises(InputError, match="ends every game"):
        VectorEnv("kalah", 1, positions=[ENDING], opponent="random", player=2).reset()


def test_an_opponent_plays_the_other_seat():
    env = VectorEnv("kalah", 50, opponent="alphabeta:depth=3", player=2)
    step = env.reset()
    rewards = np.zeros(2)
    for _ in range(60):
        assert (step.to_move == 2).all()
        rewards += env.step(env.sample()).rewards.sum(0)
    assert rewards[0] > 100


@pytest.mark.parametrize("action", [7, 12, -1])
def test_an_illegal_action_names_its_game_and_changes_nothing(action):
    env = VectorEnv("kalah", 3)
    step = env.reset()
    step.legal_mask[:] = True
    before = pickle.dumps(step)
    with pytest.raises(InputError, match=f"game 2: action {action}"):
        env.step([0, 1, action])
    assert pickle.dumps(step) == before and env.state(0) == env.game.start()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: VectorEnv("kalah", 0),
        lambda: VectorEnv("choko", 1, reward="margin"),
        lambda: VectorEnv("kalah", 1, player=1),
        lambda: VectorEnv("kalah", 1, positions=[]),
        lambda: VectorEnv("kalah", 1, positions=[Game("choko").start()]),
        lambda: VectorEnv("kalah", 1).step([0]),
        lambda: ((env := VectorEnv("kalah", 2)).reset(), env.step([0])),
        lambda: ((env := VectorEnv("kalah", 1)).reset(), env.step([0.5])),
    ],
)
def test_misuse_is_refused(misuse):
    with pytest.raises(InputError):
        misuse()


def test_gymnasium_accepts_the_environment(game):
    check_env(gymnasium.make("pitlab/Game-v0", game=game, illegal="loses").unwrapped)


def test_gymnasium_rewards_are_the_learners():
    single = pitlab.gym.Env("kalah", "alphabeta:depth=4", reward="margin")
    seats = set()
    for seed in range(8):
        (_, info), done = single.reset(seed=seed), False
        while not done:
            seen, reward, done, _, info = single.step(single.action_masks().argmax())
        seats.add(info["player"])
        assert reward == round(48 * (seen[6] - seen[13])) * (3 - 2 * info["player"]) < 0
    assert seats == {1, 2}

    many = gymnasium.make_vec("pitlab/Game-v0", 20, game="kalah", opponent="alphabeta:depth=4")
    _, info = many.reset(seed=1)
    results = []
    for _ in range(60):
        seen, rewards, ended, _, info = many.step(info["action_mask"].argmax(1))
        assert seen in many.observation_space
        results += list(rewards[ended])
    assert len(results) > 20 and set(results) == {-1}


def test_twins_and_their_actions_commute_with_play(game, random_states):
    images = game.twin_actions
    assert len(images) == len({tuple(row) for row in images}) == (8 if game.name == "choko" else 1)
    for state in random_states(game, 1):
        twins = state.twins()
        assert twins[0] == state and pickle.loads(pickle.dumps(twins)) == twins
        for action in np.flatnonzero(state.legal_mask()):
            assert state.apply(action).twins() == list(
                map(pitlab.State.apply, twins, images[:, action])
            )


def test_margins_features_and_playouts():
    state = Game("kalah").start().play("3")
    assert (state.margin, Game("choko").start().margin) == (1, None)
    assert state.features == {"material": 1, "holdings": -1, "mobility": -1, "tempo": 1}
    assert set(pitlab.State(state.game, ENDING).playouts(20_000)) == {4}
    assert (state.playouts(99, 2) == state.playouts(99, 2)).all()
    assert (state.playouts(99, 2) != state.playouts(99, 3)).any()


def test_a_networks_inputs_are_asked_for_by_name():
    state = Game("choko").start().play("c3")
    both = state.network_inputs("choko-1+patterns-1:5x5,holes")
    assert (both[:168] == state.network_inputs()).all() and both[168:].sum() == 4
    with pytest.raises(pitlab.InputError, match="no inputs called 'kalah-1'"):
        state.network_inputs("kalah-1")


def test_numpy_gets_the_searchs_value_from_the_shipped_file():
    weights = load_file(ROOT / "data/networks/kalah.safetensors")
    state = Game("kalah").start().play("1")

    def value(after):
        hidden = weights["hidden.weight"] @ after.network_inputs() + weights["hidden.bias"]
        output = weights["output.weight"] @ np.clip(hidden, 0, 1) ** 2 + weights["output.bias"]
        return after.features["material"] + (3 - 2 * after.to_move) * output[0]

    found = pitlab.Agent(state.game, "alphabeta:depth=1,network=kalah").search(state).value
    assert found == pytest.approx(max(-value(state.play(m)) for m in state.legal_moves), abs=0.3)


@pytest.mark.parametrize("game", ["connect_four", "hex", "breakthrough", "othello"])
def test_the_policys_rows_are_those_that_the_search_reads(game):
    path = ROOT / f"data/networks/{game}_3.safetensors"
    with safe_open(path, "np") as file:
        metadata = file.metadata()
    start = Game(game).start()
    for number, state in enumerate([start, start.play(start.legal_moves[0])]):
        weights = load_file(path)
        weights["policy.weight"][:] = weights["policy.bias"][:] = 0
        weights["policy.bias"][state.policy_rows()[-2]] = 15
        save_file(weights, f"{number}.safetensors", metadata)
        agent = pitlab.Agent(state.game, f"mcts:iterations=2,network={number}.safetensors")
        assert agent.choose(state) == state.legal_moves[-2]


def test_a_run_exports_what_its_games_hold(tournament):
    games = ["choko:quiet_limit=9", "jimafesosh:max_rounds=2"]
    config = tournament("alphabeta:depth=1", "random", game=games, games_per_pairing=4)
    run = pitlab.run(config, "out")
    with pytest.raises(InputError, match="one of the run's rule sets"):
        pitlab.export_arrays(run)
    for game in map(Game, games):
        arrays = pitlab.export_arrays("out", game)
        assert len(set(arrays["id"])) == 4
        for row in (
            dict(zip(arrays, cells, strict=True)) for cells in zip(*arrays.values(), strict=True)
        ):
            played = run["games"].iloc[row["id"]]
            moves = played["moves"].split()
            state = game.start().play(" ".join(moves[: row["ply"] - 1]))
            sign = 3 - 2 * state.to_move
            assert (row["observation"] == state.observation()).all()
            assert (row["legal_mask"] == state.legal_mask()).all()
            assert game.actions[row["action"]] == moves[row["ply"] - 1]
            assert row["result"] == sign * (2 * played["score"] - 1)
            if game.name == "jimafesosh":
                margins = run["rounds"].query(f"id == {row['id']}")["margin"]
                assert row["margin"] == sign * margins.iloc[int("round=2" in state.position)]


def test_the_alphazero_example_learns(python):
    flags = "--game kalah:holes=3,seeds=2 --generations 4 --games 25 --iterations 16 --test-games 4"
    done = python(ROOT / "examples/alphazero.py", *flags.split(), OPENBLAS_NUM_THREADS="1")
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", done.stdout)]
    assert "after:" in done.stdout and losses[-1] < losses[0], done.stderr
