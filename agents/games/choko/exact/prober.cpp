#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/agents/games/choko/exact/shipped.hpp>
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/core/playout.hpp>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

constexpr std::size_t kStickCounts = kSticks + 1;

// The table in which the mover is the attacker.
TableKey key_of(const Choko::State& state) {
  return {state.their_hand, {std::popcount(state.mine), std::popcount(state.theirs)}};
}

Address address_in(const Table& table, Bitboard attacker, Bitboard defender) {
  return table.file.layout().address_of({holes_of(attacker), holes_of(defender)});
}

// Whether the move resets the quiet count, as captures and placements do.
bool is_zeroing(Move move) { return move < kStep; }

}  // namespace

TableRules table_rules(const Choko& rules) {
  return {rules.double_capture(), rules.blocked_loses(), rules.quiet_limit()};
}

Choko::State state_of(int hand, const Sticks& sticks) {
  return {.mine = squares_of(sticks[0]),
          .theirs = squares_of(sticks[1]),
          .my_hand = static_cast<std::uint8_t>(hand),
          .their_hand = static_cast<std::uint8_t>(hand)};
}

TableSource all_tables(const TableRules& rules, int small_sticks) {
  return [=](const TableKey& key) -> std::shared_ptr<const Table> {
    if (key.total() <= small_sticks) return small_table(rules, key);
    std::optional<TableFile> file = book_table(rules, key);
    if (!file) file = open_table(rules, key);
    return file ? std::make_shared<const Table>(std::move(*file)) : nullptr;
  };
}

Prober::Prober(const Choko& rules, TableSource source, std::size_t cache_bytes)
    : rules_(rules),
      source_(std::move(source)),
      tables_(kStickCounts * kStickCounts * kStickCounts),
      blocks_(cache_bytes) {}

const Table* Prober::table(const TableKey& key) {
  auto& slot = tables_[(key.hand * kStickCounts + key.sticks[0]) * kStickCounts + key.sticks[1]];
  if (!slot) slot = source_(key);
  return slot->get();
}

// A table holds one side's wins, so a result also needs the table with the sides swapped.
bool Prober::has_both_sides(const TableKey& key) {
  return key.game_is_over() || (table(key) != nullptr && table(key.swapped()) != nullptr);
}

bool Prober::can_have_table(const State& state) {
  const int pending_reply = state.forced == Choko::Obligation::kPlace ? 1 : 0;
  return state.my_hand == state.their_hand + pending_reply &&
         (state.placing_forces_reply || state.their_hand == 0);
}

bool Prober::covers(const State& state) {
  if (!can_have_table(state)) return false;
  const TableKey key = key_of(state);
  if (state.forced == Choko::Obligation::kPlace)
    return has_both_sides(key.with_added(kAttacker, 1));
  return has_both_sides(state.forced == Choko::Obligation::kRemove ? key.with_added(kDefender, -1)
                                                                   : key);
}

bool Prober::covers_moves(const State& state) {
  if (!covers(state)) return false;
  if (state.forced != Choko::Obligation::kNone) return true;
  const TableKey key = key_of(state);
  return (key.hand == 0 || has_both_sides(key.after_placements())) &&
         (state.theirs == 0 || has_both_sides(key.after_capture(kDefender, table_rules(rules_))));
}

bool Prober::is_won(const State& state) {
  const Table& stored = *table(key_of(state));
  if (stored.file.summary().wins == 0) return false;
  const Address at = address_in(stored, state.mine, state.theirs);
  return blocks_.get(stored, at.block, Stream::kWon).bit(at);
}

bool Prober::is_lost(const State& state) {
  const Table& stored = *table(key_of(state).swapped());
  if (stored.file.summary().losses == 0) return false;
  const Address at = address_in(stored, state.theirs, state.mine);
  return blocks_.get(stored, at.block, Stream::kLost).bit(at);
}

int Prober::win_distance(const State& state) {
  const Table& stored = *table(key_of(state));
  const Address at = address_in(stored, state.mine, state.theirs);
  return blocks_.get(stored, at.block, Stream::kDistances).distance(at);
}

// Losses have no stored distance. A loss lasts one ply longer than the slowest win that it allows.
int Prober::loss_distance(const State& state) {
  int longest = 0;
  for (const Move move : legal_moves_of(rules_, state)) {
    if (!is_zeroing(move))
      longest = std::max(longest, win_distance(state_after(rules_, state, move)));
  }
  return 1 + longest;
}

int Prober::wdl(const State& state) {
  if (state.forced != Choko::Obligation::kNone) {
    int best = -1;
    for (const Move move : legal_moves_of(rules_, state)) {
      best = std::max(best, wdl_of_move(state, move));
      if (best == 1) break;
    }
    return best;
  }
  // The distance is read only if the table's longest would run past the quiet limit.
  const int plies_left = rules_.quiet_limit() - state.quiet;
  if (is_won(state)) {
    const bool in_time = table(key_of(state))->file.summary().longest_win <= plies_left ||
                         win_distance(state) <= plies_left;
    return in_time ? 1 : 0;
  }
  if (!is_lost(state)) return 0;
  const bool in_time = table(key_of(state).swapped())->file.summary().longest_loss <= plies_left ||
                       loss_distance(state) <= plies_left;
  return in_time ? -1 : 0;
}

ProbeResult Prober::probe(const State& state) {
  const int result = wdl(state);
  if (result == 0) return {};
  if (state.forced != Choko::Obligation::kNone) return {result, 1};
  return {result, result > 0 ? win_distance(state) : loss_distance(state)};
}

int Prober::wdl_of_move(const State& state, Move move) {
  const State next = state_after(rules_, state, move);
  if (next.end != Choko::End::kNone) return sign_of(state.side) * final_margin(rules_, next);
  return next.side == state.side ? wdl(next) : -wdl(next);
}

ProbeResult Prober::probe_move(const State& state, Move move) {
  const State next = state_after(rules_, state, move);
  if (next.quiet == 0 || next.end != Choko::End::kNone) {
    const int result = wdl_of_move(state, move);
    return {result, std::abs(result)};
  }
  const ProbeResult reply = probe(next);
  return {-reply.wdl, reply.distance + std::abs(reply.wdl)};
}

Move Prober::best_move(const State& state, const MoveList& moves) {
  const ProbeResult wanted = probe(state);
  const bool must_zero = wanted.distance == 1 && !rules_.blocked_loses();
  return *std::find_if(moves.begin(), moves.end() - 1, [&](Move move) {
    // The cheaper tests come first: the distance of a loss takes a probe for each step.
    if (is_zeroing(move) ? wanted.distance > 1 : must_zero) return false;
    return wdl_of_move(state, move) == wanted.wdl &&
           (wanted.wdl == 0 || probe_move(state, move) == wanted);
  });
}

}  // namespace pitlab::internal::choko
