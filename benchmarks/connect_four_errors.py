"""Prints the share of Connect Four positions in which each agent's move loses value.

Needs the pitlab package. The suite has a JSON object on each line: its `set`, the `moves` that lead
to the position, as in "4453", and the mover's `results` for the seven columns, as in "LLWWD-L".
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import pitlab


def print_errors(agent_text: str, suite: list[dict[str, str]]) -> None:
    game = pitlab.Game("connect_four")
    agent = pitlab.Agent(game, agent_text)
    errors: Counter[str] = Counter()
    evaluations = 0
    for number, position in enumerate(suite):
        agent.new_game(number)
        decision = agent.search(game.start().play(" ".join(position["moves"])))
        results = position["results"]
        best = next(result for result in "WDL" if result in results)
        errors[position["set"]] += results[int(decision.move) - 1] != best
        evaluations += decision.network_evaluations
    print(f"{agent_text}: {evaluations / len(suite):.0f} evaluations a move")
    for name, count in Counter(position["set"] for position in suite).items():
        print(f"  {name:17} {errors[name] / count:6.1%} of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("agents", nargs="*", default=["mcts:preset=strong-3,iterations=600"])
    options = parser.parse_args()
    suite = [json.loads(line) for line in options.suite.read_text().splitlines()]
    for agent in options.agents:
        print_errors(agent, suite)


if __name__ == "__main__":
    main()
