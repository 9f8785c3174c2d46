// Internal. A game to play, and a game played.
#pragma once

#include <pitlab/experiments/config/openings.hpp>

namespace pitlab::internal {

// All that is needed to play it, on any thread of any machine. Games 2n and 2n + 1 are a pair.
struct Job {
  std::int64_t id = 0;
  std::string game;
  std::array<std::shared_ptr<const AgentConfig>, 2> seats;
  Opening opening;
  std::uint64_t seed = 0;
};

// What an agent spent on the moves in which it had a choice.
struct Effort {
  std::int64_t moves = 0;
  std::int64_t nanoseconds = 0;
  std::int64_t nodes = 0;
  std::int64_t depth = 0;  // Summed over the moves.
};

// The `end` of a game that an agent forfeited starts with this.
inline constexpr std::string_view kForfeitPrefix = "forfeit_";

struct GameResult {
  int half_points;  // The first player's.
  std::uint64_t fingerprint;
};

struct PairResult {
  int half_points;  // Of the agent who started the first game: 0 to 4.
  std::uint64_t fingerprint;

  PairResult(GameResult one, GameResult other)
      : half_points(one.half_points + 2 - other.half_points),
        fingerprint(combine(one.fingerprint, other.fingerprint)) {}

  [[nodiscard]] double score() const { return half_points / 4.0; }
};

struct GameRecord {
  std::int64_t id = 0;
  std::string game;
  std::array<std::string, 2> players;
  std::string start;
  std::uint64_t opening_key = 0;
  int opening_plies = 0;
  int half_points = 0;  // The first player's: 2, 1 or 0.
  std::string end;
  int plies = 0;
  std::string moves;
  std::array<Effort, 2> effort;

  // Equal for games that are the same move for move. It is not stored.
  [[nodiscard]] std::uint64_t fingerprint() const {
    return combine(opening_key, std::hash<std::string>()(moves));
  }
  [[nodiscard]] GameResult result() const { return {half_points, fingerprint()}; }
};

// Calls `visit` with every field, in the order of the store's columns.
template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  visit(record.id, record.game, record.players[0], record.players[1], record.start,
        record.opening_key, record.opening_plies, record.half_points, record.end, record.plies,
        record.moves);
  for (auto& effort : record.effort)
    visit(effort.moves, effort.nanoseconds, effort.nodes, effort.depth);
}

// One game of a pair; `one` starts the game with the even id. The seed comes from who plays what,
// never from the id, so extending a run changes no game.
Job make_job(const Config& config, const AnyGame& game, std::int64_t id, std::int64_t opening_index,
             const std::shared_ptr<const AgentConfig>& one,
             const std::shared_ptr<const AgentConfig>& other);

}  // namespace pitlab::internal
