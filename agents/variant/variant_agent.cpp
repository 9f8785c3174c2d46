#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/agents/variant/variant_agent.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/variant/variant_game.hpp>

#include <bit>
#include <cmath>
#include <deque>
#include <set>

namespace pitlab::internal {
namespace {

// One way in which player 1 can play out his first turn.
struct FirstTurn {
  std::vector<Move> moves;
  std::vector<AnyState> ends;  // Where it leads: one position, or a sample if chance comes next.
  double lead = -HUGE_VAL;     // Player 1's, once player 2 has taken the better side.
};

std::vector<AnyState> sample_chance(const AnyGame& game, const AnyState& state, Rng& rng) {
  constexpr int kSamples = 8;
  std::vector<AnyState> ends(game.mover(state) == Mover::kChance ? kSamples : 1, state);
  for (AnyState& end : ends) {
    for (int ply = 0; game.mover(end) == Mover::kChance; ++ply) {
      game.check_length(end, ply);
      game.play(end, game.random_move(end, rng));
    }
  }
  return ends;
}

// Lists the turns breadth first, and up to symmetry. Beyond `limit` of them, a turn is left where
// it has got to, though player 1 is still to move.
std::vector<FirstTurn> first_turns(const AnyGame& game, const AnyState& state, std::size_t limit,
                                   Rng& rng) {
  std::vector<FirstTurn> turns;
  std::set<std::uint64_t> seen;
  for (std::deque<FirstTurn> open{{{}, {state}}}; !open.empty(); open.pop_front()) {
    const FirstTurn& turn = open.front();
    const bool is_root = turn.moves.empty();
    if (!is_root && (game.mover(turn.ends[0]) != Mover::kFirst || seen.size() >= limit)) {
      turns.push_back({turn.moves, sample_chance(game, turn.ends[0], rng)});
      continue;
    }
    MoveList moves = game.legal_moves(turn.ends[0]);
    shuffle(moves, rng);
    for (const Move move : moves) {
      FirstTurn next = turn;
      next.moves.push_back(move);
      game.play(next.ends[0], move);
      if (seen.insert(game.symmetric_hash(next.ends[0])).second) open.push_back(std::move(next));
    }
  }
  return turns;
}

Budget share_of(Budget budget, std::size_t parts) {
  if (budget.nodes > 0) budget.nodes = std::max<std::uint64_t>(budget.nodes / parts, 1);
  budget.time_ms /= static_cast<double>(parts);
  budget.cpu_ms /= static_cast<double>(parts);
  return budget;
}

class VariantAgent final : public Agent {
 public:
  VariantAgent(const AnyGame& game, std::unique_ptr<Agent> agent, const ValueScale& scale,
               std::unique_ptr<Agent> judge)
      : game_(game), agent_(std::move(agent)), judge_(std::move(judge)), scale_(scale) {}

  void new_game(std::uint64_t seed) override {
    agent_->new_game(seed);
    if (judge_) judge_->new_game(combine(seed, "judge"));
    rng_ = Rng(combine(seed, "pie"));
  }

  Decision choose(const Turn& turn) override {
    if (turn.state.pie != Pie::kOpen) return ask_agent(turn);
    Budget budget = turn.budget.value_or(scale_.default_budget);
    // Of another agent's budget, only the time means anything to the judge.
    if (judge_) budget = {0, scale_.default_budget.nodes, budget.time_ms / 2, budget.cpu_ms / 2};
    if (!may_swap(game_, turn.state)) return most_even_turn(turn.state, budget);
    const Decision kept = judge_ ? search(turn.state, budget) : ask_agent(turn);
    if (kept.value.value_or(scale_.even) >= scale_.even) return judge_ ? ask_agent(turn) : kept;
    const Move swap = *game_.swap_move();
    Decision swapped{swap, 2 * scale_.even - *kept.value, {swap}, kept.nodes, kept.depth};
    swapped.line.insert(swapped.line.end(), kept.line.begin(), kept.line.end());
    if (!kept.policy.empty()) swapped.policy = {{swap, 1}};
    return swapped;
  }

 private:
  // The agent sees sides rather than players, and a history without the swap.
  Decision ask_agent(const Turn& turn) {
    history_.assign(turn.history.begin(), turn.history.end());
    std::erase(history_, game_.swap_move());
    std::optional<Clock> clock = turn.clock;
    if (clock && turn.state.pie == Pie::kSwapped) {
      std::ranges::reverse(clock->left_ms);
      std::ranges::reverse(clock->increment_ms);
    }
    return agent_->choose({turn.state, turn.start, history_, turn.budget, clock, game_.komi()});
  }

  Decision search(const AnyState& state, const Budget& budget) {
    return (judge_ ? judge_ : agent_)->choose({state, state, {}, budget, {}, game_.komi()});
  }

  // Player 2 will take whichever side is ahead, so player 1 can hope only for an even position.
  void weigh(FirstTurn& turn, const Budget& budget, Decision& decision) {
    double total = 0;
    for (const AnyState& end : turn.ends) {
      if (game_.mover(end) == Mover::kNobody) {
        // The game is over before there is any choice, and no estimate counts against that.
        constexpr double kCertain = 1e6;
        total += std::array{0.0, kCertain, -kCertain}.at(game_.outcome(end).winner);
        continue;
      }
      const Decision found = search(end, share_of(budget, turn.ends.size()));
      total -= std::abs(found.value.value_or(HUGE_VAL) - scale_.even);
      decision.nodes += found.nodes;
      decision.depth = std::max(decision.depth, found.depth + 1);
    }
    turn.lead = total / static_cast<double>(turn.ends.size());
  }

  // Sequential halving: each round has an equal share of the budget, and keeps the better half.
  Decision most_even_turn(const AnyState& state, const Budget& budget) {
    constexpr std::uint64_t kMaxTurns = 2000;
    constexpr std::uint64_t kNodesPerTurn = 20;
    const bool is_timed = budget.time_ms > 0 || budget.cpu_ms > 0;
    const double max_ms = budget.time_ms > 0 ? budget.time_ms : budget.cpu_ms;
    std::uint64_t limit = budget.nodes > 0 ? budget.nodes / kNodesPerTurn : kMaxTurns;
    if (is_timed) limit = std::min(limit, static_cast<std::uint64_t>(20 * max_ms));
    const Stopwatch watch;
    const auto must_stop = [&] {
      return stop_requested() || (budget.time_ms > 0 && 1000 * watch.seconds() >= budget.time_ms);
    };
    std::vector<FirstTurn> turns = first_turns(game_, state, std::min(limit, kMaxTurns), rng_);
    if (turns.empty())
      return {game_.random_move(state, rng_)};  // Every line goes round in a circle.
    const std::size_t rounds = limits_more_than_depth(budget)
                                   ? std::max<std::size_t>(std::bit_width(turns.size() - 1), 1)
                                   : 1;
    Decision decision;
    for (std::size_t round = 0; round < rounds; ++round) {
      Budget each = share_of(budget, rounds * turns.size());
      if (each.depth > 1) --each.depth;  // The move itself is one ply.
      for (FirstTurn& turn : turns) {
        if (!must_stop()) weigh(turn, each, decision);
      }
      std::ranges::stable_sort(turns, std::greater(), &FirstTurn::lead);
      turns.resize((turns.size() + 1) / 2);
    }
    const FirstTurn& best = turns[0];
    decision.move = best.moves[0];
    decision.line = best.moves;
    if (best.lead <= 0 && std::isfinite(best.lead) && game_.mover(best.ends[0]) != Mover::kNobody)
      decision.value = scale_.even + best.lead;
    return decision;
  }

  const AnyGame& game_;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<Agent> judge_;
  ValueScale scale_;
  Rng rng_;
  std::vector<Move> history_;
};

}  // namespace

std::unique_ptr<Agent> for_variant(const AnyGame& game, std::unique_ptr<Agent> agent,
                                   const ValueScale& scale, std::unique_ptr<Agent> judge) {
  return std::make_unique<VariantAgent>(game, std::move(agent), scale, std::move(judge));
}

}  // namespace pitlab::internal
