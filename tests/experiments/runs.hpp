// Playing and reporting a run in a folder of its own.
#pragma once

#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>
#include <pitlab/experiments/workflow/report.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/system.hpp"

namespace pitlab::test {

// Plays at random, and lets a test act before each move.
class Dice final : public Agent {
 public:
  Dice(const AnyGame& game, const std::function<void()>& before_move)
      : game_(game), before_move_(before_move) {}

  void new_game(std::uint64_t seed) override { rng_ = Rng(seed); }
  Decision choose(const Turn& turn) override {
    if (before_move_) before_move_();
    return {game_.random_move(turn.state, rng_), 0.25};
  }

 private:
  const AnyGame& game_;
  const std::function<void()>& before_move_;
  Rng rng_;
};

inline constexpr const char* kSmallTournament =
    R"({"experiment": "tournament", "game": "kalah:holes=3",
  "agents": ["dice", "dice:bias=1"], "games_per_pairing": 300, "openings": {"random_plies": 2}})";
inline constexpr const char* kSmallTune =
    R"({"experiment": "tune", "game": "kalah:holes=3", "agent": "dice", "method": "spsa",
  "parameters": {"bias": {"min": 0, "max": 1}}, "max_games": 280, "validation_games": 20, "openings": {"random_plies": 2}})";
inline constexpr const char* kSmallSprt = R"({"experiment": "sprt", "game": "kalah:holes=3",
  "agents": ["dice", "dice:bias=1"], "elo0": 60, "elo1": 120, "openings": {"random_plies": 2}})";

inline std::string kind_of_test(const testing::TestParamInfo<const char*>& info) {
  return std::array{"tournament", "tune", "sprt"}.at(info.index);
}

class TestRun {
 public:
  explicit TestRun(const char* config) : config_(config) {
    // Signatures would take most of the time under a sanitizer.
    registry_.signature_agents().clear();
    registry_.add_agent({"dice", "", {Option::real("bias", 0, 0, 1, "")}},
                        [this](const AnyGame& game, const Options&) {
                          return std::make_unique<Dice>(game, before_move);
                        });
  }

  void play(int threads = 2) const {
    const internal::ThreadLimit limit(threads);
    internal::play_experiment(
        registry_, internal::parse_config(registry_, internal::config_forms(), config_, "test", {}),
        {folder.path()});
  }

  [[nodiscard]] std::string report() const {
    return internal::write_report(registry_, folder.path()).text;
  }
  [[nodiscard]] std::string table(const std::string& name) const {
    return read_file(folder / (name + ".csv"));
  }

  [[nodiscard]] std::string games() const {
    static_cast<void>(report());
    return table("games");
  }

  [[nodiscard]] const Registry& registry() const { return registry_; }

  TemporaryFolder folder;
  std::function<void()> before_move;

 private:
  const char* config_;
  Registry registry_ = stock_registry();
};

}  // namespace pitlab::test
