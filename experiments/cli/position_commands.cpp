// `pitlab show`, `perft` and `search`, and the helpers that all commands share.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/config/openings.hpp>

#include <system_error>

namespace pitlab::internal {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

std::shared_ptr<const AnyGame> CommandContext::load_game() const {
  return registry.load_game(Spec::parse(arguments.game));
}

CommandContext::InitialPosition CommandContext::initial_position(const AnyGame& game) const {
  const AnyState start = start_state(game, arguments.position);
  InitialPosition position{start, {}, start};
  position.moves = game.play_moves(position.state, arguments.moves);
  return position;
}

void show_command(const CommandContext& context) {
  const auto game = context.load_game();
  const AnyState state = context.initial_position(*game).state;
  if (!context.arguments.json) return print(describe_position(*game, state));
  const Mover mover = game->mover(state);
  Json json{{"game", game->text()}, {"position", game->position_text(state)},
            {"to_move", nullptr},   {"legal", game->legal_texts(state)},
            {"winner", nullptr},    {"end", nullptr}};
  if (mover == Mover::kNobody) {
    json["winner"] = game->outcome(state).winner;
    json["end"] = game->outcome(state).end;
  } else {
    // The output calls a chance node a "lot".
    json["to_move"] = is_player(mover) ? Json(seat_of(mover) + 1) : Json("lot");
  }
  print_json(json);
}

void perft_command(const CommandContext& context) {
  const auto game = context.load_game();
  const std::uint64_t nodes =
      game->perft(context.initial_position(*game).state, context.arguments.depth);
  if (context.arguments.json)
    return print_json({{"depth", context.arguments.depth}, {"nodes", nodes}});
  print(fmt::format("{}\n", nodes));
}

void search_command(const CommandContext& context) {
  const auto game = context.load_game();
  const auto [start, moves, state] = context.initial_position(*game);
  const auto agent = context.registry.make_agent(*game, Spec::parse(context.arguments.agent));
  require_player_to_move(*game, state);

  agent->new_game(context.arguments.seed);
  const Stopwatch watch;
  Decision decision = agent->choose({state, start, moves});
  const double milliseconds = 1000 * watch.seconds();
  throw_if_stopped();
  if (decision.line.empty()) decision.line = {decision.move};
  const std::string line = game->moves_text(decision.line);
  if (context.arguments.json) {
    return print_json({{"move", game->move_text(decision.move)},
                       {"value", or_null(decision.value)},
                       {"line", words(line)},
                       {"nodes", decision.nodes},
                       {"depth", decision.depth},
                       {"network_evaluations", decision.network_evaluations},
                       {"time_ms", milliseconds}});
  }
  print(fmt::format("move   {}\nvalue  {}\nline   {}\neffort {} nodes, depth {}, {:.1f} ms\n",
                    game->move_text(decision.move),
                    decision.value ? fmt::format("{:.7g} for the mover", *decision.value) : "none",
                    line, decision.nodes, decision.depth, milliseconds));
}

}  // namespace pitlab::internal
