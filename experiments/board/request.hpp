// Internal. What the page asks, checked. It is the only way in which a request is read.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/json/json.hpp>

namespace pitlab::internal::board {

// Sends the page one message. An answer may have several, each better than the last.
using Emit = std::function<void(const Json&)>;

// Moves from a start, and the place among them that the page is showing.
struct Line {
  std::shared_ptr<const AnyGame> game;
  std::vector<Move> moves;
  std::vector<AnyState> states;  // Before each move, and then the last.
  std::size_t ply = 0;

  [[nodiscard]] const AnyState& state() const { return states[ply]; }
};

// Everything here throws InputError.
class Request {
 public:
  // Of free text, a game's options may hold only what `trusted_games` do, since it may name a file.
  Request(const Registry& registry, const std::vector<std::string>& trusted_games,
          const std::string& body);

  // Empty if it was not given.
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] std::int64_t integer(const std::string& key, double absent, double min,
                                     double max) const;
  // From `game`, `position`, `moves` and `ply`.
  [[nodiscard]] Line line() const;

 private:
  [[nodiscard]] std::shared_ptr<const AnyGame> game() const;

  const Registry& registry_;
  const std::vector<std::string>& trusted_games_;
  Json fields_;
};

bool is_free_text(const Option& option);

}  // namespace pitlab::internal::board
