"""Shrinks a config until it runs in a moment."""

import json
import re

SMALL_BUDGETS = {
    "iterations": 8,
    "depth": 1,
    "nodes": 20,
    "time_ms": 0.01,
    "cpu_ms": 0.01,
    "endgame_tables": 3,
}


def without_comments(text):
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda found: found[1] or "", text))


def capped(amount, top):
    if isinstance(amount, list):
        return [type(top)(top * (i + 1)) for i in range(len(amount))]
    return min(float(amount), top)


def cheap_agent(agent, budget_is_shared, has_tables):
    if isinstance(agent, str):
        agent = {"name": agent, "type": agent}
    if "file" in agent:
        return agent
    kind, _, options = agent["type"].partition(":")
    agent = {**agent, "type": kind, **dict(o.split("=") for o in options.split(",") if o)}
    small = {key: capped(agent[key], top) for key, top in SMALL_BUDGETS.items() if key in agent}
    if "preset" in agent and has_tables:
        small.setdefault("endgame_tables", SMALL_BUDGETS["endgame_tables"])
    usual = {"mcts": "iterations", "alphabeta": "depth"}.get(agent["type"])
    if usual and not budget_is_shared and small.keys() <= {"endgame_tables"}:
        small[usual] = SMALL_BUDGETS[usual]
    return {**agent, **small}


def short_game(game):
    if isinstance(game, list):
        return [short_game(rule_set) for rule_set in game]
    if isinstance(game, dict) and "max_rounds" in game:
        return {**game, "max_rounds": min(game["max_rounds"], 2)}
    if isinstance(game, str) and game.startswith("jimafesosh") and "max_rounds" not in game:
        return game + ("," if ":" in game else ":") + "max_rounds=2"
    return game


def scaled_down(config):
    small = {**config, "game": short_game(config["game"])}
    shared = "budget" in config
    tables = not re.search("connect_four|othello|breakthrough|hex", str(config["game"]))
    if shared:
        small["budget"] = {key: SMALL_BUDGETS[key] for key in config["budget"]}
    for key in config.keys() & {"agents", "opponents"}:
        small[key] = [cheap_agent(agent, shared, tables) for agent in config[key]]
    if config["experiment"] == "tune":
        small.update(agent=cheap_agent(config["agent"], shared, tables), validation_games=4)
    if config["experiment"] == "train":
        agent = cheap_agent(config.get("agent", "alphabeta"), shared, tables)
        small.update(agent=agent, validation_games=4, checkpoint_games=2)
    paired = config["experiment"] in ("tournament", "analysis")
    small["games_per_pairing" if paired else "max_games"] = 2
    if "first_moves" in config.get("openings", {}):
        small["games_per_pairing"] = 12
    if "clock" in config:
        small["clock"] = {"time_ms": 20}
    return small


def smallest(lab, config, name):
    small = scaled_down(config)
    if config["experiment"] == "tune":
        refusal = lab.refuse("check", lab.write(small, name))
        small["max_games"] = int(re.search(r"needs at least (\d+)", refusal)[1])
        assert config.get("max_games", 4000) >= small["max_games"]
    return small
