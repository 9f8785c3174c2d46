// Internal. Parses and validates a request from the web page. No other code reads a request's body.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/json/json.hpp>

namespace pitlab::internal::board {

// Sends the page one JSON message. A long computation sends several, as its results come in.
using Emit = std::function<void(const Json&)>;

// A sequence of moves from a start position, and the ply in it that the page is showing.
struct Line {
  std::shared_ptr<const AnyGame> game;
  std::vector<Move> moves;
  std::vector<AnyState> states;  // The state before each move, and then the final state.
  std::size_t ply = 0;

  [[nodiscard]] const AnyState& state() const { return states[ply]; }
};

// The fields of one request. Every method throws InputError for an invalid field.
class Request {
 public:
  // A free-text game option might name a file, so only rule sets in `trusted_games` may have one.
  Request(const Registry& registry, const std::vector<std::string>& trusted_games,
          const std::string& body);

  // Returns an empty string if the field is missing.
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] std::int64_t integer(const std::string& key, double default_value, double min,
                                     double max) const;
  // Reads the fields `game`, `position`, `moves` and `ply`.
  [[nodiscard]] Line line() const;

 private:
  [[nodiscard]] std::shared_ptr<const AnyGame> game() const;

  const Registry& registry_;
  const std::vector<std::string>& trusted_games_;
  Json fields_;
};

// Text, lists and groups take any words, unlike booleans, numbers and choices.
inline bool is_free_text(const Option& option) { return option.kind >= Option::Kind::kText; }

}  // namespace pitlab::internal::board
