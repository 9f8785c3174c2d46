// Internal. The optional parts of a game, for analysis, learning and display. A game that lacks a
// part gives an empty answer.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/network_inputs.hpp>
#include <pitlab/core/rounds.hpp>
#include <pitlab/core/sowing_display.hpp>

#include <optional>
#include <span>
#include <vector>

namespace pitlab::internal {

// What a game can say about one of its moves.
struct MoveNotes {
  bool capture = false;
  bool step = false;  // A piece moved from one place to another.
  bool pass = false;
  int laps = 0;  // Of a relay that came to an end.
  std::optional<RoundRecord> finished_round;
};

struct TracedPly {
  Mover mover;
  bool capture;
  bool step;
  bool pass;
  bool ends_round;
  std::uint16_t choices;
  std::uint16_t laps;
  std::array<std::int16_t, 2> material;  // Each player's, after the move.
};

struct Trace {
  std::vector<TracedPly> plies;
  std::vector<RoundRecord> rounds;
};

class Inspector {
 public:
  virtual ~Inspector() = default;

  // Replays a game, and returns its last position. Throws if a move is illegal.
  virtual AnyState trace(const AnyState& start, std::span<const Move> moves,
                         Trace& trace) const = 0;
  // Plays to the end, drawing on the generator of each seat and then chance's, though not for a
  // player's only move. Appends the moves, and returns how many each seat chose.
  virtual std::array<int, 2> play_randomly(AnyState& state, std::array<Rng, 3>& sources,
                                           std::vector<Move>& moves) const = 0;
  // The final margins of random games, or rounds: played one by one, or in the batch kernel.
  virtual void playouts(const AnyState& state, std::uint64_t seed, bool batched,
                        std::span<int> margins) const = 0;
  [[nodiscard]] virtual bool has_material() const = 0;
  // Equal for positions that the board's symmetries map onto each other.
  [[nodiscard]] virtual std::uint64_t symmetric_hash(const AnyState& state) const = 0;
  // Those images of a position. Twin 0 is the position itself.
  [[nodiscard]] virtual int twin_count() const = 0;
  [[nodiscard]] virtual AnyState twin(const AnyState& state, int index) const = 0;
  [[nodiscard]] virtual Move twin_move(Move move, int index) const = 0;

  // 0 for a game that is not played in rounds.
  [[nodiscard]] virtual int max_rounds() const = 0;
  [[nodiscard]] virtual bool ended_at_round_limit(const AnyState& state) const = 0;
  [[nodiscard]] virtual std::vector<RoundSequel> sequels(int starter, int margin) const = 0;

  // The lead of the first player so far, in a game that is won by a count.
  [[nodiscard]] virtual std::optional<int> margin(const AnyState& state) const = 0;
  [[nodiscard]] virtual int max_margin() const = 0;
  [[nodiscard]] virtual std::span<const Feature> feature_list() const = 0;
  [[nodiscard]] virtual std::vector<int> features(const AnyState& state) const = 0;
  [[nodiscard]] virtual int observation_size() const = 0;
  // Writes the position as so many numbers from 0 to 1, seen from a seat.
  virtual void observe(const AnyState& state, int seat, float* values) const = 0;
  // As in network_inputs.hpp.
  [[nodiscard]] virtual InputLayout input_layout() const = 0;
  virtual int network_inputs(const AnyState& state, std::vector<Input>& room) const = 0;
  [[nodiscard]] virtual int plain_lead(const AnyState& state) const = 0;

  [[nodiscard]] virtual std::optional<Diagram> diagram(const AnyState& state) const = 0;
  [[nodiscard]] virtual std::vector<int> places_of(Move move) const = 0;
  [[nodiscard]] virtual std::vector<Lap> laps(const AnyState& state, Move move) const = 0;
  [[nodiscard]] virtual std::vector<std::string> rules_in_words() const = 0;
};

}  // namespace pitlab::internal
