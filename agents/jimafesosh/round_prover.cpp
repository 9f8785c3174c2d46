#include <pitlab/agents/alphabeta/ordering.hpp>
#include <pitlab/agents/jimafesosh/round_prover.hpp>
#include <pitlab/core/interrupt.hpp>

namespace pitlab::internal {
namespace {

constexpr std::size_t kRoundTableBytes = 64 * kMegabyte;

// What the opponent must gain after a move, to stop the mover from gaining `gain`.
int gain_to_refute(const RoundProver::State& before, const RoundProver::State& after, int gain) {
  return 1 - gain + sign_of(before.mover) * (after.margin - before.margin);
}

}  // namespace

RoundProver::RoundProver(const jimafesosh::Round& rules, std::size_t memory_bytes)
    : rules_(rules), table_(std::min(memory_bytes, kRoundTableBytes)) {}

BoundsTable::Key RoundProver::key_of(const State& state) {
  // A hole needs six bits, so the second row's counts go two bits at a time into the first row's
  // spare bits and four at a time into a word of their own.
  const std::uint64_t second = state.rows[1];
  const std::uint64_t nibbles = second & 0x0f * kLowBitOfSixBytes;
  const std::uint64_t flags =
      state.owned | seat_of(state.mover) << 4 | static_cast<int>(state.gambit_due) << 5;
  return {
      state.rows[0] | (second & 0x30 * kLowBitOfSixBytes) << 2 | std::uint64_t{state.quiet} << 48,
      static_cast<std::uint32_t>(((nibbles | nibbles >> 20) & 0xffffff) | flags << 24)};
}

std::optional<bool> RoundProver::known(const State& state, int gain) const {
  if (state.mover == Mover::kNobody) return gain <= 0;
  if (gain <= -state.left) return true;
  if (gain > state.left) return false;
  if (const auto* entry = table_.find(key_of(state))) {
    if (entry->lower >= gain) return true;
    if (entry->upper < gain) return false;
  }
  return {};
}

// Answers at once if it can. Otherwise it pushes a frame with the moves that are still open.
std::optional<bool> RoundProver::open(const State& state, int gain) {
  if (++nodes_ % 8 == 0) throw_if_stopped();
  if (const auto answer = known(state, gain)) return answer;
  MoveList moves;
  rules_.legal_moves(state, moves);
  std::array<State, jimafesosh::Round::kMoveCodes> after;
  for (const Move move : moves) {
    after[move] = state;
    rules_.play(after[move], move);
    table_.prefetch(key_of(after[move]));
  }
  MoveList unsettled;
  for (const Move move : moves) {
    const auto refuted = known(after[move], gain_to_refute(state, after[move], gain));
    if (refuted == false) return true;
    if (!refuted) unsettled.push_back(move);
  }
  const auto* entry = table_.find(key_of(state));
  // Large captures first, then moves that leave the opponent few replies.
  sort_best_first(unsettled.begin(), unsettled.end(), [&](Move move) {
    const State& next = after[move];
    const auto replies =
        jimafesosh::occupied(next.rows) & jimafesosh::kOwnedHoles[next.owned][seat_of(next.mover)];
    return (entry != nullptr && entry->move == move ? 1000 : 0) + 2 * (state.left - next.left) -
           std::popcount(replies);
  });
  Frame& frame = stack_.emplace_back(Frame{state, gain, nodes_ - 1, {}, 0, 0});
  for (const Move move : unsettled) frame.moves[frame.count++] = static_cast<std::uint8_t>(move);
  return {};
}

bool RoundProver::can_gain(const State& state, int gain) {
  stack_.clear();
  // The answer for the position that was last opened or closed, if there is one yet.
  std::optional<bool> answer = open(state, gain);
  while (!stack_.empty()) {
    Frame& frame = stack_.back();
    const bool reached = answer == false;
    if (reached || frame.next == frame.count) {
      table_.store(key_of(frame.state), frame.gain, reached,
                   reached ? frame.moves[frame.next - 1] : 0, nodes_ - frame.nodes_before);
      answer = reached;
      stack_.pop_back();
    } else {
      State next = frame.state;
      rules_.play(next, frame.moves[frame.next++]);
      answer = open(next, gain_to_refute(frame.state, next, frame.gain));
    }
  }
  return *answer;
}

}  // namespace pitlab::internal
