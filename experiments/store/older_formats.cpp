// Reads the games and trials of format 1 as entries. This must go on working in every release.
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/store/archive.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

GameRecord read_format_1_game(Statement& row) {
  GameRecord game;
  row.read(game.id, game.game, game.players[0], game.players[1], game.start, game.opening_key,
           game.opening_plies, game.half_points, game.end, game.plies, game.moves);
  for (Effort& effort : game.effort)
    row.read(effort.moves, effort.nanoseconds, effort.nodes, effort.depth);
  if (game.end == "round_limit") game.ending = Ending::kByRoundLimit;
  if (game.end.starts_with("forfeit_")) game.ending = Ending::kByForfeit;
  return game;
}

}  // namespace

// These are from `pitlab bench --json` of release 1.1.0, which played as 1.0.0 did.
const Signatures& signatures_of_release_1_0() {
  static const Signatures signatures{
      {"choko.alphabeta", "708350fb899b7af5"},   {"choko.mcts", "b968e5985bd333ea"},
      {"choko.random", "f6bd5bce76a38780"},      {"jimafesosh.alphabeta", "a5f999d69cdb9616"},
      {"jimafesosh.mcts", "1e448b27b4a624c5"},   {"jimafesosh.perfect", "508a6594c2bc864a"},
      {"jimafesosh.random", "c423419ced78596d"}, {"kalah.alphabeta", "fb73741134f05be1"},
      {"kalah.mcts", "87c864662623f9f9"},        {"kalah.perfect", "4e0f48643d80bf32"},
      {"kalah.random", "1222bf1f0e02c4d9"}};
  return signatures;
}

void Archive::scan_format_1(Series series, std::int64_t begin, const Visitor& visit) {
  const bool games = series == Series::kGames;
  Statement rows(*database_, fmt::format("SELECT * FROM {} WHERE id >= ? ORDER BY id",
                                         games ? "games" : "trials"));
  rows.bind(begin);
  std::string bytes;
  for (Entry entry; rows.step(); begin = entry.id + 1) {
    if (games) {
      const GameRecord game = read_format_1_game(rows);
      try {
        if (game.half_points < 0 || game.half_points > 2) throw std::range_error("it has no score");
        if (check_format_1_game) check_format_1_game(game);
      } catch (const Interrupted&) {
        throw;
      } catch (const std::exception& error) {
        throw Damage(path_, fmt::format("in game {}, {}", begin, error.what()));
      }
      game.write(bytes);
      entry = Entry::make(game.id, bytes, game.half_points);
    } else {
      rows.read(entry.id, entry.bytes);
      entry = Entry::make(entry.id, entry.bytes);
    }
    if (entry.id < begin) throw Damage(path_, "its rows are out of order");
    if (!visit(entry)) return;
  }
}

}  // namespace pitlab::internal
