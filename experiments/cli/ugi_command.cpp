// An agent as a UGI engine. This thread only listens. Whatever may take time is done in order on
// another, so that `stop`, `isready` and `quit` are always heard.
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/cli/engine_player.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <iostream>
#include <mutex>
#include <thread>

namespace pitlab::internal {
namespace {

using Tokens = std::vector<std::string_view>;

// The words after `from` and before `until`; either may be absent.
std::string words_between(const Tokens& tokens, std::string_view from, std::string_view until) {
  const auto first = std::find(tokens.begin(), tokens.end(), from);
  if (first == tokens.end()) return {};
  return fmt::format("{}", fmt::join(first + 1, std::find(first + 1, tokens.end(), until), " "));
}

std::optional<double> number_after(const Tokens& tokens, std::string_view key) {
  const auto found = std::find(tokens.begin(), tokens.end(), key);
  const auto value = tokens.end() - found > 1 ? parse_number(found[1]) : std::nullopt;
  return value ? std::optional(std::clamp(*value, 0.0, 1e15)) : std::nullopt;
}

std::optional<Clock> clock_of(const Tokens& tokens) {
  if (!number_after(tokens, "p1time") && !number_after(tokens, "p2time")) return {};
  const auto given = [&](std::string_view key) { return number_after(tokens, key).value_or(0); };
  return Clock{{given("p1time"), given("p2time")}, {given("p1inc"), given("p2inc")}};
}

std::string option_line(const Option& option, const Options& current) {
  const std::string value = current.has(option.name) ? current.text(option.name) : "<empty>";
  std::string type = "string default " + value;
  if (option.kind == Option::Kind::kBoolean) type = "check default " + value;
  if (option.kind == Option::Kind::kChoice)
    type = fmt::format("combo default {} var {}", value, fmt::join(option.choices, " var "));
  if (option.kind == Option::Kind::kInteger && current.has(option.name)) {
    type = fmt::format("spin default {} min {} max {}", value, number_text(option.min),
                       number_text(option.max));
  }
  return fmt::format("option name {} type {}\n", option.name, type);
}

// Does its tasks in order, and all of them before it is destroyed.
class BackgroundThread {
 public:
  ~BackgroundThread() { add({}); }

  void add(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    changed_.notify_one();
  }

 private:
  std::function<void()> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !tasks_.empty(); });
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::jthread worker_{[this] {
    while (const auto task = next()) task();
  }};
};

// A runner that has gone away is noticed at the end of the input.
void say(const std::string& lines) {
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

std::string error_line(const std::exception& error) {
  return fmt::format("info string error: {}\n", error.what());
}

class Engine {
 public:
  explicit Engine(const Invocation& call)
      : registry_(call.registry),
        game_(call.game()),
        spec_(Spec::parse(call.arguments.agent)),
        seed_(call.arguments.seed),
        start_(game_->start()),
        state_(start_),
        player_(registry_, *game_, {spec_.name, Options(description(), spec_.settings).given()},
                seed_) {
    spec_.settings = Options(description(), spec_.settings).given();
  }

  void run() {
    for (std::string line; !quitting_ && std::getline(std::cin, line);) {
      const Tokens tokens = words(line);
      try {
        if (!tokens.empty()) obey(tokens);
      } catch (const InputError& error) {
        reply(error_line(error));
      }
    }
    if (infinite_ || quitting_) stopped_ = asked_;
    throw_if_stopped();
  }

 private:
  [[nodiscard]] const Description& description() const {
    return registry_.describe_agent(spec_, game_->name());
  }

  void reply(const std::string& lines) {
    tasks_.add([lines] { say(lines); });
  }

  // Answers without waiting for a search to end, though after all that came before its `go`.
  // Returns false if there is no search.
  bool reply_during_search(const std::string& lines) {
    const std::lock_guard lock(mutex_);
    if (answered_ == asked_) return false;
    if (begun_ > answered_) say(lines);
    if (begun_ == answered_) held_back_ += lines;
    return true;
  }

  void obey(const Tokens& tokens) {
    const std::string_view command = tokens[0];
    if (command == "isready" && !reply_during_search("readyok\n"))
      tasks_.add([this] { get_ready(); });
    if (command == "query") {
      const std::string response =
          fmt::format("response {}\n", answer(tokens.size() > 1 ? tokens[1] : ""));
      if (moved_on_ || !reply_during_search(response)) reply(response);
    }
    constexpr std::array kOthers{"stop",       "quit",     "ugi", "setoption",
                                 "uginewgame", "position", "go"};
    if (std::ranges::count(kOthers, command) == 0) return;
    if (std::exchange(infinite_, false) || command == "stop") stopped_ = asked_;
    moved_on_ = command != "go";
    if (command == "quit") quitting_ = true;
    if (command == "ugi") identify();
    if (command == "setoption")
      set_option(words_between(tokens, "name", "value"), words_between(tokens, "value", ""));
    if (command == "uginewgame") tasks_.add([this] { player_.new_game(); });
    if (command == "position")
      set_position(words_between(tokens, "fen", "moves"), words_between(tokens, "moves", ""));
    if (command == "go") go(tokens);
  }

  void get_ready() {
    try {
      const StopCondition told_to_quit([this] { return quitting_.load(); });
      player_.prepare();
    } catch (const std::exception& error) {
      if (!quitting_) say(error_line(error));
    }
    say("readyok\n");
  }

  void identify() {
    std::string text = fmt::format("id name pitlab {} {}\nid author the pitlab authors\n",
                                   program_version(), spec_.text());
    const Options current = registry_.agent_options(game_->name(), spec_);
    for (const Option& option : description().options) text += option_line(option, current);
    reply(text + fmt::format("option name seed type spin default {} min 0 max 2147483647\nugiok\n",
                             seed_));
  }

  void set_option(const std::string& name, const std::string& value) {
    if (lower(name) == "seed") {
      seed_ = std::stoull(Option::integer("seed", 0, 0, 9007199254740991, "").canonical(value));
      tasks_.add([this, seed = seed_] { player_.set_seed(seed); });
    } else if (value != "<empty>") {
      const auto [option, key] = find_option(description(), name);
      spec_.set(key, option->canonical(value));
      tasks_.add(
          [this, name = key, text = option->canonical(value)] { player_.set_option(name, text); });
    }
  }

  // After a bad position there is none, rather than an old one that a runner would take for it.
  void set_position(const std::string& position, const std::string& moves) {
    valid_ = false;
    state_ = start_ = position.empty() ? game_->start() : game_->parse_position(position);
    moves_ = game_->play_moves(state_, moves);
    valid_ = true;
  }

  [[nodiscard]] std::string answer(std::string_view question) const {
    const Mover mover = game_->mover(state_);
    if (question == "p1turn") return mover == Mover::kFirst ? "true" : "false";
    if (question == "gameover") return mover == Mover::kNobody ? "true" : "false";
    if (question != "result")
      throw InputError(unknown_name("query", question, {"p1turn", "gameover", "result"}));
    return mover == Mover::kNobody
               ? std::array{"draw", "p1win", "p2win"}.at(game_->outcome(state_).winner)
               : "none";
  }

  // Nothing if `go` sets no limit, so that the agent's own applies.
  [[nodiscard]] std::optional<Budget> budget_of(const Tokens& tokens) const {
    const auto number = [&](std::string_view key) { return number_after(tokens, key); };
    const std::string player = game_->mover(state_) == Mover::kFirst ? "p1" : "p2";
    auto time_ms = number("movetime");
    if (const auto clock = number(player + "time"); clock && !time_ms) {
      time_ms = time_for_move(*clock, number(player + "inc").value_or(0));
    }
    if (!time_ms && !number("depth") && !number("nodes") && !infinite_) return {};
    return Budget{number("depth") ? static_cast<int>(std::clamp(*number("depth"), 1.0, 1e6)) : 0,
                  number("nodes") ? static_cast<std::uint64_t>(std::max(*number("nodes"), 1.0)) : 0,
                  time_ms ? std::max(*time_ms, 0.001) : 0};
  }

  void go(const Tokens& tokens) {
    if (!valid_ || !is_player(game_->mover(state_)))
      return tasks_.add([] {
        say("info string error: no player is to move in a valid position\nbestmove none\n");
      });
    infinite_ = std::count(tokens.begin(), tokens.end(), "infinite") > 0;
    tasks_.add([this, search = ++asked_, infinite = infinite_, state = state_, start = start_,
                moves = moves_, budget = budget_of(tokens), clock = clock_of(tokens)] {
      {
        const std::lock_guard lock(mutex_);
        begun_ = search;
        say(std::exchange(held_back_, {}));
      }
      const StopCondition told_to_stop([&] { return stopped_ >= search; });
      const std::string lines = player_.answer({state, start, moves, budget, clock}, Stopwatch());
      while (infinite && !stop_requested())
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const std::lock_guard lock(mutex_);
      answered_ = search;
      say(lines);
    });
  }

  const Registry& registry_;
  std::shared_ptr<const AnyGame> game_;
  Spec spec_;
  std::uint64_t seed_;
  AnyState start_;
  AnyState state_;
  std::vector<Move> moves_;
  bool valid_ = true;
  bool infinite_ = false;
  bool moved_on_ = false;  // A command since the last `go` takes that search to be over.
  // Searches are numbered from 1.
  std::uint64_t asked_ = 0;
  std::atomic<std::uint64_t> stopped_ = 0;
  std::atomic<bool> quitting_ = false;
  std::mutex mutex_;  // For the next three.
  std::uint64_t begun_ = 0;
  std::uint64_t answered_ = 0;
  std::string held_back_;
  EnginePlayer player_;  // Only the tasks use it.
  BackgroundThread tasks_;
};

}  // namespace

void ugi_command(const Invocation& call) { Engine(call).run(); }

}  // namespace pitlab::internal
