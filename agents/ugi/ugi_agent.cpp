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

constexpr Budget kDefaultBudget{.time_ms = kDefaultEngineTimeMs};

ChildProcess::Deadline deadline_in(double milliseconds) {
  return std::chrono::steady_clock::now() +
         std::chrono::microseconds(std::llround(1000 * milliseconds));
}

class UgiAgent final : public Agent {
 public:
  UgiAgent(const AnyGame& game, const Options& options)
      : game_(game),
        engine_settings_(options.group("options")),
        own_budget_(budget_in(options)),
        timeout_ms_(options.real("timeout_ms")),
        start_timeout_ms_(options.real("start_timeout_ms")) {
    if (!options.has("command")) {
      throw InputError(
          R"(a ugi agent needs a command, such as "command": ["python3", "engine.py"])");
    }
    for (const auto word : split(options.text("command"), '\n')) command_.emplace_back(word);
    command_.pop_back();  // The list ends with a newline, so its last part is empty.
    label_ = "the engine " + quote(fmt::format("{}", fmt::join(command_, " ")));
    try {
      start_engine();
    } catch (const ChildProcess::Failure& failure) {
      throw InputError(
          fmt::format("{} did not answer 'ugi' and 'isready': {}", label_, failure.what()));
    } catch (const std::system_error& error) {
      throw InputError(fmt::format("{} cannot be started: {}", label_, error.what()));
    }
  }

  ~UgiAgent() override {
    try {
      if (engine_ && !engine_->inherited()) engine_->write_line("quit", deadline_in(10));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the engine is killed anyway.
    }
  }

  // Prepares the engine off the clock. If that fails, the next call of `choose` forfeits the game.
  void new_game(std::uint64_t seed) override {
    pending_forfeit_.reset();
    pending_seed_ = seed;
    try {
      get_ready();
    } catch (const ChildProcess::Failure& failure) {
      pending_forfeit_ = discard_engine(failure);
    }
  }

  Decision choose(const Turn& turn) override {
    if (const auto reason = std::exchange(pending_forfeit_, std::nullopt)) throw Forfeit(*reason);
    try {
      get_ready();
      return request_move(turn);
    } catch (const ChildProcess::Failure& failure) {
      throw Forfeit(discard_engine(failure));
    }
  }

 private:
  void get_ready() {
    if (engine_ && engine_->inherited()) engine_.reset();
    if (!engine_) restart_engine();
    if (pending_seed_) announce_game(*std::exchange(pending_seed_, std::nullopt));
  }

  // Kills the engine, and returns the reason for the forfeit.
  std::string discard_engine(const ChildProcess::Failure& failure) {
    engine_.reset();
    // A scheduler signals every process of a job, and may reach the engine first. The pause lets
    // pitlab's own signal arrive before the crash is recorded as a forfeit.
    if (dynamic_cast<const ChildProcess::Crash*>(&failure) != nullptr)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return failure.what();
  }

  void start_engine() {
    engine_ = std::make_unique<ChildProcess>(command_);
    auto deadline = deadline_in(start_timeout_ms_);
    engine_->write_line("ugi", deadline);
    for (;;) {
      const std::string line = engine_->read_line(deadline);
      if (trim(line) == "ugiok") break;
      if (const auto option = EngineOption::parse(line))
        declared_options_.insert_or_assign(lower(option->name()), *option);
    }
    for (const auto& [key, value] : engine_settings_)
      send_unless_empty(setoption_command(key, value), deadline);
    wait_for_readyok(deadline);
  }

  // An engine that can no longer be started would lose every game left, so that stops the run.
  void restart_engine() {
    try {
      start_engine();
    } catch (const Interrupted&) {
      engine_.reset();
      throw;
    } catch (const std::runtime_error& error) {
      engine_.reset();
      throw std::runtime_error(fmt::format("{} cannot be restarted: {}", label_, error.what()));
    }
  }

  [[nodiscard]] std::string setoption_command(const std::string& key,
                                              const std::string& value) const {
    const auto found = declared_options_.find(lower(fmt::format("{}", fmt::join(words(key), " "))));
    if (found == declared_options_.end()) {
      std::vector<std::string> valid;
      valid.reserve(declared_options_.size());
      for (const auto& option : declared_options_) valid.push_back(option.second.name());
      throw InputError(unknown_name("option of the engine " + command_.back(), key, valid));
    }
    try {
      return found->second.command(value);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("the engine {} declares that {}", command_.back(), error.what()));
    }
  }

  void send_unless_empty(const std::string& line, ChildProcess::Deadline deadline) {
    if (!line.empty()) engine_->write_line(line, deadline);
  }

  void wait_for_readyok(ChildProcess::Deadline deadline) {
    engine_->write_line("isready", deadline);
    while (trim(engine_->read_line(deadline)) != "readyok") {
    }
  }

  void announce_game(std::uint64_t seed) {
    auto deadline = deadline_in(start_timeout_ms_);
    const bool seed_is_fixed = std::ranges::any_of(
        engine_settings_, [](const auto& setting) { return lower(setting.first) == "seed"; });
    if (declared_options_.contains("seed") && !seed_is_fixed)
      send_unless_empty(declared_options_.at("seed").seed_command(seed), deadline);
    engine_->write_line("uginewgame", deadline);
    wait_for_readyok(deadline);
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

  Decision request_move(const Turn& turn) {
    const std::string start = game_.position_text(turn.start);
    // An engine need not know of the option `start`, so such a position is spelt out.
    const AnyGame& plain = game_.plain();
    const bool is_startpos = start == game_.position_text(game_.start()) &&
                             plain.position_text(turn.start) == plain.position_text(plain.start());
    std::string position = is_startpos ? "position startpos" : "position fen " + start;
    if (!turn.history.empty()) position += " moves " + game_.moves_text(turn.history);
    // On a clock the engine manages its own time, so no default budget applies.
    const Budget budget =
        turn.clock ? own_budget_.value_or(Budget()) : turn.budget.value_or(kDefaultBudget);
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
  std::vector<std::string> command_;
  std::string label_;  // How error messages name the engine.
  Settings engine_settings_;
  std::optional<Budget> own_budget_;
  double timeout_ms_;
  double start_timeout_ms_;
  std::map<std::string, EngineOption> declared_options_;  // By lower-case name.
  std::optional<std::uint64_t> pending_seed_;             // Set until `uginewgame` is sent.
  std::optional<std::string> pending_forfeit_;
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
                        "a move that takes this long beyond time_ms loses the game")
               .not_tuned(),
           Option::real("start_timeout_ms", 30000, 1, 1e9,
                        "how long it may take to start, or to get ready")
               .not_tuned()}};
}

std::unique_ptr<Agent> make_ugi_agent(const AnyGame& game, const Options& options) {
  return std::make_unique<UgiAgent>(game, options);
}

}  // namespace pitlab::internal
