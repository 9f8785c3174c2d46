#include <pitlab/agents/games/kalah/prover.hpp>
#include <pitlab/core/system/interrupt.hpp>

namespace pitlab::internal {
namespace {

// A larger table takes longer to build than it saves, unless the game is larger too. With fewer
// holes, a seed more costs less.
int endgame_seeds(const Kalah& rules, std::size_t memory_bytes) {
  int seeds =
      std::clamp(rules.max_margin() * (13 - rules.holes()) / 16, 2, KalahEndgames::kMostSeeds);
  while (seeds > 2 && KalahEndgames::bytes(rules.holes(), seeds) > memory_bytes / 2) --seeds;
  return seeds;
}

std::size_t bounds_bytes(const Kalah& rules, int endgame_seeds, std::size_t memory_bytes) {
  const std::size_t taken = KalahEndgames::bytes(rules.holes(), endgame_seeds);
  // Beyond this, fresh pages cost more than the entries save.
  const std::size_t useful = std::max(kMegabyte, rules.max_margin() > 48 ? 4 * taken : taken);
  return std::min(memory_bytes - std::min(taken, memory_bytes), useful);
}

// What whoever moves next must gain, for the move to succeed (if he is the mover) or to fail.
int next_gain(const KalahStep& step, int gain) {
  return step.again ? gain - step.gain : 2 - gain + step.gain;
}

int gain_with(const KalahStep& step, int later) {
  return step.gain + (step.again ? later : -later);
}

// How small a proof the move promises, which matters more than how good it is: seeds banked shorten
// the game, empty holes narrow it, and a steady order of columns makes lines meet. Extra moves come
// first, from the store back so that none spoils another. The weights were tuned on node counts.
int promise(const Kalah& rules, const KalahStep& step, int column) {
  if (step.again) return 1600 + 40 * column;
  const auto filled = [](std::uint64_t row) { return std::popcount(nonzero_bytes(row)); };
  const std::uint64_t reaching_store = std::uint64_t{0x010203040506} >> 8 * (6 - rules.holes());
  // A lone seed in the last hole is not counted: there is little to choose about it.
  const std::uint64_t before_last = Kalah::kHoleBytes >> 8 * (7 - rules.holes());
  const int without_extra_move = filled((step.next.mine ^ reaching_store) & before_last);
  return 44 * step.gain + (step.gain > 0 ? 90 : 0) + 32 * column +
         26 * (6 - filled(step.next.mine)) + 24 * without_extra_move + 6 * filled(step.next.theirs);
}

// The columns that are left to search, most promising first.
class ColumnQueue {
 public:
  void add(int column, int promise) { ranks_[column] = 8 * (promise + 1) + column; }
  void prefer(int column) {
    if (column < std::ssize(ranks_) && ranks_[column] != 0) ranks_[column] += 1 << 20;
  }

  // Returns -1 if there is none.
  int take() {
    int best = 0;
    for (const int rank : ranks_) best = std::max(best, rank);
    ranks_[best % 8] = 0;
    return best == 0 ? -1 : best % 8;
  }

 private:
  std::array<int, 6> ranks_{};  // With the column in the low bits, or zero.
};

}  // namespace

KalahProver::KalahProver(const Kalah& rules, std::size_t memory_bytes)
    : rules_(rules),
      endgames_(rules, endgame_seeds(rules, memory_bytes)),
      table_(bounds_bytes(rules, endgames_.seeds(), memory_bytes)) {}

bool KalahProver::can_gain(const Kalah::State& state, int gain) {
  const KalahRows rows = KalahRows::of(state);
  // Every seed ends in a store, so a gain has the parity of the seeds left.
  gain += (gain + rows.seeds()) & 1;
  const auto bound = known(rows, gain);
  return (bound ? *bound : search(rows, gain)) >= gain;
}

inline std::optional<int> KalahProver::known(KalahRows rows, int gain) const {
  const int seeds = rows.seeds();
  if (gain <= -seeds) return -seeds;
  if (gain > seeds) return seeds;
  if (seeds <= endgames_.seeds()) return *endgames_.entry(rows);
  if (const auto* entry = table_.find(key_of(rows))) {
    if (entry->lower >= gain) return entry->lower;
    if (entry->upper < gain) return entry->upper;
  }
  return {};
}

inline std::optional<int> KalahProver::known_after(const KalahStep& step, int gain) const {
  if (step.over) return step.gain;
  const auto later = known(step.next, next_gain(step, gain));
  return later ? std::optional(gain_with(step, *later)) : std::nullopt;
}

// Always inlined, because GCC drops a call that does nothing but prefetch.
[[gnu::always_inline]] inline void KalahProver::prefetch(KalahRows rows) const {
  if (rows.seeds() > endgames_.seeds()) {
    table_.prefetch(key_of(rows));
  } else {
    __builtin_prefetch(endgames_.entry(rows));
  }
}

int KalahProver::search(KalahRows rows, int gain) {
  const std::uint64_t nodes_before = nodes_++;
  // Often, since at first every node may have to wait for a fresh page of the table.
  if (nodes_ % 4 == 0) throw_if_stopped();
  std::array<KalahStep, 6> steps;
  for (auto left = nonzero_bytes(rows.mine); left != 0; left &= left - 1) {
    const int column = std::countr_zero(left) / 8;
    steps[column] = KalahStep::from(rules_, rows, column);
    prefetch(steps[column].next);
  }
  // Any move whose answer is already known is looked at before any is searched.
  int best = -Kalah::kMaxSeeds;
  ColumnQueue unsettled;
  for (auto left = nonzero_bytes(rows.mine); left != 0; left &= left - 1) {
    const int column = std::countr_zero(left) / 8;
    if (const auto bound = known_after(steps[column], gain)) {
      best = std::max(best, *bound);
    } else {
      unsettled.add(column, promise(rules_, steps[column], column));
    }
  }
  if (best >= gain) return best;
  if (const auto* entry = table_.find(key_of(rows))) unsettled.prefer(entry->move);
  int column = 0;
  while (best < gain && (column = unsettled.take()) >= 0) {
    const KalahStep& step = steps[column];
    const auto bound = known_after(step, gain);
    best =
        std::max(best, bound ? *bound : gain_with(step, search(step.next, next_gain(step, gain))));
  }
  const bool reached = best >= gain;
  table_.store(key_of(rows), reached ? best : best + 1, reached, column, nodes_ - nodes_before);
  return best;
}

}  // namespace pitlab::internal
