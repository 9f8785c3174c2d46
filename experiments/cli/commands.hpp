// Internal. The `pitlab` program's commands. Each prints its results, or throws if it fails.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

namespace pitlab::internal {

// How `plot` is to draw.
struct FigureArguments {
  std::string name;  // Empty for all the figures and the page.
  std::string file;
  std::optional<std::string> title;
  double width = 7;
  std::vector<std::pair<std::string, std::string>> names;
};

// The parsed arguments of all commands. command_line.cpp says which command takes which.
struct Arguments {
  std::string game;
  std::string agent;
  std::string name;  // What `list` describes, or the kind of experiment for `init`.
  std::string config;
  std::string folder;
  std::vector<std::string> runs;
  std::vector<std::string> rule_sets;
  std::optional<std::string> anchor;
  std::string position;
  std::string moves;
  std::string export_folder;
  std::string fit_target = "result";  // The value of --label.
  std::int64_t game_id = 0;
  std::int64_t max_games = std::int64_t{1} << 62;
  std::int64_t max_positions = 200'000;
  std::uint64_t seed = 1;
  int depth = 0;
  int threads = 0;       // 0 stands for all usable cores.
  int human_player = 1;  // The value of --seat: 1 or 2.
  int endings = 0;       // The most pieces in an ending to count, or 0 without --endings.
  int port = 8448;
  double seconds = 12;
  SolverLimits limits{.nodes = kDefaultNodes};
  bool value_only = false;
  TableBuildOptions table_build;
  FigureArguments figure;
  bool json = false;
  bool whole_match = false;
  bool all_tables = false;
  bool verify = false;
  bool allow_changed_build = false;
  bool overwrite = false;
  bool trust_code = false;
};

struct CommandContext {
  const Registry& registry;
  const Arguments& arguments;

  [[nodiscard]] std::shared_ptr<const AnyGame> load_game() const;
  [[nodiscard]] std::string threads_text() const;
  // `start` comes from --position, `moves` from --moves, and `state` is the result of playing them.
  struct InitialPosition {
    AnyState start;
    std::vector<Move> moves;
    AnyState state;
  };
  [[nodiscard]] InitialPosition initial_position(const AnyGame& game) const;

  // Returns an optional part of the game's support, such as its tablebase. If the game lacks it,
  // throws an InputError that lists the games that support `feature`.
  template <class Part>
  [[nodiscard]] const Part& require_knowledge(const AnyGame& game, Part Knowledge::*part,
                                              const std::string& feature) const {
    if (const Part& known = registry.knowledge(game.name()).*part) {
      if (!game.is_plain())
        throw InputError(feature + " is for the plain game; leave out pie, komi and start");
      return known;
    }
    std::vector<std::string> games = registry.game_names();
    std::erase_if(games,
                  [&](const std::string& name) { return !(registry.knowledge(name).*part); });
    throw InputError(fmt::format("{} is for {}", feature, fmt::join(games, ", ")));
  }
};

// Throws if standard output cannot be written.
void print(std::string_view text);
inline void print_json(const Json& json) { print(json_text(json) + '\n'); }

void list_command(const CommandContext& context);
void show_command(const CommandContext& context);
void perft_command(const CommandContext& context);
void search_command(const CommandContext& context);
void solve_command(const CommandContext& context);
void suite_command(const CommandContext& context);
void cache_command(const CommandContext& context);
void bench_command(const CommandContext& context);
void init_command(const CommandContext& context);
void schema_command(const CommandContext& context);
void check_command(const CommandContext& context);
void run_command(const CommandContext& context);
void report_command(const CommandContext& context);
void grade_command(const CommandContext& context);
void fit_command(const CommandContext& context);
void plot_command(const CommandContext& context);
void play_command(const CommandContext& context);
void replay_command(const CommandContext& context);
void serve_command(const CommandContext& context);
void ugi_command(const CommandContext& context);

}  // namespace pitlab::internal
