// `pitlab solve`: solves a position or a match, or builds or verifies endgame tables.
#include <pitlab/core/conformance/conformance.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <filesystem>

namespace pitlab::internal {
namespace {

void solve_whole_match(const CommandContext& context, const AnyGame& game) {
  const MatchSolution match = context.require_knowledge(game, &Knowledge::solve_match, "--match")(
      game, context.arguments.limits);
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
  if (context.arguments.json) {
    return print_json({{"game", game.text()},
                       {"value", match.value},
                       {"first_wins", match.first_wins},
                       {"second_wins", match.second_wins},
                       {"never_ends", match.never_ends},
                       {"margin_play_is_optimal", match.margin_play_is_optimal},
                       {"starts", table_json(starts)}});
  }
  print(fmt::format(
      "{}\nWithout a round limit the match is worth {} to player 1.\n"
      "Player 1 wins with probability {}, player 2 with {}, and it never ends with {}.\n"
      "Playing each round for the largest margin is {}.\n",
      plain_text(starts), match.value, match.first_wins, match.second_wins, match.never_ends,
      match.margin_play_is_optimal ? "proven optimal" : "not enough to prove that at every start"));
}

void print_ending_counts(const CommandContext& context, const AnyGame& game) {
  const Tablebase& tablebase = *context.require_knowledge(game, &Knowledge::tablebase, "--endings");
  Table table;
  for (const EndingCounts& counts :
       tablebase.count_endings(game, context.arguments.endings, context.arguments.table_build)) {
    table.push_back({{"mover", counts.mover},
                     {"opponent", counts.opponent},
                     {"wins", counts.wins},
                     {"draws", counts.draws},
                     {"losses", counts.losses},
                     {"longest", counts.longest}});
  }
  if (context.arguments.json) return print_json({{"endings", table_json(table)}});
  print(plain_text(table));
}

// `value` is player 1's: a margin, or else 1, 0 or -1.
std::string value_text(bool has_margin, const std::optional<double>& value,
                       const std::optional<int>& distance) {
  if (!value) return "unknown";
  std::string text = *value == 0 ? "a draw" : fmt::format("player {} wins", winner_by(*value));
  if (has_margin) text = fmt::format("margin {:+}: {}", *value, text);
  if (distance) {
    text += fmt::format(", with {} {} to the next capture or placement", *distance,
                        *distance == 1 ? "ply" : "plies");
  }
  return text;
}

void solve_all_tables(const CommandContext& context, const AnyGame& game) {
  const Tablebase& tablebase = *context.require_knowledge(game, &Knowledge::tablebase, "--all");
  const std::string& folder = context.arguments.export_folder;
  // The export folder is made first, so that a bad path fails before the long solve.
  if (!folder.empty()) std::filesystem::create_directories(folder);
  const WholeGameSolution whole = tablebase.solve_whole_game(game, context.arguments.table_build);
  if (!folder.empty()) tablebase.export_solution(context.registry, game, folder);
  if (context.arguments.json) {
    return print_json({{"game", game.text()},
                       {"winner", winner_by(whole.value)},
                       {"positions", whole.positions},
                       {"tables", whole.tables},
                       {"folder", whole.folder}});
  }
  print(
      fmt::format("With perfect play: {}.\nSolved: {} positions, counting symmetric ones apart, in "
                  "{} tables in {}.\n",
                  value_text(/*has_margin=*/false, whole.value, {}), whole.positions, whole.tables,
                  whole.folder));
}

void verify_cached_tables(const CommandContext& context, const AnyGame& game) {
  const Verification found =
      context.require_knowledge(game, &Knowledge::tablebase, "--verify")
          ->verify(game, context.arguments.seed, context.arguments.limits.memory_mb);
  if (found.checked + found.wrong == 0) {
    throw InputError(fmt::format(
        "the cache has no tables of {} to check; --endings or --all builds them", game.text()));
  }
  if (context.arguments.json) {
    print_json({{"game", game.text()},
                {"checked", found.checked},
                {"wrong", found.wrong},
                {"tables", found.tables},
                {"whole_tables", found.whole_tables},
                {"faults", found.faults}});
  } else {
    print(fmt::format("Checked {} positions in {} tables, {} of them whole: {} wrong.\n",
                      found.checked, found.tables, found.whole_tables, found.wrong));
  }
  if (found.wrong > 0)
    throw std::runtime_error(
        fmt::format("the tables are not sound:\n  {}", fmt::join(found.faults, "\n  ")));
}

Solution solve_position(const CommandContext& context, const AnyGame& game, const AnyState& state) {
  Progress progress("solve:", "nodes", /*total=*/0);
  progress.set_status("searched");
  SolverLimits limits = context.arguments.limits;
  limits.progress = &progress;
  const auto solver = context.registry.make_solver(game, limits);
  require_player_to_move(game, state);
  // A wrong key or symmetry would give a wrong value, with nothing to show for it.
  if (!context.registry.is_stock_game(game.name())) check_conformance(game, kBriefCheck);
  if (!context.arguments.value_only) return solver->solve(state);
  Solution solution;
  // Where a game has tables, `value` only reads them, and `solve` goes on to a proof search.
  if (context.registry.knowledge(game.name()).tablebase) {
    solution = solver->solve(state);
    solution.moves.clear();
    solution.line.clear();
  } else {
    solution.value = solver->value(state);
    solution.nodes = solver->nodes();
    solution.note = solver->why_unsolved();
  }
  return solution;
}

}  // namespace

void solve_command(const CommandContext& context) {
  const auto game = context.load_game();
  if (context.arguments.whole_match) return solve_whole_match(context, *game);
  if (context.arguments.table_build.discard && !context.arguments.all_tables &&
      context.arguments.endings == 0)
    throw InputError("--discard needs --all or --endings");
  if (context.arguments.endings > 0) return print_ending_counts(context, *game);
  if (context.arguments.all_tables) return solve_all_tables(context, *game);
  if (context.arguments.verify) return verify_cached_tables(context, *game);
  const AnyState state = context.initial_position(*game).state;
  const Solution solution = solve_position(context, *game, state);
  if (context.arguments.json) return print(solution_json(*game, state, solution));

  const bool has_margin = game->margin(state).has_value();
  Table moves;
  std::vector<Solution::MoveValue> listed = solution.moves;
  std::ranges::sort(listed, {}, [&](const auto& move) { return game->listing_rank(move.move); });
  for (const auto& move : listed)
    moves.push_back({{"move", game->move_text(move.move)},
                     {"value", value_text(has_margin, move.value, move.distance)}});
  std::string text = fmt::format("{}\nWith perfect play{}: {}{}.\n", game->position_text(state),
                                 game->max_rounds() > 0 ? ", this round" : "",
                                 value_text(has_margin, solution.value, solution.distance),
                                 solution.value ? quiet_limit_clause(*game) : "");
  if (!moves.empty()) text += '\n' + plain_text(moves) + '\n';
  if (!solution.line.empty()) text += "A best line: " + game->moves_text(solution.line) + '\n';
  if (!solution.note.empty()) text += solution.note + '\n';
  print(text + (solution.from_tables ? "From the tables.\n"
                                     : fmt::format("{} nodes searched.\n", solution.nodes)));
}

}  // namespace pitlab::internal
