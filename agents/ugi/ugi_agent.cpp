#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/agents/ugi/child_process.hpp>
#include <pitlab/agents/ugi/engine_lines.hpp>
#include <pitlab/agents/ugi/ugi_agent.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <system_error>
#include <thread>

namespace pitlab::internal {
namespace {

constexpr Budget kDefaultBudget{.time_ms = 100};

ChildProcess::Deadline deadline_in(double milliseconds) {
  return std::chrono::steady_clock::now() +
         std::chrono::microseconds(std::llround(1000 * milliseconds));
}

class UgiAgent final : public Agent {
 public:
  UgiAgent(const AnyGame& game, const Options& options)
      : game_(game),
        start_text_(game.position_text(game.start())),
        settings_(options.group("options")),
        own_budget_(budget_in(options)),
        timeout_ms_(options.real("timeout_ms")),
        start_ms_(options.real("start_timeout_ms")) {
    if (!options.has("command")) {
      throw InputError(
          R"(a ugi agent needs a command, such as "command": ["python3", "engine.py"])");
    }
    for (const auto word : split(options.text("command"), '\n')) command_.emplace_back(word);
    command_.pop_back();
    const std::string engine = "the engine " + quote(fmt::to_string(fmt::join(command_, " ")));
    try {
      start();
    } catch (const ChildProcess::Failure& failure) {
      throw InputError(
          fmt::format("{} did not answer 'ugi' and 'isready': {}", engine, failure.what()));
    } catch (const std::system_error& error) {
      throw InputError(fmt::format("{} cannot be started: {}", engine, error.what()));
    }
  }

  ~UgiAgent() override {
    try {
      if (engine_ && !engine_->inherited()) engine_->write_line("quit", deadline_in(10));
    } catch (
        const std::exception&) {  // NOLINT(bugprone-empty-catch): it is killed next in any case.
    }
  }

  UgiAgent(const UgiAgent&) = delete;
  UgiAgent& operator=(const UgiAgent&) = delete;

  // It gets ready now, off the clock. A failure loses the game when its first move is asked for.
  void new_game(std::uint64_t seed) override {
    failure_.reset();
    seed_ = seed;
    try {
      get_ready();
    } catch (const ChildProcess::Failure& failure) {
      failure_ = give_up(failure);
    }
  }

  Decision choose(const Turn& turn) override {
    if (const auto reason = std::exchange(failure_, std::nullopt)) throw Forfeit(*reason);
    try {
      get_ready();
      return ask(turn);
    } catch (const ChildProcess::Failure& failure) {
      throw Forfeit(give_up(failure));
    }
  }

 private:
  void get_ready() {
    if (engine_ && engine_->inherited()) engine_.reset();
    if (!engine_) restart();
    if (seed_) announce_game(*std::exchange(seed_, std::nullopt));
  }

  std::string give_up(const ChildProcess::Failure& failure) {
    engine_.reset();
    // A scheduler signals every process of a job, and may reach the engine before pitlab.
    if (dynamic_cast<const ChildProcess::Crash*>(&failure) != nullptr)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return failure.what();
  }

  void start() {
    engine_ = std::make_unique<ChildProcess>(command_);
    auto deadline = deadline_in(start_ms_);
    engine_->write_line("ugi", deadline);
    for (std::string line; trim(line) != "ugiok"; line = engine_->read_line(deadline)) {
      if (const auto option = EngineOption::parse(line))
        declared_.insert_or_assign(lower(option->name()), *option);
    }
    for (const auto& [key, value] : settings_) send(command_for(key, value), deadline);
    synchronise(deadline);
  }

  // An engine that can no longer be started would lose every game left, so that stops the run.
  void restart() {
    try {
      start();
    } catch (const Interrupted&) {
      engine_.reset();
      throw;
    } catch (const std::runtime_error& error) {
      engine_.reset();
      throw std::runtime_error(fmt::format("the engine {} cannot be restarted: {}",
                                           quote(fmt::to_string(fmt::join(command_, " "))),
                                           error.what()));
    }
  }

  [[nodiscard]] std::string command_for(const std::string& key, const std::string& value) const {
    const auto found = declared_.find(lower(fmt::format("{}", fmt::join(words(key), " "))));
    if (found == declared_.end()) {
      std::vector<std::string> valid;
      for (const auto& option : declared_) valid.push_back(option.second.name());
      throw InputError(unknown_name("option of the engine " + command_.back(), key, valid));
    }
    try {
      return found->second.command(value);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("the engine {} declares that {}", command_.back(), error.what()));
    }
  }

  void send(const std::string& line, ChildProcess::Deadline deadline) {
    if (!line.empty()) engine_->write_line(line, deadline);
  }

  void synchronise(ChildProcess::Deadline deadline) {
    engine_->write_line("isready", deadline);
    while (trim(engine_->read_line(deadline)) != "readyok") {
    }
  }

  void announce_game(std::uint64_t seed) {
    auto deadline = deadline_in(start_ms_);
    const bool seed_is_fixed =
        std::any_of(settings_.begin(), settings_.end(),
                    [](const auto& setting) { return lower(setting.first) == "seed"; });
    if (declared_.contains("seed") && !seed_is_fixed)
      send(declared_.at("seed").seed_command(seed), deadline);
    engine_->write_line("uginewgame", deadline);
    synchronise(deadline);
  }

  static std::string go_command(const Budget& budget, const std::optional<Clock>& clock) {
    std::string go = "go";
    if (clock) {
      go += fmt::format(" p1time {:.0f} p2time {:.0f} p1inc {:.0f} p2inc {:.0f}",
                        std::floor(clock->left_ms[0]), std::floor(clock->left_ms[1]),
                        std::floor(clock->increment_ms[0]), std::floor(clock->increment_ms[1]));
    }
    if (budget.depth > 0) go += fmt::format(" depth {}", budget.depth);
    if (budget.nodes > 0) go += fmt::format(" nodes {}", budget.nodes);
    if (budget.time_ms > 0) go += fmt::format(" movetime {:.0f}", std::ceil(budget.time_ms));
    return go;
  }

  Decision ask(const Turn& turn) {
    const std::string start = game_.position_text(turn.start);
    std::string position = start == start_text_ ? "position startpos" : "position fen " + start;
    if (!turn.history.empty()) position += " moves " + game_.moves_text(turn.history);
    // On a clock, an engine paces itself.
    const Budget budget = turn.clock ? own_budget_.value_or(Budget())
                                     : turn.budget.value_or(own_budget_.value_or(kDefaultBudget));
    auto deadline =
        deadline_in(turn.clock ? turn.clock->left_ms[seat_of(game_.mover(turn.state))] + 1
                               : budget.time_ms + timeout_ms_);
    engine_->write_line(position, deadline);
    engine_->write_line(go_command(budget, turn.clock), deadline);
    Decision decision;
    try {
      while (!read_search_line(game_, turn.state, engine_->read_line(deadline), decision)) {
      }
    } catch (const InputError&) {
      throw ChildProcess::Failure("illegal_move");
    }
    return decision;
  }

  const AnyGame& game_;
  std::string start_text_;
  std::vector<std::string> command_;
  Settings settings_;
  std::optional<Budget> own_budget_;
  double timeout_ms_;
  double start_ms_;
  std::map<std::string, EngineOption> declared_;  // By their lower-case names.
  std::optional<std::uint64_t> seed_;             // Of a game that has not been announced.
  std::optional<std::string> failure_;
  std::unique_ptr<ChildProcess> engine_;
};

}  // namespace

Description describe_ugi_agent() {
  return {"ugi",
          "An outside engine that speaks UGI. With no budget it has 100 ms a move.",
          {Option::unset("command", Option::Kind::kList,
                         "the program and its arguments; no shell reads them"),
           Option::unset("options", Option::Kind::kGroup, "the engine's own options"),
           Option::budget("depth", Option::Kind::kInteger, 1, 1e6, "budget: sent as 'go depth'"),
           Option::budget("nodes", Option::Kind::kInteger, 1, 1e15, "budget: sent as 'go nodes'"),
           time_budget_option(),
           Option::real("timeout_ms", 10000, 1, 1e9,
                        "a move that takes this long beyond time_ms loses the game"),
           Option::real("start_timeout_ms", 30000, 1, 1e9,
                        "how long it may take to start, or to get ready")}};
}

std::unique_ptr<Agent> make_ugi_agent(const AnyGame& game, const Options& options) {
  return std::make_unique<UgiAgent>(game, options);
}

}  // namespace pitlab::internal
