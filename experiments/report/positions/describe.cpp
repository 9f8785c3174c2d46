#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {

void require_player_to_move(const AnyGame& game, const AnyState& state) {
  const Mover mover = game.mover(state);
  if (is_player(mover)) return;
  throw InputError(fmt::format("no player is to move in '{}': {}", game.position_text(state),
                               mover == Mover::kNobody
                                   ? fmt::format("the game is over ({})", game.why_over(state))
                                   : fmt::format("chance decides, so play one of {}",
                                                 fmt::join(game.legal_texts(state), ", "))));
}

std::string describe_position(const AnyGame& game, const AnyState& state) {
  const std::string board = game.draw(state) + game.position_text(state) + '\n';
  const Mover mover = game.mover(state);
  if (mover == Mover::kNobody) {
    const Outcome outcome = game.outcome(state);
    return board +
           wrapped(fmt::format(
               "{} ({}).\n",
               outcome.winner == 0 ? "A draw" : fmt::format("Player {} wins", outcome.winner),
               game.why_over(state)));
  }
  return board +
         wrapped(fmt::format("{}: {}\n",
                             is_player(mover) ? fmt::format("Player {} to move", seat_of(mover) + 1)
                                              : "Chance decides",
                             fmt::join(game.legal_texts(state), " ")));
}

std::string solution_json(const AnyGame& game, const AnyState& state, const Solution& solution) {
  const bool has_margin = game.margin(state).has_value();
  const auto add_value = [&](Json json, const std::optional<double>& value,
                             const std::optional<int>& distance) {
    json["winner"] = value ? Json(winner_by(*value)) : Json();
    json[has_margin ? "margin" : "distance"] = has_margin ? margin_json(value) : or_null(distance);
    return json;
  };
  Json json = add_value({{"game", game.text()},
                         {"position", game.position_text(state)},
                         {"solved", solution.value.has_value()}},
                        solution.value, solution.distance);
  json["moves"] = Json::array();
  for (const auto& move : solution.moves) {
    json["moves"].push_back(
        add_value({{"move", game.move_text(move.move)}}, move.value, move.distance));
  }
  json["line"] = words(game.moves_text(solution.line));
  json.update({{"nodes", solution.nodes},
               {"method", solution.from_tables ? "tables" : "search"},
               {"note", solution.note},
               {"quiet_limit", or_null(game.quiet_limit())}});
  return json_text(json) + '\n';
}

std::string quiet_limit_clause(const AnyGame& game) {
  return game.quiet_limit() ? fmt::format(", assuming the quiet limit of {}", *game.quiet_limit())
                            : "";
}

}  // namespace pitlab::internal
