// The interactive commands: `pitlab play` and `replay` in the terminal, and `serve` for a browser.
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/board/service.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <thread>

namespace pitlab::internal {
namespace {

// Reads a line, trimmed and in lower case. Returns nothing at the end of the input.
std::optional<std::string> prompt(std::string_view question) {
  print(question);
  throw_if_stopped();
  std::string line;
  const bool answered = static_cast<bool>(std::getline(std::cin, line));
  throw_if_stopped();
  if (!answered || isatty(STDIN_FILENO) == 0) print("\n");
  return answered ? std::optional(lower(trim(line))) : std::nullopt;
}

// Prints the board after each lap of a move. A lap is the sowing of one hole's counters. On a
// terminal it pauses after each lap, for at most four seconds in all.
void print_laps(const AnyGame& game, const AnyState& state, Move move) {
  const std::vector<Lap> laps = game.laps(state, move);
  for (const auto& [caption, board] : laps) {
    print(wrapped('\n' + caption + '\n') + (board.holes.empty() ? "" : board.as_text()));
    if (isatty(STDOUT_FILENO) != 0)
      std::this_thread::sleep_for(
          std::chrono::milliseconds(std::min<std::size_t>(500, 4000 / laps.size())));
    throw_if_stopped();
  }
}

// Prints the result of any round that the move ends, since the next position is a fresh board.
void announce_round(const AnyGame& game, const AnyState& state, Move move) {
  Trace trace;
  game.trace(state, std::span(&move, 1), trace);
  for (const RoundRecord& round : trace.rounds) print('\n' + round.sentence() + '\n');
}

// A game between the user and an agent. The Match seats the agent on both sides, but is never asked
// to move for the user.
class HumanGame {
 public:
  HumanGame(const CommandContext& context, const AnyGame& game,
            const CommandContext::InitialPosition& setup)
      : game_(game),
        human_(static_cast<Mover>(context.arguments.human_player - 1)),
        opponent_(make_seat(context, context.arguments.agent)),
        hint_agent_(make_seat(context, context.registry.plays("alphabeta", game.name())
                                           ? "alphabeta:time_ms=500"
                                           : context.arguments.agent)),
        match_(game, setup.start, {opponent_, opponent_}, context.arguments.seed) {
    for (const Move move : setup.moves) match_.play(move);
  }

  void run() {
    print(fmt::format("You are player {}. Type a move, or hint, undo or quit.\n",
                      seat_of(human_) + 1));
    for (;;) {
      const Mover mover = match_.mover();
      const AnyState before = match_.state();
      if (mover == human_ || mover == Mover::kNobody) {
        print('\n' + describe_position(game_, before));
        if (!take_human_turn()) return;
        continue;
      }
      match_.step();
      if (match_.mover() == Mover::kNobody && match_.result().ending == Ending::kByForfeit)
        throw std::runtime_error("your opponent loses by " + match_.result().end);
      show_move(mover == Mover::kChance ? "Chance gives" : "Your opponent plays", before);
    }
  }

 private:
  Match::Seat make_seat(const CommandContext& context, const std::string& text) {
    const Spec spec = Spec::parse(text);
    agents_.push_back(context.registry.make_agent(game_, spec));
    agents_.back()->new_game(context.arguments.seed);
    return {agents_.back().get()};
  }

  void show_move(std::string_view who, const AnyState& before) {
    const Move move = match_.moves().back();
    print(fmt::format("\n{} {}.\n", who, game_.move_text(move)));
    print_laps(game_, before, move);
    announce_round(game_, before, move);
  }

  // Prompts until the user moves or undoes a move. Returns false if the user quits.
  bool take_human_turn() {
    const AnyState state = match_.state();
    const bool over = match_.mover() == Mover::kNobody;
    const std::vector<std::string> legal = game_.legal_texts(state);
    for (;;) {
      const auto answer = prompt(over ? "undo or quit> " : "your move> ");
      if (!answer || answer == "quit" || answer == "q" || answer == "exit" ||
          (over && answer->empty()))
        return false;
      if (answer == "undo" || answer == "u") {
        if (!human_plies_.empty()) {
          match_.rewind(human_plies_.back());
          human_plies_.pop_back();
          return true;
        }
        print("There is nothing to undo.\n");
      } else if (!over && (answer == "hint" || answer == "h")) {
        const Move advice = match_.ask(hint_agent_).move;
        throw_if_stopped();
        print(fmt::format("Try {}.\n", game_.move_text(advice)));
      } else if (std::ranges::any_of(legal, [&](auto& text) { return lower(text) == answer; })) {
        human_plies_.push_back(match_.moves().size());
        match_.play(game_.parse_move(state, *answer));
        show_move("You play", state);
        return true;
      } else if (!over) {
        const bool wants_help = answer->empty() || answer == "help" || answer == "?";
        print(wrapped(fmt::format("{}Type one of {}; or hint, undo or quit.\n",
                                  wants_help ? "" : quote(*answer) + " is not a legal move. ",
                                  fmt::join(legal, " "))));
      }
    }
  }

  const AnyGame& game_;
  Mover human_;
  std::vector<std::unique_ptr<Agent>> agents_;
  Match::Seat opponent_;
  Match::Seat hint_agent_;
  Match match_;
  std::vector<std::size_t> human_plies_;  // The plies at which the user moved, for undo.
};

// Asks which ply to show next. Returns nothing if the user quits.
std::optional<int> ask_for_ply(int ply, int last_ply, const std::function<void()>& show_laps) {
  for (;;) {
    const auto answer = prompt("Enter: next, b: back, a number: that ply, l: laps, q: quit> ");
    if (!answer || answer == "q" || answer == "quit" || (answer->empty() && ply == last_ply))
      return {};
    if (answer->empty() || answer == "n") return std::min(ply + 1, last_ply);
    if (answer == "b") return std::max(ply - 1, 0);
    if (const auto number = parse_number(*answer))
      return static_cast<int>(std::clamp<double>(*number, 0, last_ply));
    if (answer == "l" && ply > 0) show_laps();
  }
}

std::string search_info_text(const SearchInfo& info) {
  std::vector<std::string> parts;
  if (info.value) parts.push_back(fmt::format("value {:.4g} for the mover", *info.value));
  if (info.depth > 0) parts.push_back(fmt::format("depth {}", info.depth));
  if (info.nodes > 0) parts.push_back(fmt::format("{} nodes", info.nodes));
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

std::vector<SearchInfo> search_infos_by_ply(const GameRecord& record) {
  std::vector<SearchInfo> search_infos(record.plies);
  for (const SearchInfo& info : record.search_infos()) search_infos.at(info.ply) = info;
  return search_infos;
}

// The keys of `blunders` are plies, counted from 1.
void print_game_json(const GameRecord& record, const Replay& replay,
                     const std::map<int, Blunder>& blunders) {
  const auto positive_or_null = [](auto count) { return count > 0 ? Json(count) : Json(); };
  Json moves = Json::array();
  for (const SearchInfo& info : search_infos_by_ply(record)) {
    const Mover mover = replay.trace.plies[moves.size()].mover;
    moves.push_back({{"move", replay.game->move_text(replay.moves[moves.size()])},
                     {"player", is_player(mover) ? Json(seat_of(mover) + 1) : Json("lot")},
                     {"value", or_null(info.value)},
                     {"depth", positive_or_null(info.depth)},
                     {"nodes", positive_or_null(info.nodes)},
                     {"blunder", nullptr}});
    if (const auto found = blunders.find(static_cast<int>(moves.size())); found != blunders.end()) {
      const Blunder& blunder = found->second;
      moves.back()["blunder"] = {{"best", blunder.best},
                                 {"loss", blunder.loss},
                                 {"changes_result", blunder.changes_result}};
    }
  }
  print_json({{"id", record.id},
              {"game", record.game},
              {"first", record.players[0]},
              {"second", record.players[1]},
              {"score", record.half_points / 2.0},
              {"end", record.end},
              {"start", replay.game->position_text(replay.start)},
              {"opening_plies", record.opening_plies},
              {"moves", moves}});
}

void step_through(const GameRecord& record, const Replay& replay,
                  const std::map<int, Blunder>& blunders) {
  const AnyGame& game = *replay.game;
  const std::vector<Move>& moves = replay.moves;
  const std::vector<AnyState> states = replay.positions();
  const std::vector<SearchInfo> search_infos = search_infos_by_ply(record);
  print(fmt::format("Game {} of {}: {} (player 1) against {} (player 2), {} ({}).\n", record.id,
                    record.game, record.players[0], record.players[1],
                    std::array{"0-1", "drawn", "1-0"}.at(record.half_points), record.end));
  std::vector<int> turning_points;
  for (const auto& [ply, blunder] : blunders) {
    if (blunder.changes_result) turning_points.push_back(ply);
  }
  if (!turning_points.empty())
    print(wrapped(
        fmt::format("The exact result changed at ply {}.\n", fmt::join(turning_points, ", "))));
  // With nobody to press a key, the whole game is printed.
  const bool interactive = isatty(STDIN_FILENO) != 0;
  const auto last_ply = static_cast<int>(moves.size());
  int ply = 0;
  while (ply <= last_ply) {
    if (ply > 0) {
      print(fmt::format(
          "\nPly {} of {}: {}{}{}\n", ply, last_ply, game.move_text(moves[ply - 1]),
          ply <= record.opening_plies ? " (opening)" : search_info_text(search_infos[ply - 1]),
          blunders.contains(ply) ? " ?? blunder: " + blunders.at(ply).text() : ""));
      announce_round(game, states[ply - 1], moves[ply - 1]);
    }
    print(describe_position(game, states[ply]));
    std::optional<int> next = ply + 1;
    if (interactive)
      next = ask_for_ply(ply, last_ply, [&] { print_laps(game, states[ply - 1], moves[ply - 1]); });
    if (!next) return;
    ply = *next;
  }
}

}  // namespace

void play_command(const CommandContext& context) {
  const auto game = context.load_game();
  HumanGame(context, *game, context.initial_position(*game)).run();
}

void serve_command(const CommandContext& context) {
  board::Service service(context.registry, context.arguments.folder,
                         context.arguments.game.empty() ? "" : context.load_game()->text(),
                         context.arguments.limits);
  board::serve(service, context.arguments.port, [](const std::string& url) {
    print("The board is at " + url + "\nCtrl-C stops it.\n");
  });
}

void replay_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  OpenRun open(context.registry, arguments.folder);
  open.run.replay_one(arguments.game_id, [&](const GameRecord& record, const Replay& replay) {
    const auto blunders = read_blunders(arguments.folder, record.id);
    if (arguments.json) return print_game_json(record, replay, blunders);
    step_through(record, replay, blunders);
  });
}

}  // namespace pitlab::internal
