#include <pitlab/agents/games/choko/exact/oracle.hpp>
#include <pitlab/agents/games/choko/exact/shipped.hpp>
#include <pitlab/agents/games/choko/tables/shelf.hpp>
#include <pitlab/core/playout.hpp>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

constexpr std::size_t kStickCounts = kSticks + 1;

// With the mover as the attacker.
TableKey key_of(const Choko::State& state) {
  return {state.their_hand, {std::popcount(state.mine), std::popcount(state.theirs)}};
}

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
    if (!file) file = shelved_table(rules, key);
    return file ? std::make_shared<const Table>(std::move(*file), false) : nullptr;
  };
}

Oracle::Oracle(const Choko& rules, TableSource source, std::size_t cache_bytes)
    : rules_(rules),
      source_(std::move(source)),
      tables_(kStickCounts * kStickCounts * kStickCounts),
      blocks_(cache_bytes) {}

const Table* Oracle::table(const TableKey& key) {
  auto& slot = tables_[(key.hand * kStickCounts + key.sticks[0]) * kStickCounts + key.sticks[1]];
  if (!slot) slot = source_(key);
  return slot->get();
}

bool Oracle::has_both(const TableKey& key) {
  return key.game_is_over() || (table(key) != nullptr && table(key.swapped()) != nullptr);
}

bool Oracle::is_tabled(const State& state) {
  const int owed = state.duty == Choko::Duty::kPlace ? 1 : 0;
  return state.my_hand == state.their_hand + owed && (state.obliging || state.their_hand == 0);
}

bool Oracle::covers(const State& state) {
  if (!is_tabled(state)) return false;
  const TableKey key = key_of(state);
  if (state.duty == Choko::Duty::kPlace) return has_both(key.with(kAttacker, 1));
  return has_both(state.duty == Choko::Duty::kRemove ? key.with(kDefender, -1) : key);
}

bool Oracle::covers_moves(const State& state) {
  if (!covers(state)) return false;
  if (state.duty != Choko::Duty::kNone) return true;
  const TableKey key = key_of(state);
  return (key.hand == 0 || has_both(key.after_placements())) &&
         (state.theirs == 0 || has_both(key.after_capture(kDefender, table_rules(rules_))));
}

bool Oracle::is_won(const State& state) {
  const Table& found = *table(key_of(state));
  if (found.file.summary().wins == 0) return false;
  const Address at = found.file.layout().address_of({holes_of(state.mine), holes_of(state.theirs)});
  return blocks_.get(found, at.block, Stream::kWon).bit(at);
}

bool Oracle::is_lost(const State& state) {
  const Table& found = *table(key_of(state).swapped());
  if (found.file.summary().losses == 0) return false;
  const Address at = found.file.layout().address_of({holes_of(state.theirs), holes_of(state.mine)});
  return blocks_.get(found, at.block, Stream::kLost).bit(at);
}

int Oracle::win_distance(const State& state) {
  const Table& found = *table(key_of(state));
  const Address at = found.file.layout().address_of({holes_of(state.mine), holes_of(state.theirs)});
  return blocks_.get(found, at.block, Stream::kDistances).distance(at);
}

int Oracle::loss_distance(const State& state) {
  MoveList moves;
  Choko::legal_moves(state, moves);
  int longest = 0;
  for (const Move move : moves) {
    if (move < kStep) continue;
    State next = state;
    rules_.play(next, move);
    longest = std::max(longest, win_distance(next));
  }
  return 1 + longest;
}

int Oracle::sign(const State& state) {
  if (state.duty != Choko::Duty::kNone) {
    MoveList moves;
    Choko::legal_moves(state, moves);
    int best = -1;
    for (int i = 0; i < moves.size() && best < 1; ++i)
      best = std::max(best, sign_of_move(state, moves[i]));
    return best;
  }
  // A distance is read only if the table has one that is too long.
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

TableVerdict Oracle::verdict(const State& state) {
  const int result = sign(state);
  if (result == 0) return {};
  if (state.duty != Choko::Duty::kNone) return {result, 1};
  return {result, result > 0 ? win_distance(state) : loss_distance(state)};
}

int Oracle::sign_of_move(const State& state, Move move) {
  State next = state;
  rules_.play(next, move);
  if (next.end != Choko::End::kNone) return sign_of(state.side) * final_margin(rules_, next);
  return next.side == state.side ? sign(next) : -sign(next);
}

TableVerdict Oracle::verdict_of_move(const State& state, Move move) {
  State next = state;
  rules_.play(next, move);
  if (next.quiet == 0 || next.end != Choko::End::kNone) {
    const int result = sign_of_move(state, move);
    return {result, std::abs(result)};
  }
  const TableVerdict reply = verdict(next);
  return {-reply.sign, reply.distance + std::abs(reply.sign)};
}

Move Oracle::best_move(const State& state, const MoveList& moves) {
  const TableVerdict wanted = verdict(state);
  const bool must_reset = wanted.distance == 1 && !rules_.blocked_loses();
  return *std::find_if(moves.begin(), moves.end() - 1, [&](Move move) {
    // The cheaper tests come first: a loss's distance takes a read for each of its steps.
    if (move < kStep ? wanted.distance > 1 : must_reset) return false;
    return sign_of_move(state, move) == wanted.sign &&
           (wanted.sign == 0 || verdict_of_move(state, move) == wanted);
  });
}

}  // namespace pitlab::internal::choko
