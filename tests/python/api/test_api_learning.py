import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import pitlab.aec
from pitlab import Game, InputError


def test_masks_mark_the_legal_moves(game, random_states):
    actions = np.array(game.actions)
    for state in random_states(game):
        assert sorted(actions[state.legal_mask()]) == sorted(state.legal_moves)


def test_observations_have_one_shape_and_range(game, random_states):
    states = list(random_states(game))
    first, second = (np.stack([s.observation(player) for s in states]) for player in (1, 2))
    assert first.dtype == np.float32
    assert min(first.min(), second.min()) == 0
    assert max(first.max(), second.max()) == 1
    assert (first != second).any(axis=1).all()
    for state in states:
        if state.to_move in (1, 2):
            assert (state.observation() == state.observation(state.to_move)).all()


# PettingZoo excuses only its own games, by name, from this advice against action masks.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize(
    "name", ["jimafesosh", "choko", "kalah", "connect_four", "othello", "breakthrough", "hex"]
)
def test_pettingzoo_accepts_the_environment(name):
    api_test(pitlab.aec.env(name), num_cycles=1000)
    seed_test(lambda: pitlab.aec.env(name))


def test_rewards_follow_the_winner():
    env = pitlab.aec.env("kalah:holes=3,seeds=2")
    rewards_by_winner = {}
    for seed in range(60):
        env.reset()
        rng, totals = np.random.default_rng(seed), {"player_1": 0, "player_2": 0}
        for agent in env.agent_iter():
            observation, reward, terminated, _, _ = env.last()
            totals[agent] += reward
            env.step(None if terminated else rng.choice(np.flatnonzero(observation["action_mask"])))
        rewards_by_winner[env.unwrapped.game_state.winner] = tuple(totals.values())
    assert rewards_by_winner == {1: (1, -1), 2: (-1, 1), 0: (0, 0)}


def test_the_seed_decides_the_lots():
    def last_state(seed):
        env.reset(seed=seed)
        while not env.unwrapped.game_state.is_over:
            env.step(env.last()[0]["action_mask"].argmax())
        return env.unwrapped.game_state

    env = pitlab.aec.env("jimafesosh:max_rounds=10")
    ends = [last_state(seed) for seed in range(6)]
    assert ends == [last_state(seed) for seed in range(6)]
    assert len(set(ends)) > 1


@pytest.mark.parametrize("action", [6, 12, -1, None])
def test_an_illegal_action_changes_nothing(action):
    env = pitlab.aec.env("kalah", render_mode="ansi")
    env.reset()
    with pytest.raises(InputError):
        env.step(action)
    assert env.render() == str(Game("kalah").start())
    assert not env.observe("player_2")["action_mask"].any()
