#include <pitlab/experiments/report/measures/game_table.hpp>

namespace pitlab::internal {

GameTable::GameTable(const Tally& tally, Report& report)
    : tally_(tally), table_(report.table("games")), has_budgets_(tally.config().has("budget")) {
  add(GameRecord(), /*opening=*/0, /*margin=*/{}).end_header_only();
}

void GameTable::operator()(std::span<const GameRecord> records,
                           std::span<const Replay> replays) const {
  for (std::size_t i = 0; i < records.size(); ++i)
    add(records[i], tally_.opening_of(records[i]), replays[i].final_margin).end_row();
}

CsvWriter& GameTable::add(const GameRecord& game, std::size_t opening,
                          std::optional<double> margin) const {
  table_.add("id", game.id)
      .add("game", game.game)
      .add("pair", game.id / 2)
      .add("opening", static_cast<std::int64_t>(opening))
      .add("opening_plies", game.opening_plies)
      .add("first", game.players[0])
      .add("second", game.players[1])
      .add("score", std::array<std::string_view, 3>{"0", "0.5", "1"}.at(game.half_points))
      .add("end", game.end)
      .add("plies", game.plies)
      .add("moves", game.moves)
      .add("start", game.start)
      .add_margin("margin", margin);
  return has_budgets_ ? table_.add("budget", game.budget) : table_;
}

}  // namespace pitlab::internal
