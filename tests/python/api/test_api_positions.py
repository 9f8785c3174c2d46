import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import pitlab
from pitlab import Agent, Game, InputError, State


def test_states_agree_with_the_command_line(game, command):
    state, moves, routes = game.start(), [], {}
    while not state.is_over:
        moves.append(state.random_move(len(moves)))
        state = state.play(moves[-1])
        routes[state.to_move] = state, " ".join(moves)
    for state, route in routes.values():
        assert pickle.loads(pickle.dumps(game.start().play(route))) == state
        shown = command("show", str(game), "--moves", route, "--json")
        assert json.loads(shown.stdout) == {
            "game": str(game),
            "position": state.position,
            "to_move": state.to_move,
            "legal": state.legal_moves,
            "winner": state.winner,
            "end": state.end,
        }
    assert command("show", str(game)).stdout == f"{game.start()}\n"


def test_playing_leaves_a_state_as_it_was(game):
    state = game.start()
    after = state.play(state.legal_moves[0])
    assert state == game.start() != after
    assert len({state, game.start(), after}) == 2
    with pytest.raises(AttributeError):
        state.position = after.position


def test_states_survive_pickling(game, random_states):
    states = list(random_states(game))
    for state, copy in zip(states, pickle.loads(pickle.dumps(states)), strict=True):
        assert copy == state == eval(repr(state))
        assert (copy.legal_moves, copy.winner) == (state.legal_moves, state.winner)
        assert (copy.observation(1) == state.observation(1)).all()


def test_equality_takes_the_rules_into_account():
    assert Game("choko") == Game("choko:double_capture=false")
    assert Game("choko").start() != Game("choko:double_capture=true").start()
    assert Game("choko") != "choko"


def test_lots_follow_their_odds(random_states):
    game = Game("jimafesosh:lot_chance=0.2")
    lot = next(state for state in random_states(game) if state.to_move == "lot")
    drawn = [lot.random_move(seed) for seed in range(2000)]
    assert min(map(drawn.count, lot.legal_moves)) == pytest.approx(400, abs=80)


def test_a_search_is_that_of_the_command_line(game, command):
    spec = "mcts:iterations=200"
    state = game.start().play(game.start().legal_moves[0])
    arguments = ["--position", state.position, "--seed", "7", "--json"]
    expected = json.loads(command("search", str(game), spec, *arguments).stdout)
    del expected["time_ms"]
    expected["line"] = tuple(expected["line"])
    assert Agent(game, spec, seed=7).search(state) == pitlab.Decision(**expected)


def test_new_game_restarts_the_random_stream():
    state = Game("choko").start()
    agent = Agent(state.game, "random", seed=3)
    moves = [agent.choose(state) for _ in range(10)]
    agent.new_game(3)
    assert [agent.choose(state) for _ in range(10)] == moves
    assert len(set(moves)) > 1


def test_threads_can_share_an_agent():
    state = Game("choko").start()
    shared, alone = (Agent(state.game, "mcts:iterations=300") for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(shared.search, [state] * 12))
    assert set(found) == {alone.search(state) for _ in range(12)}


def test_the_solver_agrees_with_minimax():
    def minimax(state):
        if state.is_over:
            return {1: 1, 0: 0, 2: -1}[state.winner]
        best = max if state.to_move == 1 else min
        return best(minimax(state.play(move)) for move in state.legal_moves)

    state = Game("kalah:holes=3,seeds=2").start()
    solution = pitlab.solve(state, memory_mb=16)
    assert solution.solved
    assert {move: value.winner for move, value in solution.moves.items()} == {
        move: {1: 1, 0: 0, -1: 2}[minimax(state.play(move))] for move in state.legal_moves
    }
    assert solution.margin == max(value.margin for value in solution.moves.values())


def test_an_unsolved_position_has_no_winner():
    solution = pitlab.solve(Game("choko:quiet_limit=50").start(), memory_mb=1, nodes=100)
    assert (solution.solved, solution.winner, solution.margin) == (False, None, None)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda: Game("kalah:seeds=0"), ["show", "kalah:seeds=0"]),
        (lambda: State(Game("choko"), "é"), ["show", "choko", "--position", "é"]),
        (lambda: Game("choko").start().play("c3 c3"), ["show", "choko", "--moves", "c3 c3"]),
        (lambda: Agent(Game("choko"), "mcts:iters=1"), ["search", "choko", "mcts:iters=1"]),
        (lambda: pitlab.run("missing.json"), ["run", "missing.json"]),
        (lambda: pitlab.open_run("nowhere"), ["report", "nowhere"]),
    ],
)
def test_errors_have_the_messages_of_the_command_line(call, arguments, command):
    with pytest.raises(InputError) as raised:
        call()
    done = command(*arguments)
    assert (done.returncode, done.stderr) == (2, f"error: {raised.value}\n")


@pytest.mark.parametrize(
    "call",
    [
        pitlab.solve,
        State.observation,
        lambda state: state.random_move(1),
        lambda state: state.play("1"),
        lambda state: Agent(state.game, "random").choose(state),
    ],
)
def test_a_finished_game_has_no_move(call, game, random_states):
    *_, last = random_states(game, games=1)
    with pytest.raises(InputError, match="the game is over"):
        call(last)


def test_arguments_are_checked():
    state = Game("kalah").start()
    with pytest.raises(InputError, match="plays choko, not kalah"):
        Agent(Game("choko"), "random").choose(state)
    with pytest.raises(InputError, match="memory_mb"):
        pitlab.solve(state, memory_mb=0)
    with pytest.raises(InputError, match="seed"):
        Agent(state.game, "random", seed=-1)
    with pytest.raises(InputError, match="player"):
        state.observation(0)
