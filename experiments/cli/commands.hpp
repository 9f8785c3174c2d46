// Internal. The commands. Each prints its results, and throws if it fails.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

namespace pitlab::internal {

// The arguments of every command; each reads its own.
struct Arguments {
  std::string game;
  std::string agent;
  std::string name;
  std::string config;
  std::string folder;
  std::vector<std::string> runs;
  std::vector<std::string> rule_sets;
  std::optional<std::string> anchor;
  std::string position;
  std::string moves;
  std::string export_folder;
  std::string label = "result";
  std::int64_t id = 0;
  std::int64_t max_games = std::int64_t{1} << 62;
  std::int64_t max_positions = 200'000;
  std::uint64_t seed = 1;
  int depth = 0;
  int threads = 0;
  int seat = 1;
  int endings = 0;
  int port = 8448;
  double seconds = 12;
  SolverLimits limits;
  TableBuildOptions table_build;
  bool json = false;
  bool match = false;
  bool all = false;
  bool verify = false;
  bool allow_changed_build = false;
};

struct Invocation {
  const Registry& registry;
  const Arguments& arguments;

  [[nodiscard]] std::shared_ptr<const AnyGame> game() const;
  // After --position and --moves.
  struct Setup {
    AnyState start;
    std::vector<Move> moves;
    AnyState state;
  };
  [[nodiscard]] Setup setup(const AnyGame& game) const;

  // What the game's module knows; or an error that names the games whose modules do.
  template <class Part>
  [[nodiscard]] const Part& knowledge(const AnyGame& game, Part Knowledge::*part,
                                      const std::string& wanted) const {
    if (const Part& known = registry.knowledge(game.name()).*part) return known;
    std::vector<std::string> games = registry.game_names();
    std::erase_if(games,
                  [&](const std::string& name) { return !(registry.knowledge(name).*part); });
    throw InputError(wanted + fmt::format(" is for {}", fmt::join(games, ", ")));
  }
};

// Throws if standard output cannot be written.
void print(std::string_view text);

void list_command(const Invocation& call);
void show_command(const Invocation& call);
void perft_command(const Invocation& call);
void search_command(const Invocation& call);
void solve_command(const Invocation& call);
void suite_command(const Invocation& call);
void cache_command(const Invocation& call);
void bench_command(const Invocation& call);
void init_command(const Invocation& call);
void schema_command(const Invocation& call);
void check_command(const Invocation& call);
void run_command(const Invocation& call);
void report_command(const Invocation& call);
void grade_command(const Invocation& call);
void fit_command(const Invocation& call);
void plot_command(const Invocation& call);
void play_command(const Invocation& call);
void replay_command(const Invocation& call);
void serve_command(const Invocation& call);
void ugi_command(const Invocation& call);

}  // namespace pitlab::internal
