// Internal. Lets an agent that knows only a game's plain rules play it under `pie` and `komi`. The
// agent is told the komi, and the pie rule is handled at the root, by asking it for values.
#pragma once

#include <pitlab/agents/agent.hpp>

#include <memory>

namespace pitlab::internal {

// What must be known of a search, for the values of its Decisions to decide the pie rule.
struct ValueScale {
  double even = 0;  // The value of a position that favours neither player.
  Budget default_budget{};
};

// `agent` plays the plain game. If there is a `judge`, that takes its place in valuing positions
// for the pie rule, and the `scale` is the judge's.
std::unique_ptr<Agent> for_variant(const AnyGame& game, std::unique_ptr<Agent> agent,
                                   const ValueScale& scale, std::unique_ptr<Agent> judge = nullptr);

}  // namespace pitlab::internal
