// Null-window search of Kalah. A "gain" is the seeds that the mover will add to the store from here
// on, less those that the opponent will.
#include <pitlab/agents/games/kalah/prover.hpp>
#include <pitlab/core/system/interrupt.hpp>

namespace pitlab::internal {
namespace {

// Chooses the seeds that the endgame table covers. A larger table repays its building time only in
// a larger game, and each further seed costs less when there are fewer holes.
int endgame_seeds(const Kalah& rules, std::size_t memory_bytes) {
  int seeds =
      std::clamp(rules.max_margin() * (13 - rules.holes()) / 16, 2, KalahRowIndex::kMaxSeeds);
  while (seeds > 2 && KalahEndgames::bytes(rules.holes(), seeds) > memory_bytes / 2) --seeds;
  return seeds;
}

std::size_t bounds_table_bytes(const Kalah& rules, int endgame_seeds, std::size_t memory_bytes) {
  const std::size_t endgames = KalahEndgames::bytes(rules.holes(), endgame_seeds);
  // Beyond `useful` bytes, page faults cost more time than the extra entries save.
  const std::size_t useful = std::max(kMegabyte, rules.max_margin() > 48 ? 4 * endgames : endgames);
  return std::min(memory_bytes - std::min(endgames, memory_bytes), useful);
}

// The target after a move: the rest of `gain` if the mover goes again, and otherwise the gain that
// the opponent needs in order to refute the move. Possible gains are two apart.
int next_gain(const KalahTransition& transition, int gain) {
  return transition.extra_turn ? gain - transition.gain : 2 - gain + transition.gain;
}

// Move ordering aims at a small proof tree more than at a good move: stored seeds shorten the game,
// empty holes narrow it, and a fixed order of columns yields transpositions. Extra turns come
// first, from the store back so that none spoils another. The weights were tuned on node counts.
int kalah_move_score(const Kalah& rules, const KalahTransition& transition, int column) {
  if (transition.extra_turn) return 1600 + 40 * column;
  const auto filled = [](std::uint64_t row) { return std::popcount(nonzero_bytes(row)); };
  // Each byte is the number of seeds with which that hole's move ends in the store.
  const std::uint64_t reaching_store = std::uint64_t{0x010203040506} >> 8 * (6 - rules.holes());
  // The last hole is not counted, because a lone seed there leaves little choice.
  const std::uint64_t before_last = Kalah::kHoleBytes >> 8 * (7 - rules.holes());
  const int without_extra_move = filled((transition.next.mine ^ reaching_store) & before_last);
  return 44 * transition.gain + (transition.gain > 0 ? 90 : 0) + 32 * column +
         26 * (6 - filled(transition.next.mine)) + 24 * without_extra_move +
         6 * filled(transition.next.theirs);
}

// The columns that are left to search, highest score first.
class ColumnQueue {
 public:
  void add(int column, int score) { priorities_[column] = 8 * (score + 1) + column; }
  void prefer(int column) {
    if (column < 6 && priorities_[column] != 0) priorities_[column] += 1 << 20;
  }

  // Removes and returns the best column, or returns -1 if the queue is empty.
  int pop() {
    int best = 0;
    for (const int priority : priorities_) best = std::max(best, priority);
    priorities_[best % 8] = 0;
    return best == 0 ? -1 : best % 8;
  }

 private:
  std::array<int, 6> priorities_{};  // The column is in the low three bits. 0 means absent.
};

}  // namespace

KalahProver::KalahProver(const Kalah& rules, std::size_t memory_bytes)
    : rules_(rules),
      endgames_(rules, endgame_seeds(rules, memory_bytes)),
      table_(bounds_table_bytes(rules, endgames_.seeds(), memory_bytes)) {}

bool KalahProver::can_gain(const Kalah::State& state, int gain) {
  const KalahRows rows = KalahRows::from_state(state);
  // Every seed ends in a store, so a gain has the parity of the seeds left.
  gain += (gain + rows.seeds()) & 1;
  if (const auto bound = probe(rows, gain)) return *bound >= gain;
  return search(rows, gain) >= gain;
}

inline std::optional<int> KalahProver::probe(KalahRows rows, int gain) const {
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

inline std::optional<int> KalahProver::probe_after(const KalahTransition& transition,
                                                   int gain) const {
  if (transition.over) return transition.gain;
  const auto later = probe(transition.next, next_gain(transition, gain));
  return later ? std::optional(transition.total_gain(*later)) : std::nullopt;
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
  // Stop requests are checked often, because at first every node may cause a page fault.
  if (nodes_ % 4 == 0) throw_if_stopped();
  std::array<KalahTransition, 6> transitions;
  for (auto holes = nonzero_bytes(rows.mine); holes != 0; holes &= holes - 1) {
    const int column = std::countr_zero(holes) / 8;
    transitions[column] = KalahTransition::play(rules_, rows, column);
    prefetch(transitions[column].next);
  }
  // Every child is probed before any is searched (enhanced transposition cut-off).
  int best = -Kalah::kMaxSeeds;
  ColumnQueue undecided;
  for (auto holes = nonzero_bytes(rows.mine); holes != 0; holes &= holes - 1) {
    const int column = std::countr_zero(holes) / 8;
    if (const auto bound = probe_after(transitions[column], gain)) {
      best = std::max(best, *bound);
    } else {
      undecided.add(column, kalah_move_score(rules_, transitions[column], column));
    }
  }
  if (best >= gain) return best;
  if (const auto* entry = table_.find(key_of(rows))) undecided.prefer(entry->move);
  int column = 0;
  while (best < gain) {
    column = undecided.pop();
    if (column < 0) break;
    const KalahTransition& transition = transitions[column];
    auto bound = probe_after(transition, gain);
    if (!bound) bound = transition.total_gain(search(transition.next, next_gain(transition, gain)));
    best = std::max(best, *bound);
  }
  const bool reached = best >= gain;
  table_.store(key_of(rows), reached ? best : best + 1, reached, column, nodes_ - nodes_before);
  return best;
}

}  // namespace pitlab::internal
