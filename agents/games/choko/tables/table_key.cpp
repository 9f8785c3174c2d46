#include <pitlab/agents/games/choko/tables/table_key.hpp>

#include <algorithm>

namespace pitlab::internal::choko {

std::vector<TableKey> successor_tables(const TableRules& rules, const TableKey& key) {
  std::vector<TableKey> keys;
  if (key.sticks[0] > 0 && key.sticks[1] > 0)
    keys = {key.after_capture(kAttacker, rules), key.after_capture(kDefender, rules)};
  if (key.hand > 0) keys.push_back(key.after_placements());
  std::erase_if(keys, [](const TableKey& other) { return other.game_is_over(); });
  return keys;
}

// Ordering by total material lets a build discard each table soon after generating it.
std::vector<TableKey> game_tables(int sticks) {
  std::vector<TableKey> keys;
  for (int total = 2; total <= 2 * sticks; ++total) {
    for (int hand = 0; 2 * hand <= total; ++hand) {
      for (int attacker = std::max(hand, total - sticks);
           attacker <= std::min(sticks, total - hand); ++attacker) {
        const TableKey key{hand, {attacker - hand, total - attacker - hand}};
        if (!key.game_is_over()) keys.push_back(key);
      }
    }
  }
  return keys;
}

std::vector<TableKey> ending_tables(int sticks, int max_total) {
  std::vector<TableKey> keys = game_tables(sticks);
  std::erase_if(keys, [&](const TableKey& key) { return key.hand > 0 || key.total() > max_total; });
  return keys;
}

}  // namespace pitlab::internal::choko
