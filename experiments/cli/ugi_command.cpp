// `pitlab ugi`: runs an agent as an engine that speaks the Universal Game Interface, a relative of
// UCI. The main thread only reads commands. Slow work runs in order on a background thread, so that
// `stop`, `isready` and `quit` are handled at once.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/cli/engine_player.hpp>
#include <pitlab/experiments/config/openings.hpp>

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

// Joins the words after `from`, up to any `until`. Returns "" if `from` is missing.
std::string words_after(const Tokens& tokens, std::string_view from, std::string_view until = {}) {
  const auto first = std::ranges::find(tokens, from);
  if (first == tokens.end()) return {};
  return fmt::format("{}", fmt::join(first + 1, std::find(first + 1, tokens.end(), until), " "));
}

std::optional<double> number_after(const Tokens& tokens, std::string_view key) {
  const auto found = std::ranges::find(tokens, key);
  const auto value = tokens.end() - found > 1 ? parse_number(found[1]) : std::nullopt;
  return value ? std::optional(std::clamp(*value, 0.0, 1e15)) : std::nullopt;
}

std::optional<Clock> parse_clock(const Tokens& tokens, Mover mover) {
  if (!number_after(tokens, mover == Mover::kFirst ? "p1time" : "p2time")) return {};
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

// A thread that runs queued tasks in order. The destructor waits for all of them to finish.
class BackgroundThread {
 public:
  ~BackgroundThread() { add({}); }  // An empty task ends the thread.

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

// Write errors are ignored: if the match runner has exited, the input ends too.
void write_lines(const std::string& lines) {
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

std::string error_line(const std::exception& error) {
  return fmt::format("info string error: {}\n", error.what());
}

class Engine {
 public:
  explicit Engine(const CommandContext& context)
      : registry_(context.registry),
        game_(context.load_game()),
        spec_(canonical_spec(Spec::parse(context.arguments.agent))),
        seed_(context.arguments.seed),
        start_(game_->start()),
        state_(start_),
        player_(registry_, *game_, spec_, seed_) {}

  void run() {
    for (std::string line; std::getline(std::cin, line);) {
      const Tokens tokens = words(line);
      try {
        if (!tokens.empty()) handle_command(tokens);
      } catch (const InputError& error) {
        reply(error_line(error));
      }
      if (quitting_) break;
    }
    if (infinite_ || quitting_) last_stopped_ = last_requested_;
    throw_if_stopped();
  }

 private:
  [[nodiscard]] Spec canonical_spec(const Spec& spec) const {
    registry_.check_agent(*game_, spec);
    return {spec.name,
            Options(registry_.describe_agent(spec, game_->name()), spec.settings).given()};
  }

  [[nodiscard]] const Description& description() const {
    return registry_.describe_agent(spec_, game_->name());
  }

  void reply(const std::string& lines) {
    tasks_.add([lines] { write_lines(lines); });
  }

  // Replies without waiting for the search to end, but after the replies to all commands before its
  // `go`. Returns false, and writes nothing, if no search is queued or running.
  bool reply_during_search(const std::string& lines) {
    const std::lock_guard lock(mutex_);
    if (last_finished_ == last_requested_) return false;
    if (last_started_ > last_finished_) write_lines(lines);
    if (last_started_ == last_finished_) deferred_output_ += lines;
    return true;
  }

  void handle_command(const Tokens& tokens) {
    const std::string_view command = tokens[0];
    if (command == "isready") {
      const bool replied = reply_during_search("readyok\n");
      if (!replied) tasks_.add([this] { prepare_agent(); });
    }
    if (command == "query") {
      const std::string response =
          fmt::format("response {}\n", query_result(tokens.size() > 1 ? tokens[1] : ""));
      if (command_since_go_) return reply(response);
      const bool replied = reply_during_search(response);
      if (!replied) reply(response);
    }
    // Each of these commands ends an infinite search. Unknown commands are ignored.
    constexpr std::array kStateCommands{"stop",       "quit",     "ugi", "setoption",
                                        "uginewgame", "position", "go"};
    if (std::ranges::count(kStateCommands, command) == 0) return;
    if (infinite_ || command == "stop") last_stopped_ = last_requested_;
    infinite_ = false;
    command_since_go_ = command != "go";
    if (command == "quit") quitting_ = true;
    if (command == "ugi") identify();
    if (command == "setoption")
      set_option(words_after(tokens, "name", "value"), words_after(tokens, "value"));
    if (command == "uginewgame") tasks_.add([this] { player_.new_game(); });
    if (command == "position")
      set_position(words_after(tokens, "fen", "moves"), words_after(tokens, "moves"));
    if (command == "go") go(tokens);
  }

  void prepare_agent() {
    try {
      const StopCondition on_quit([this] { return quitting_.load(); });
      player_.create_agent_if_needed();
    } catch (const std::exception& error) {
      if (!quitting_) write_lines(error_line(error));
    }
    write_lines("readyok\n");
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
      seed_ = std::stoull(Option::integer("seed", 0, 0, kMaxSeed, "").canonical(value));
      tasks_.add([this, seed = seed_] { player_.set_seed(seed); });
    } else if (value != "<empty>") {
      const auto [option, key] = find_option(description(), name);
      const std::string text = option->canonical(value);
      spec_.set(key, text);
      tasks_.add([this, name = key, text] { player_.set_option(name, text); });
    }
  }

  // After an invalid position, `go` and `query` fail, rather than answer for the previous one.
  void set_position(const std::string& position, const std::string& moves) {
    position_valid_ = false;
    start_ = start_state(*game_, position);
    state_ = start_;
    moves_ = game_->play_moves(state_, moves);
    position_valid_ = true;
  }

  [[nodiscard]] std::string query_result(std::string_view question) const {
    if (!position_valid_)
      throw InputError("there is no valid position, since the last one was refused");
    const Mover mover = game_->mover(state_);
    if (question == "p1turn") return mover == Mover::kFirst ? "true" : "false";
    if (question == "gameover") return mover == Mover::kNobody ? "true" : "false";
    if (question != "result")
      throw InputError(unknown_name("query", question, {"p1turn", "gameover", "result"}));
    return mover == Mover::kNobody
               ? std::array{"draw", "p1win", "p2win"}.at(game_->outcome(state_).winner)
               : "none";
  }

  // Returns nothing if `go` sets no limit, so that the agent's own budget applies.
  [[nodiscard]] std::optional<Budget> parse_budget(const Tokens& tokens) const {
    const auto number = [&](std::string_view key) { return number_after(tokens, key); };
    const auto time_ms = number("movetime");
    if (!time_ms && !number("depth") && !number("nodes") && !infinite_) return {};
    // In a Budget, 0 means no limit.
    return Budget{number("depth") ? static_cast<int>(std::clamp(*number("depth"), 1.0, 1e6)) : 0,
                  number("nodes") ? static_cast<std::uint64_t>(std::max(*number("nodes"), 1.0)) : 0,
                  time_ms ? std::max(*time_ms, 0.001) : 0};
  }

  void go(const Tokens& tokens) {
    if (!position_valid_ || !is_player(game_->mover(state_)))
      return reply("info string error: no player is to move in a valid position\nbestmove none\n");
    infinite_ = std::ranges::count(tokens, "infinite") > 0;
    ++last_requested_;
    tasks_.add([this, search = last_requested_, infinite = infinite_, state = state_,
                start = start_, moves = moves_, budget = parse_budget(tokens),
                clock = parse_clock(tokens, game_->mover(state_))] {
      {
        const std::lock_guard lock(mutex_);
        last_started_ = search;
        write_lines(std::exchange(deferred_output_, {}));
      }
      const StopCondition on_stop([&] { return last_stopped_ >= search; });
      const std::string lines = player_.answer({state, start, moves, budget, clock}, Stopwatch());
      while (infinite && !stop_requested())
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const std::lock_guard lock(mutex_);
      last_finished_ = search;
      write_lines(lines);
    });
  }

  const Registry& registry_;
  std::shared_ptr<const AnyGame> game_;
  Spec spec_;
  std::uint64_t seed_;
  AnyState start_;
  AnyState state_;
  std::vector<Move> moves_;
  bool position_valid_ = true;
  bool infinite_ = false;          // Whether a `go infinite` is waiting to be stopped.
  bool command_since_go_ = false;  // If true, replies to `query` wait for the search to end.
  // Searches are numbered from 1. Each last_* member holds the number of a search.
  std::uint64_t last_requested_ = 0;
  std::atomic<std::uint64_t> last_stopped_ = 0;  // Setting this stops all searches up to it.
  std::atomic<bool> quitting_ = false;
  std::mutex mutex_;  // Guards last_started_, last_finished_ and deferred_output_.
  std::uint64_t last_started_ = 0;
  std::uint64_t last_finished_ = 0;
  std::string deferred_output_;  // Replies to write when the queued search starts.
  EnginePlayer player_;          // Only the background thread uses the player.
  BackgroundThread tasks_;
};

}  // namespace

void ugi_command(const CommandContext& context) { Engine(context).run(); }

}  // namespace pitlab::internal
