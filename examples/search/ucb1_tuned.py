"""UCB1-Tuned (Auer, Cesa-Bianchi and Fischer 2002), as a selection rule.

pitlab search kalah mcts:selection=examples/search/ucb1_tuned.py,max_variance=0.2
"""

import math

import pitlab

options = {
    "exploration": pitlab.Option(1.0, min=0, max=1000),
    "max_variance": pitlab.Option(0.25, min=0, max=1, help="the cap on the bound of variance"),
}


def score(
    parent: pitlab.Node, child: pitlab.Node, exploration: float, max_variance: float
) -> float:
    log_ratio = math.log(parent.visits) / child.visits
    variance_bound = child.variance + math.sqrt(2 * log_ratio)
    return child.mean + exploration * math.sqrt(log_ratio * min(max_variance, variance_bound))
