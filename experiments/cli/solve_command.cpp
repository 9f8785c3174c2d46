#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace pitlab::internal {
namespace {

void print_match(const Invocation& call, const AnyGame& game) {
  const MatchSolution match =
      call.knowledge(game, &Knowledge::solve_match, "--match")(game, call.arguments.limits);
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
  const Tablebase& tablebase = *call.knowledge(game, &Knowledge::tablebase, "--endings");
  Table table;
  for (const EndingCounts& counts :
       tablebase.count_endings(game, call.arguments.endings, call.arguments.table_build)) {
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
  return distance
             ? fmt::format("{}, with {} plies to the next capture or placement", text, *distance)
             : text;
}

void print_whole(const Invocation& call, const AnyGame& game) {
  const Tablebase& tablebase = *call.knowledge(game, &Knowledge::tablebase, "--all");
  const std::string& folder = call.arguments.export_folder;
  // A folder that cannot be made should not come to light an hour later.
  if (!folder.empty()) std::filesystem::create_directories(folder);
  const WholeSolution whole = tablebase.solve_whole(game, call.arguments.table_build);
  if (!folder.empty()) tablebase.export_solution(call.registry, game, folder);
  if (call.arguments.json) {
    return print(json_text({{"game", game.text()},
                            {"winner", winner_by(whole.value)},
                            {"positions", whole.positions},
                            {"tables", whole.tables},
                            {"folder", whole.folder}}) +
                 '\n');
  }
  print(
      fmt::format("With perfect play: {}.\nSolved: {} positions, counting symmetric ones apart, in "
                  "{} tables in "
                  "{}.\n",
                  value_text(false, whole.value, {}), whole.positions, whole.tables, whole.folder));
}

void print_verification(const Invocation& call, const AnyGame& game) {
  const Verification found =
      call.knowledge(game, &Knowledge::tablebase, "--verify")
          ->verify(game, call.arguments.seed, call.arguments.limits.memory_mb);
  if (found.checked + found.wrong == 0) {
    throw InputError(fmt::format(
        "the cache has no tables of {} to check; --endings or --all builds them", game.text()));
  }
  print(call.arguments.json
            ? json_text({{"game", game.text()},
                         {"checked", found.checked},
                         {"wrong", found.wrong},
                         {"tables", found.tables},
                         {"whole_tables", found.whole_tables},
                         {"faults", found.faults}}) +
                  '\n'
            : fmt::format("Checked {} positions in {} tables, {} of them whole: {} wrong.\n",
                          found.checked, found.tables, found.whole_tables, found.wrong));
  if (found.wrong > 0)
    throw std::runtime_error(
        fmt::format("the tables are not sound:\n  {}", fmt::join(found.faults, "\n  ")));
}

}  // namespace

void solve_command(const Invocation& call) {
  const auto game = call.game();
  if (call.arguments.match) return print_match(call, *game);
  if (call.arguments.table_build.discard && !call.arguments.all && call.arguments.endings == 0)
    throw InputError("--discard needs --all or --endings");
  if (call.arguments.endings > 0) return print_endings(call, *game);
  if (call.arguments.all) return print_whole(call, *game);
  if (call.arguments.verify) return print_verification(call, *game);
  const AnyState state = call.setup(*game).state;
  require_player_to_move(*game, state);
  const auto solver = call.registry.make_solver(*game, call.arguments.limits);
  const Solution solution = solver->solve(state);
  if (call.arguments.json) return print(solution_json(*game, state, solution));

  const bool has_margin = game->margin(state).has_value();
  Table moves;
  for (const auto& move : solution.moves)
    moves.push_back({{"move", game->move_text(move.move)},
                     {"value", value_text(has_margin, move.value, move.distance)}});
  std::string text =
      fmt::format("{}\nWith perfect play{}: {}.\n\n{}\n", game->position_text(state),
                  game->max_rounds() > 0 ? ", this round" : "",
                  value_text(has_margin, solution.value, solution.distance), plain_text(moves));
  if (!solution.line.empty()) text += "A best line: " + game->moves_text(solution.line) + '\n';
  if (!solution.note.empty()) text += solution.note + '\n';
  print(text + (solution.from_tables ? "From the tables.\n"
                                     : fmt::format("{} nodes searched.\n", solution.nodes)));
}

}  // namespace pitlab::internal
