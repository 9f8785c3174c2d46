// show, perft and search.
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <system_error>

namespace pitlab::internal {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

std::shared_ptr<const AnyGame> Invocation::game() const {
  return registry.load_game(Spec::parse(arguments.game));
}

Invocation::Setup Invocation::setup(const AnyGame& game) const {
  const AnyState start =
      arguments.position.empty() ? game.start() : game.parse_position(arguments.position);
  Setup setup{start, {}, start};
  setup.moves = game.play_moves(setup.state, arguments.moves);
  return setup;
}

void show_command(const Invocation& call) {
  const auto game = call.game();
  const AnyState state = call.setup(*game).state;
  if (!call.arguments.json) return print(describe_position(*game, state));
  const Mover mover = game->mover(state);
  Json json{{"game", game->text()}, {"position", game->position_text(state)},
            {"to_move", nullptr},   {"legal", game->legal_texts(state)},
            {"winner", nullptr},    {"end", nullptr}};
  if (mover == Mover::kNobody) {
    json["winner"] = game->outcome(state).winner;
    json["end"] = game->outcome(state).end;
  } else {
    json["to_move"] = is_player(mover) ? Json(seat_of(mover) + 1) : Json("lot");
  }
  print(json_text(json) + '\n');
}

void perft_command(const Invocation& call) {
  const auto game = call.game();
  const std::uint64_t nodes = game->perft(call.setup(*game).state, call.arguments.depth);
  print((call.arguments.json ? json_text({{"depth", call.arguments.depth}, {"nodes", nodes}})
                             : std::to_string(nodes)) +
        '\n');
}

void search_command(const Invocation& call) {
  const auto game = call.game();
  const auto [start, moves, state] = call.setup(*game);
  require_player_to_move(*game, state);
  const Spec spec = Spec::parse(call.arguments.agent);
  const auto agent = call.registry.make_agent(*game, spec);
  const auto budget = budget_in(call.registry.agent_options(game->name(), spec));
  agent->new_game(call.arguments.seed);
  const Stopwatch clock;
  Decision decision = agent->choose({state, start, moves, budget});
  const double milliseconds = 1000 * clock.seconds();
  throw_if_stopped();
  if (decision.line.empty()) decision.line = {decision.move};
  const std::string line = game->moves_text(decision.line);
  if (call.arguments.json) {
    return print(json_text({{"move", game->move_text(decision.move)},
                            {"value", or_null(decision.value)},
                            {"line", words(line)},
                            {"nodes", decision.nodes},
                            {"depth", decision.depth},
                            {"time_ms", milliseconds}}) +
                 '\n');
  }
  print(fmt::format("move   {}\nvalue  {}\nline   {}\neffort {} nodes, depth {}, {:.1f} ms\n",
                    game->move_text(decision.move),
                    decision.value ? fmt::format("{:.7g} for the mover", *decision.value) : "none",
                    line, decision.nodes, decision.depth, milliseconds));
}

}  // namespace pitlab::internal
