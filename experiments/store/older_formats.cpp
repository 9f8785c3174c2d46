// Reads the stores of formats 1 and 2, which have a row for each game, as batches of today's
// format. This must go on working in every release.
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/store/archive.hpp>
#include <pitlab/experiments/store/packed_games.hpp>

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

GameRecord read_format_2_game(std::int64_t id, int half_points, std::string_view bytes) {
  GameRecord game;
  game.id = id;
  game.half_points = half_points;
  ByteReader read(bytes);
  read(game.game, game.players[0], game.players[1], game.start, game.opening_key,
       game.opening_plies, game.ending, game.end, game.plies, game.moves);
  for (Effort& effort : game.effort)
    read(effort.moves, effort.nanoseconds, effort.nodes, effort.depth);
  read(game.search_info_bytes);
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

Batch batch_from_format_2(Series series, const Batch& frame) {
  Batch notes{frame.begin, frame.begin};
  GamePacker games(frame.begin);
  ByteReader read(frame.bytes);
  for (std::int64_t id = frame.begin; id < frame.end; ++id) {
    int half_points = 0;
    std::string_view bytes;
    std::uint64_t checksum = 0;  // The frame's own checksum has been checked instead.
    read(half_points, bytes, checksum);
    if (series == Series::kNotes) notes.add_note(bytes);
    if (series == Series::kGames) games.add(read_format_2_game(id, half_points, bytes));
  }
  return series == Series::kNotes ? notes : games.batch();
}

GameRecord Archive::read_older_game(Statement& row, std::int64_t least_id) {
  if (is_format_1()) {
    const GameRecord game = read_format_1_game(row);
    try {
      if (game.half_points < 0 || game.half_points > 2) throw std::range_error("it has no score");
      if (check_format_1_game) check_format_1_game(game);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      throw Damage(path_, fmt::format("in game {}, {}", least_id, error.what()));
    }
    if (game.id < least_id) throw Damage(path_, "its rows are out of order");
    return game;
  }
  std::int64_t id = 0;
  int half_points = 0;
  std::string_view bytes;
  std::uint64_t checksum = 0;
  row.read(id, half_points, bytes, checksum);
  if (id < least_id || checksum != row_checksum(id, bytes, half_points))
    throw Damage(path_, fmt::format("game {} fails its checksum", least_id));
  return read_format_2_game(id, half_points, bytes);
}

void Archive::scan_older_games(std::int64_t begin, const Visitor& visit) {
  Statement rows(*database_, "SELECT * FROM games WHERE id >= ? ORDER BY id");
  rows.bind(begin);
  GamePacker games(begin);
  const auto hand_over = [&] { return games.size() == 0 || visit(games.batch()); };
  while (true) {
    std::optional<GameRecord> game;
    try {
      if (rows.step()) game = read_older_game(rows, games.end());
    } catch (const Damage&) {
      if (hand_over()) throw;  // The visitor may want only the games before the damage.
      return;
    }
    if (!game || game->id != games.end() || games.size() == kMaxGamesInBatch) {
      if (!hand_over() || !game) return;
      games = GamePacker(game->id);
    }
    games.add(*game);
  }
}

}  // namespace pitlab::internal
