#include <pitlab/core/errors.hpp>
#include <pitlab/core/inspector.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json.hpp>
#include <pitlab/experiments/tables/table.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// What the game's module knows; or an error that names the games whose modules do.
template <class Part>
const Part& knowledge_for(const Invocation& call, const AnyGame& game, Part Knowledge::*part,
                          const std::string& flag) {
  if (const Part& known = call.registry.knowledge(game.name()).*part) return known;
  std::vector<std::string> games = call.registry.game_names();
  std::erase_if(games,
                [&](const std::string& name) { return !(call.registry.knowledge(name).*part); });
  throw InputError(flag + " is for " + join(games, ", "));
}

void print_match(const Invocation& call, const AnyGame& game) {
  const MatchSolution match =
      knowledge_for(call, game, &Knowledge::solve_match, "--match")(game, call.arguments.limits);
  Table starts;
  for (const auto& start : match.starts) {
    starts.push_back({{"first_round", start.first_round},
                      {"owned", start.owned},
                      {"starter", start.starter},
                      {"best_margin", start.best_margin},
                      {"margin", start.margin},
                      {"first_wins", start.first_wins},
                      {"second_wins", start.second_wins}});
  }
  if (call.arguments.json) {
    return print(json_text({{"game", game.text()},
                            {"value", match.value},
                            {"first_wins", match.first_wins},
                            {"second_wins", match.second_wins},
                            {"never_ends", match.never_ends},
                            {"margin_play_is_optimal", match.margin_play_is_optimal},
                            {"starts", table_json(starts)}}) +
                 '\n');
  }
  print(fmt::format(
      "{}\nWithout a round limit the match is worth {} to player 1.\nHe wins with probability {}, "
      "player 2 with {}, and it never ends with {}.\nPlaying each round for the largest margin is "
      "{}.\n",
      plain_text(starts), match.value, match.first_wins, match.second_wins, match.never_ends,
      match.margin_play_is_optimal ? "proven optimal" : "not enough to prove that at every start"));
}

void print_endings(const Invocation& call, const AnyGame& game) {
  const auto& count = knowledge_for(call, game, &Knowledge::count_endings, "--endings");
  Table table;
  for (const EndingCounts& counts : count(game, call.arguments.endings, call.arguments.limits)) {
    table.push_back({{"mover", counts.mover},
                     {"opponent", counts.opponent},
                     {"wins", counts.wins},
                     {"draws", counts.draws},
                     {"losses", counts.losses},
                     {"longest", counts.longest}});
  }
  print(call.arguments.json ? json_text({{"endings", table_json(table)}}) + '\n'
                            : plain_text(table));
}

std::string value_text(bool has_margin, const std::optional<int>& value,
                       const std::optional<int>& distance) {
  if (!value) return "unknown";
  std::string text = *value == 0 ? "a draw" : fmt::format("player {} wins", winner_by(*value));
  if (has_margin) text = fmt::format("margin {:+}: {}", *value, text);
  return distance ? fmt::format("{}, with {} plies to the next capture", text, *distance) : text;
}

}  // namespace

void solve_command(const Invocation& call) {
  const auto game = call.game();
  if (call.arguments.match) return print_match(call, *game);
  if (call.arguments.endings > 0) return print_endings(call, *game);
  const AnyState state = call.setup(*game).state;
  require_player_to_move(*game, state);
  const auto solver = call.registry.make_solver(*game, call.arguments.limits);
  const Solution solution = solver->solve(state);
  if (call.arguments.json) return print(solution_json(*game, state, solution));

  const bool has_margin = game->inspector().margin(state).has_value();
  Table moves;
  for (const auto& move : solution.moves)
    moves.push_back({{"move", game->move_text(move.move)},
                     {"value", value_text(has_margin, move.value, move.distance)}});
  std::string text =
      fmt::format("{}\nWith perfect play{}: {}.\n\n{}\n", game->position_text(state),
                  game->inspector().max_rounds() > 0 ? ", this round" : "",
                  value_text(has_margin, solution.value, solution.distance), plain_text(moves));
  if (!solution.line.empty()) text += "A best line: " + game->moves_text(solution.line) + '\n';
  if (!solution.note.empty()) text += solution.note + '\n';
  print(text + (solution.from_tables ? "From the endgame tables.\n"
                                     : fmt::format("{} nodes searched.\n", solution.nodes)));
}

}  // namespace pitlab::internal
