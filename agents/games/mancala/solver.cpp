#include <pitlab/agents/games/mancala/solver.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/text/flags.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr int kKeyBits = 96;
constexpr int kCaptureBits = 7;
// The constants below determine the quick size (see solver.hpp), but do not update a cached one.
constexpr std::uint64_t kQuickStartNodes = 4'000'000;
constexpr std::uint64_t kQuickPositionNodes = 200'000;
constexpr int kSampleGames = 8;
constexpr std::size_t kQuickMegabytes = 64;

int quiet_bits(const mancala::RuleSet& rules) {
  return rules.can_stall() ? std::bit_width(static_cast<unsigned>(rules.quiet_limit)) : 0;
}

// Encodes the holes, the mover's first: a one bit for each hole, then a zero for each counter.
template <class Word>
Word in_unary(const mancala::Pits& pits, int own, int holes) {
  Word bits = 0;
  for (const int side : {own, own ^ mancala::kRowStride}) {
    for (int column = 0; column < holes; ++column) bits = (bits << 1 | 1) << pits[side + column];
  }
  return bits;
}

// Returns the position's value, or nothing if the search exceeds `node_limit`.
std::optional<int> try_solve(MancalaSearch& search, const Mancala::State& state,
                             std::optional<std::uint64_t> node_limit) try {
  search.prover().limit_nodes(node_limit);
  return search.value(state);
} catch (const OutOfNodes&) {
  return std::nullopt;
}

int measure_quick_size(const Mancala& game) {
  MancalaSearch search(game, {kQuickMegabytes});
  const int max_counters = MancalaTraits::max_counters(game);
  if (game.max_margin() <= max_counters && try_solve(search, game.start(), kQuickStartNodes))
    return game.max_margin();
  std::multimap<int, Mancala::State> samples;  // Keyed by the counters on the board.
  Rng rng;
  for (int i = 0; i < kSampleGames; ++i) {
    for (auto state = game.start(); state.mover != Mover::kNobody;) {
      if (state.quiet == 0) samples.emplace(game.on_board(state), state);
      game.play(state, game.random_move(state, rng));
    }
  }
  int quick_size = 0;
  int last_solved = 0;
  for (const auto& [counters, state] : samples) {
    if (counters > last_solved) quick_size = last_solved;  // Every smaller sample has been solved.
    if (counters > max_counters || !try_solve(search, state, kQuickPositionNodes)) break;
    last_solved = counters;
  }
  return quick_size;
}

}  // namespace

int MancalaTraits::max_counters(const Mancala& game) {
  const mancala::RuleSet& rules = game.rules();
  return kKeyBits - 2 * rules.holes - quiet_bits(rules) - (rules.majority ? kCaptureBits : 0);
}

BoundsTable::Key MancalaTraits::key(const Mancala& game, const State& state) {
  const mancala::RuleSet& rules = game.rules();
  const int own = mancala::kRowStride * (seat_of(state.mover) & 1);
  __uint128_t bits = on_board(game, state) + 2 * rules.holes <= 64
                         ? in_unary<std::uint64_t>(state.pits, own, rules.holes)
                         : in_unary<__uint128_t>(state.pits, own, rules.holes);
  if (rules.majority) bits = bits << kCaptureBits | state.pits[own + mancala::kStoreOffset];
  bits = bits << quiet_bits(rules) | state.quiet;
  return {static_cast<std::uint64_t>(bits), static_cast<std::uint32_t>(bits >> 64)};
}

// Extra turns first, then large captures, then moves that leave the opponent few replies.
int MancalaTraits::move_score(const Mancala& game, const State& state, const State& next) {
  return (next.mover == state.mover ? 200 : 0) +
         2 * (on_board(game, state) - on_board(game, next)) -
         std::popcount(mancala::nonempty_columns(next.pits, 1 - seat_of(state.mover)));
}

// The transposition table is capped by the node limit, since a larger one is only slower to fill.
MancalaSolver::MancalaSolver(const Mancala& game, const SolverLimits& limits)
    : game_(game),
      search_(game, {std::min<std::size_t>(limits.memory_mb,
                                           std::max(kQuickMegabytes, limits.nodes / 150'000))}),
      node_limit_(limits.nodes) {}

int MancalaSolver::cached_quick_size(const Mancala& game) {
  const auto measure = [&](TableBytes& bytes) { bytes[0] = measure_quick_size(game); };
  return (*cached_table("mancala-reach-" + game.rules().code(), 1, measure))[0];
}

std::optional<int> MancalaSolver::value(const Mancala::State& state) {
  const int counters = game_.on_board(state);
  if (counters > MancalaTraits::max_counters(game_)) return std::nullopt;
  // A search under the node limit comes first, because success avoids measuring the quick size.
  if (node_limit_ > 1 && counters < smallest_failure_ &&
      (!quick_size_ || counters > *quick_size_)) {
    if (const auto value = try_solve(search_, state, node_limit_)) return value;
    smallest_failure_ = counters;
  }
  if (!quick_size_) quick_size_ = cached_quick_size(game_);
  if (counters > *quick_size_) return std::nullopt;
  return try_solve(search_, state, std::nullopt);
}

std::string MancalaSolver::why_unsolved(const Mancala::State& state) const {
  const int most = MancalaTraits::max_counters(game_);
  if (game_.on_board(state) > most) {
    return fmt::format(
        "The game is too large to solve from here: the solver's keys hold {} counters, and {} are "
        "on the board.",
        most, game_.on_board(state));
  }
  return fmt::format(
      "The game is too large to solve from here within the limit on nodes, which {} raises.",
      argument_name("nodes"));
}

bool MancalaSolver::can_reach(const Mancala::State& state, Mover player, int margin) {
  search_.prover().limit_nodes(std::nullopt);
  return search_.can_reach(state, player, margin);
}

}  // namespace pitlab::internal
