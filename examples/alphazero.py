"""A small AlphaZero (Silver et al. 2018) in numpy: search guides a network, which guides search.

python examples/alphazero.py --game kalah:holes=4,seeds=3
"""

import argparse
import tempfile
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import pitlab

Floats = NDArray[np.float32]
HIDDEN_UNITS = 128
BATCH_SIZE = 128
EXPLORING_MOVES = 10  # A game's first choices are sampled by visit count; later ones are the best.
REPLAY_BUFFER_SIZE = 50_000


class Example(NamedTuple):
    observation: Floats
    legal: NDArray[np.bool_]
    policy: Floats
    result: float  # For the mover.


class Network:
    """Two hidden layers. The first output is the value, and the others are the policy's logits."""

    def __init__(self, game: pitlab.Game, rng: np.random.Generator) -> None:
        # Observations are mostly small fractions, so the first layer's weights start large.
        sizes = [
            game.start().observation(1).size,
            HIDDEN_UNITS,
            HIDDEN_UNITS,
            1 + len(game.actions),
        ]
        # Each layer is a matrix of weights, with the biases as its last row.
        self.layers = [
            np.vstack(
                [rng.normal(0, scale / rows**0.5, (rows, columns)), np.zeros(columns)]
            ).astype("f")
            for rows, columns, scale in zip(sizes, sizes[1:], (8, 1, 0.1), strict=False)
        ]
        self.mean_squares = [np.ones_like(layer) * 1e-4 for layer in self.layers]

    def activations(self, observations: Floats) -> list[Floats]:
        outputs = [observations]
        for layer in self.layers:
            output = outputs[-1] @ layer[:-1] + layer[-1]
            outputs.append(output if layer is self.layers[-1] else np.maximum(output, 0))
        return outputs

    def __call__(self, observations: Floats) -> tuple[Floats, Floats]:
        """Returns values and priors. The search renormalizes the priors over the legal moves."""
        output = self.activations(observations)[-1]
        return np.tanh(output[:, 0]), np.exp(np.clip(output[:, 1:], -30, 30))

    def learn(self, batch: list[Example], rate: float) -> float:
        """One step of RMSProp on the squared error and the cross-entropy. Returns their sum."""
        observations, legal, policies, results = map(np.array, zip(*batch, strict=True))
        activations = self.activations(observations)
        values = np.tanh(activations[-1][:, 0])
        priors = np.exp(np.clip(activations[-1][:, 1:], -30, 30)) * legal
        priors /= priors.sum(1, keepdims=True)
        errors = values - results
        deltas = np.column_stack([2 * errors * (1 - values**2), priors - policies]) / len(batch)
        for i in reversed(range(len(self.layers))):
            gradient = np.vstack([activations[i].T @ deltas, deltas.sum(0)])
            deltas = (deltas @ self.layers[i][:-1].T) * (activations[i] > 0)
            self.mean_squares[i] += 0.01 * (gradient**2 - self.mean_squares[i])
            self.layers[i] -= rate * gradient / (np.sqrt(self.mean_squares[i]) + 1e-8)
        return float(np.mean(errors**2 - (policies * np.log(priors + 1e-12)).sum(1)))


def play_game(game: pitlab.Game, agent: pitlab.Agent, rng: np.random.Generator) -> list[Example]:
    agent.new_game(int(rng.integers(2**63)))
    actions = game.actions
    state = game.start()
    searched: list[tuple[pitlab.State, Floats]] = []
    while not state.is_over:
        if state.to_move == "lot" or len(state.legal_moves) == 1:
            state = state.play(state.random_move(int(rng.integers(2**63))))
            continue
        decision = agent.search(state)
        visits = np.array([decision.visits.get(move, 0) for move in actions])
        shares = visits / visits.sum()
        searched.append((state, shares.astype(np.float32)))
        exploring = len(searched) <= EXPLORING_MOVES
        state = state.play(
            actions[rng.choice(len(actions), p=shares)] if exploring else decision.move
        )

    examples = []
    twin_actions = game.twin_actions
    for position, policy in searched:
        result = 0.0 if state.winner == 0 else 1.0 if state.winner == position.to_move else -1.0
        # Each symmetric image of the position is a further example.
        for image, image_actions in zip(position.twins(), twin_actions, strict=True):
            permuted = np.zeros_like(policy)
            permuted[image_actions] = policy
            examples.append(Example(image.observation(), image.legal_mask(), permuted, result))
    return examples


def score_against_uct(game: pitlab.Game, search: str, network: Network, games: int) -> str:
    config = {
        "experiment": "tournament",
        "game": game,
        "agents": [
            {"name": "learner", "type": search, "evaluator": "network"},
            {"name": "uct", "type": search.split(",")[0]},
        ],
        "games_per_pairing": games,
        "openings": {"random_plies": 2},
    }
    with tempfile.TemporaryDirectory() as folder:
        run = pitlab.run(config, folder, evaluators={"network": network}, threads=1)
    row = next(row for row in run.summary["pairings"] if row["agent"] == "learner")
    return f"{row['score']:.1%} ({row['score_low']:.1%} to {row['score_high']:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", type=pitlab.Game, default="kalah:holes=4,seeds=3")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--games", type=int, default=100, help="of self-play, in a generation")
    parser.add_argument("--iterations", type=int, default=64, help="of the search, a move")
    parser.add_argument("--test-games", type=int, default=400, help="against UCT, before and after")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    network = Network(options.game, rng)
    search = f"mcts:iterations={options.iterations},batch_leaves=4,exploration=1.5"
    agent = pitlab.Agent(options.game, search, evaluator=network)
    replay_buffer: deque[Example] = deque(maxlen=REPLAY_BUFFER_SIZE)
    print("before:", score_against_uct(options.game, search, network, options.test_games))
    for generation in range(options.generations):
        games = [play_game(options.game, agent, rng) for _ in range(options.games)]
        examples = [example for game in games for example in game]
        replay_buffer.extend(examples)
        pool = list(replay_buffer)
        rate = 0.002 * (1 - generation / options.generations)
        losses = [
            network.learn([pool[i] for i in rng.integers(len(pool), size=BATCH_SIZE)], rate)
            for _ in range(1 + 16 * len(examples) // BATCH_SIZE)
        ]
        print(f"generation {generation + 1}: loss {np.mean(losses):.3f}")
    print("after:", score_against_uct(options.game, search, network, options.test_games))


if __name__ == "__main__":
    main()
