// What must hold for any text at all: it is refused with InputError, or it round-trips.
// Each check returns whether the text was accepted, and throws logic_error on a violation.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <algorithm>

#include "support/errors.hpp"

namespace pitlab::test {

inline void require(bool holds, const std::string& violation) {
  if (!holds) throw std::logic_error(violation);
}

inline bool check_position_text(const AnyGame& game, std::string_view text) {
  AnyState state;
  if (!error_of([&] { state = game.parse_position(text); }).empty()) return false;
  require(game.mover(state) != Mover::kNobody, "a finished game was accepted");
  // What can be read must also be playable, into positions that can be read.
  Rng rng(combine(0, text));
  for (int ply = 0; ply < 4 && game.mover(state) != Mover::kNobody; ++ply) {
    const std::string written = game.position_text(state);
    require(game.position_text(game.parse_position(written)) == written, written + " changes");
    require(!game.draw(state).empty(), written + " has no drawing");
    const MoveList legal = game.legal_moves(state);
    const Move move = game.random_move(state, rng);
    require(std::count(legal.begin(), legal.end(), move) == 1, written + " has a wrong move");
    game.play(state, move);
  }
  return true;
}

inline bool check_moves_text(const AnyGame& game, std::string_view text) {
  AnyState state = game.start();
  std::vector<Move> moves;
  if (!error_of([&] { moves = game.play_moves(state, text); }).empty()) return false;
  const std::string written = game.moves_text(moves);
  AnyState again = game.start();
  require(game.play_moves(again, written) == moves &&
              std::ranges::equal(game.codes_of(internal::words(written)), moves),
          written + " changes");
  return true;
}

inline bool check_game_text(const Registry& registry, std::string_view text) {
  std::shared_ptr<const AnyGame> game;
  if (!error_of([&] { game = registry.load_game(Spec::parse(text)); }).empty()) return false;
  require(registry.load_game(Spec::parse(game->text()))->text() == game->text(),
          game->text() + " changes");
  require(check_position_text(*game, game->position_text(game->start())),
          game->text() + " refuses its own start");
  return true;
}

// Reads the options only: making the agent could start a program or build large tables.
inline bool check_agent_text(const Registry& registry, const AnyGame& game, std::string_view text) {
  const auto canonical = [&](std::string_view given) {
    const Spec spec = Spec::parse(given);
    return Spec{spec.name, registry.agent_options(game.name(), spec).given()};
  };
  Spec spec;
  if (!error_of([&] { spec = canonical(text); }).empty()) return false;
  require(canonical(spec.text()) == spec, spec.text() + " changes");
  return true;
}

}  // namespace pitlab::test
