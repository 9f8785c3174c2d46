#include <pitlab/agents/games/mancala/solver.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>

namespace pitlab::internal {
namespace {

constexpr int kKeyBits = 96;
constexpr int kCaptureBits = 7;
// The reach depends on these, and is kept in the cache.
constexpr std::uint64_t kQuickStartNodes = 4'000'000;
constexpr std::uint64_t kQuickPositionNodes = 200'000;
constexpr int kSampleGames = 8;
constexpr std::size_t kQuickMegabytes = 64;

int quiet_bits(const mancala::RuleSet& rules) {
  return rules.can_stall() ? std::bit_width(static_cast<unsigned>(rules.quiet_limit)) : 0;
}

// From the mover's side, each hole is a one and then a zero for each of its counters.
template <class Word>
Word in_unary(const mancala::Pits& pits, int own, int holes) {
  Word bits = 0;
  for (const int side : {own, own ^ mancala::kSide}) {
    for (int column = 0; column < holes; ++column) bits = (bits << 1 | 1) << pits[side + column];
  }
  return bits;
}

}  // namespace

int MancalaLore::most_counters(const Mancala& game) {
  const mancala::RuleSet& rules = game.rules();
  return kKeyBits - 2 * rules.holes - quiet_bits(rules) - (rules.majority ? kCaptureBits : 0);
}

BoundsTable::Key MancalaLore::key(const Mancala& game, const State& state) {
  const mancala::RuleSet& rules = game.rules();
  const int own = mancala::kSide * (seat_of(state.mover) & 1);
  __uint128_t bits = left(game, state) + 2 * rules.holes <= 64
                         ? in_unary<std::uint64_t>(state.pits, own, rules.holes)
                         : in_unary<__uint128_t>(state.pits, own, rules.holes);
  if (rules.majority) bits = bits << kCaptureBits | state.pits[own + mancala::kStore];
  bits = bits << quiet_bits(rules) | state.quiet;
  return {static_cast<std::uint64_t>(bits), static_cast<std::uint32_t>(bits >> 64)};
}

// Extra turns first, then large captures, then moves that leave the opponent few replies.
int MancalaLore::promise(const Mancala& game, const State& state, const State& next) {
  return (next.mover == state.mover ? 200 : 0) + 2 * (left(game, state) - left(game, next)) -
         std::popcount(mancala::filled_columns(next.pits, 1 - seat_of(state.mover)));
}

// A table that is larger than the search needs would only be slower to fill.
MancalaSolver::MancalaSolver(const Mancala& game, const SolverLimits& limits)
    : game_(game),
      search_(game, {std::min<std::size_t>(limits.memory_mb,
                                           std::max(kQuickMegabytes, limits.nodes / 150'000))}),
      nodes_beyond_reach_(limits.nodes) {}

std::optional<int> MancalaSolver::attempt(Search& search, const Mancala::State& state,
                                          std::optional<std::uint64_t> nodes) {
  search.prover().allow(nodes);
  try {
    return search.value(state);
  } catch (const OutOfNodes&) {
    return std::nullopt;
  }
}

int MancalaSolver::measure_reach(const Mancala& game) {
  Search search(game, {kQuickMegabytes});
  const int most = MancalaLore::most_counters(game);
  if (game.max_margin() <= most && attempt(search, game.start(), kQuickStartNodes))
    return game.max_margin();
  std::multimap<int, Mancala::State> samples;  // By their counters.
  Rng rng;
  for (int i = 0; i < kSampleGames; ++i) {
    for (auto state = game.start(); state.mover != Mover::kNobody;
         game.play(state, game.random_move(state, rng))) {
      if (state.quiet == 0) samples.emplace(game.on_board(state), state);
    }
  }
  int reach = 0;
  for (int counters = 0; const auto& [left, state] : samples) {
    if (left > counters) reach = std::exchange(counters, left);
    if (left > most || !attempt(search, state, kQuickPositionNodes)) break;
  }
  return reach;
}

int MancalaSolver::reach_of(const Mancala& game) {
  const auto measure = [&](TableBytes& bytes) { bytes[0] = measure_reach(game); };
  return (*cached_table("mancala-reach-" + game.rules().code(), 1, measure))[0];
}

std::optional<int> MancalaSolver::value(const Mancala::State& state) {
  const int left = game_.on_board(state);
  if (left > MancalaLore::most_counters(game_)) return std::nullopt;
  // An answer within the limit spares measuring the reach.
  if (nodes_beyond_reach_ > 1 && left < failed_at_ && (!reach_ || left > *reach_)) {
    if (const auto value = attempt(search_, state, nodes_beyond_reach_)) return value;
    failed_at_ = left;
  }
  if (!reach_) reach_ = reach_of(game_);
  return left <= *reach_ ? attempt(search_, state, std::nullopt) : std::nullopt;
}

bool MancalaSolver::can_reach(const Mancala::State& state, Mover player, int margin) {
  search_.prover().allow(std::nullopt);
  return search_.can_reach(state, player, margin);
}

}  // namespace pitlab::internal
