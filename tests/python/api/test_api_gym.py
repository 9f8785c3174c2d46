"""The Gymnasium environments. scripts/test also runs this with the oldest version that we allow."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit, vector

import pitlab
from pitlab.gym import Env, VectorEnv

GAME = "kalah:holes=3,seeds=2"


def first_legal(info):
    return info["action_mask"].argmax(axis=-1)


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in theirs], list(theirs.values())
    if isinstance(theirs, tuple | list) or getattr(theirs, "dtype", None) == np.dtype(object):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    else:
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("limit", [None, 2])
def test_a_vector_steps_as_gymnasiums_own_does(mode, limit):
    # With one hole to choose from at a time, the opponent needs no chance, and both play alike.
    keywords = {"opponent": "alphabeta:depth=20", "player": 1, "illegal": "loses"}
    game = "kalah:holes=2,seeds=2"
    ours = VectorEnv(game, 3, max_episode_steps=limit, autoreset_mode=mode, **keywords)
    make = [lambda: TimeLimit(Env(game, **keywords), limit or 1000)] * 3
    theirs = SyncVectorEnv(make, autoreset_mode=mode)
    assert_same(ours.reset(seed=1), theirs.reset(seed=1))
    rng = np.random.default_rng(1)
    ends = 0
    for _ in range(60):
        actions = rng.integers(3, size=3)
        expected = theirs.step(actions)
        assert_same(ours.step(actions), expected)
        ended = expected[2] | expected[3]
        ends += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            observation, _ = ours.reset(options={"reset_mask": ended})
            assert_same(observation, theirs.reset(options={"reset_mask": ended})[0])
    assert ends > 20


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_episode_statistics_are_those_of_the_episodes(mode):
    env = vector.RecordEpisodeStatistics(VectorEnv(GAME, 4, reward="margin", autoreset_mode=mode))
    _, info = env.reset(seed=1)
    lengths, episodes = np.zeros(4, int), 0
    for _ in range(50):
        lengths += info["action_mask"].any(axis=1)
        _, rewards, ended, _, info = env.step(first_legal(info))
        for index in np.flatnonzero(ended):
            assert info["episode"]["r"][index] == rewards[index]
            assert info["episode"]["l"][index] == lengths[index]
            lengths[index] = 0
            episodes += 1
    assert episodes > 20


def test_the_standard_wrappers_take_it():
    listed = vector.DictInfoToList(VectorEnv(GAME, 2, max_episode_steps=1))
    _, infos = listed.reset(seed=1)
    *_, infos = listed.step(np.array([first_legal(info) for info in infos]))
    assert [info["final_info"]["player"] in (1, 2) for info in infos] == [True, True]
    normalized = vector.NormalizeObservation(VectorEnv(GAME, 2, autoreset_mode="NextStep"))
    _, info = normalized.reset(seed=1)
    assert np.isfinite(normalized.step(first_legal(info))[0]).all()


def test_make_passes_on_the_usual_keywords():
    assert gymnasium.make("pitlab/Game-v0", game=GAME, render_mode=None).reset()
    env = gymnasium.make("pitlab/Game-v0", game=GAME, render_mode="ansi", player=1)
    _, info = env.reset(seed=1)
    assert env.render() == str(pitlab.Game(GAME).start())
    ended = False
    while not ended:
        _, _, ended, _, info = env.step(first_legal(info))
    assert "to move" not in env.render()
    envs = gymnasium.make_vec("pitlab/Game-v0", 2, game="choko", max_episode_steps=2)
    _, info = envs.reset(seed=1)
    for expected in (False, True, False, True):
        *_, truncated, info = envs.step(first_legal(info))
        assert truncated.tolist() == [expected] * 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [Env, lambda *game: VectorEnv(game[0], 3, game[1])])
def test_a_copy_plays_on_alike(make, clone):
    env = make("jimafesosh:max_rounds=2", "mcts:iterations=5")
    _, info = env.reset(seed=3)
    *_, info = env.step(first_legal(info))
    twin = clone(env)
    for _ in range(80):
        step = env.step(first_legal(info))
        assert_same(twin.step(first_legal(info)), step)
        info = step[-1]
        if step[2] is True:
            start = env.reset()
            assert_same(twin.reset(), start)
            info = start[1]


def test_an_ended_game_has_no_actions_until_it_is_reset():
    env = Env(GAME, seed=None)
    _, info = env.reset()
    ended = False
    while not ended:
        _, _, ended, _, info = env.step(first_legal(info))
    assert not env.action_masks().any()
    with pytest.raises(pitlab.InputError, match="reset"):
        env.step(0)


@pytest.mark.parametrize("seed", [7, list(range(8))])
def test_a_seed_is_never_ignored(seed):
    def start(mask):
        env = VectorEnv("choko", 8, player=2, autoreset_mode="Disabled")
        env.reset()
        return env.reset(seed=seed, options={"reset_mask": mask})[0]

    assert (start([True] * 8) == start([True] * 8)).all()
    with pytest.raises(pitlab.InputError, match="reset_mask"):
        start([True, False] * 4)
