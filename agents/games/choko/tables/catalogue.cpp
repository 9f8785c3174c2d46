#include <pitlab/agents/games/choko/tables/catalogue.hpp>

#include <algorithm>

namespace pitlab::internal::choko {

// By the sticks left in the game, so that a table is soon of no more use to the generator.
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

std::vector<TableKey> ending_tables(int sticks, int most) {
  std::vector<TableKey> keys = game_tables(sticks);
  std::erase_if(keys, [&](const TableKey& key) { return key.hand > 0 || key.total() > most; });
  return keys;
}

std::vector<TableKey> book_tables() {
  std::vector<TableKey> keys = game_tables(kSticks);
  std::erase_if(keys, [](const TableKey& key) { return key.hand < kBookHand; });
  return keys;
}

double core_seconds_to_build(const TableRules& rules, const TableKey& key) {
  return (rules.double_capture ? 7.3e-6 : 4.2e-6) * static_cast<double>(Layout(key.sticks).rows());
}

double bytes_to_store(const TableRules& rules, const TableKey& key) {
  const double bits_a_position = rules.double_capture ? 0.8 : 0.35;
  return bits_a_position / 8 * static_cast<double>(arrangements(key.sticks)) / kSymmetries;
}

}  // namespace pitlab::internal::choko
