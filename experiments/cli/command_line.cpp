// Declares every command's arguments with CLI11, runs the chosen command, and sets the exit status.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/command_line.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include <CLI/CLI.hpp>

#include <csignal>

namespace pitlab {
namespace internal {
namespace {

bool names_python_game(const std::string& word) {
  return is_python_file(word.substr(0, word.find(':')));
}

// A C++ game's name has neither a dot nor a slash. A folder may well be named after its game.
bool names_config(const std::string& word) {
  if (names_python_game(word)) return false;
  std::error_code ignored;
  const auto status = std::filesystem::status(word, ignored);
  return (exists(status) && !is_directory(status)) || word.find_first_of("./") < word.find(':');
}

class CommandLine {
 public:
  CommandLine() : app_("Game-AI research on Jimafesosh, Choko and other games.", "pitlab") {
    app_.set_version_flag("--version", std::string("pitlab ") + program_version());
    app_.require_subcommand(0, 1);
    add_experiment_commands();
    add_position_commands();
    add_other_commands();
    app_.footer(fmt::format(
        "Examples:\n  {}\n\nA game or an agent is written name or name:key=value,key=value.\n"
        "Exit status: 0 done, 1 the work failed, 2 bad input, 130 interrupted.",
        fmt::join(examples_, "\n  ")));
  }

  void run(const Registry& registry, int argc, const char* const* argv) {
    if (argc < 2) throw InputError("name a command\n" + app_.help());
    if (argv[1][0] != '-' && !handlers_.contains(argv[1])) {
      std::vector<std::string> names;
      names.reserve(handlers_.size());
      for (const auto& entry : handlers_) names.push_back(entry.first);
      throw InputError(unknown_name("command", argv[1], names));
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + "; --help says what is expected");
    }
    if (app_.get_subcommands().empty()) throw InputError("name a command; --help lists them");
    const CLI::App& chosen = *app_.get_subcommands()[0];
    // Building tables has its own default for memory, which only an explicit --memory-mb overrides.
    const CLI::Option* memory = chosen.get_option_no_throw("--memory-mb");
    if (memory != nullptr && !memory->empty())
      arguments_.table_build.memory_mb = arguments_.limits.memory_mb;
    const ThreadLimit limit(arguments_.threads);
    handlers_.at(chosen.get_name())({with_named_code(registry), arguments_});
  }

 private:
  using Handler = void (*)(const CommandContext&);

  // Adds the Python files that the arguments name. A config's are added when it is read.
  [[nodiscard]] Registry with_named_code(Registry registry) const {
    std::vector<std::string> specs = arguments_.rule_sets;
    specs.insert(specs.end(), {arguments_.game, arguments_.agent, arguments_.name});
    for (const std::string& text : specs) load_python_files(registry, {}, Spec::parse(text));
    if (!arguments_.trust_code) return registry;
    for (const std::string& run : arguments_.runs) trust_code_of(run, registry);
    if (arguments_.runs.empty() && !arguments_.folder.empty())
      trust_code_of(arguments_.folder, registry);
    return registry;
  }

  // The arguments that several commands take.
  enum SharedArgument {
    kGame,
    kAgent,
    kDir,
    kConfig,
    kPosition,
    kSeed,
    kMemory,
    kNodes,
    kThreads,
    kTrust,
    kJson
  };

  // Declares a command, and makes it `current_`, to which the add_* calls that follow apply.
  void add_command(const std::string& name, Handler handler, const std::string& summary,
                   const std::string& example, std::initializer_list<SharedArgument> shared = {}) {
    handlers_[name] = handler;
    examples_.push_back("pitlab " + name + (example.empty() ? "" : " " + example));
    current_ = app_.add_subcommand(name, summary);
    current_->footer("Example:\n  " + examples_.back());
    for (const SharedArgument argument : shared) add_shared(argument);
  }

  // Numbers are parsed as a game's options are, so that the spellings and errors are the same.
  template <class Number>
  CLI::Option* add_number(const std::string& name, Number& value, double min, double max,
                          const std::string& help) {
    const Option declared = std::is_integral_v<Number> ? Option::integer(name, 0, min, max, "")
                                                       : Option::real(name, 0, min, max, "");
    const auto read = [&value, declared](const std::string& text) {
      value = static_cast<Number>(parse_number(declared.canonical(text)).value());
    };
    return current_->add_option_function<std::string>(name, read, help)->type_name("NUMBER");
  }

  void add_required(const std::string& name, std::string& value, const std::string& help) {
    current_->add_option(name, value, help)->required();
  }

  void add_shared(SharedArgument argument) {
    switch (argument) {
      case kGame:
        return add_required("GAME", arguments_.game,
                            "such as choko, jimafesosh:max_rounds=1 or mine.py");
      case kAgent:
        return add_required("AGENT", arguments_.agent, "such as mcts:iterations=1000");
      case kDir:
        return add_required("DIR", arguments_.folder, "a run's folder");
      case kConfig:
        return add_required("CONFIG", arguments_.config, "a JSON file; `pitlab init` writes one");
      case kPosition:
        current_->add_option("--position", arguments_.position, "start from this position");
        current_->add_option("--moves", arguments_.moves,
                             "play these moves first, separated by spaces");
        return;
      case kSeed:
        add_number("--seed", arguments_.seed, 0, kMaxSeed, "the agent's seed (default: 1)");
        return;
      case kMemory:
        add_number("--memory-mb", arguments_.limits.memory_mb, 1, 1 << 20,
                   "the solver's memory cap (default: 1024; building large tables may use more)");
        return;
      case kNodes:
        add_number("--nodes", arguments_.limits.nodes, 1, 1e15,
                   "the solver's budget (default: 20000000, but some games have their own)");
        return;
      case kThreads:
        add_number("--threads", arguments_.threads, 1, 4096, "threads to use (default: all cores)");
        return;
      case kTrust:
        current_->add_flag("--trust-code", arguments_.trust_code,
                           "run the Python game that the run holds, in its folder code/");
        return;
      case kJson:
        current_->add_flag("--json", arguments_.json, "print one JSON object");
        return;
    }
  }

  void add_experiment_commands() {
    add_command("init", init_command, "Write a commented starter config",
                "tournament my.json --game kalah");
    std::vector<std::string> kinds;
    for (const auto& starter : starters()) kinds.push_back(starter.name);
    add_required("KIND", arguments_.name, fmt::format("one of {}", fmt::join(kinds, ", ")));
    current_->add_option("FILE", arguments_.config,
                         "where to write it (default: KIND.json; - prints it)");
    current_->add_option("--game", arguments_.game,
                         "the game to suit it to, such as hex:size=7 or mine.py");

    add_command("check", check_command,
                "Validate a config and estimate its time, or test a game's code", "my.json");
    current_
        ->add_option_function<std::string>(
            "CONFIG",
            [this](const std::string& word) {
              (names_config(word) ? arguments_.config : arguments_.game) = word;
            },
            "a JSON file; or a game, such as hex:size=7 or mine.py")
        ->required();
    add_number("--seed", arguments_.seed, 0, kMaxSeed,
               "the seed of the random games that test a game (default: 1)");
    add_shared(kThreads);
    add_shared(kJson);

    add_command("run", run_command, "Run an experiment, or resume or extend it",
                "my.json --out runs/my", {kConfig, kThreads, kJson});
    current_->add_option("--out", arguments_.folder,
                         "the run's folder (default: runs/ and the config's name)");
    current_->add_flag("--allow-changed-build", arguments_.allow_changed_build,
                       "resume even if an agent or this build has changed; every report says so");
    current_->add_flag("--overwrite", arguments_.overwrite,
                       "start afresh, removing what pitlab wrote in the folder");

    add_command("report", report_command,
                "Rebuild a run's tables, even while it is going; or join several runs", "runs/my");
    current_->add_option("DIR", arguments_.runs, "a run's folder, or several")->required();
    current_->add_option("--out", arguments_.folder, "the folder for a joint report");
    current_->add_option("--anchor", arguments_.anchor, "the agent to rate 0");
    current_->add_flag("--overwrite", arguments_.overwrite,
                       "first remove the figures and grades, or the joint report in --out");
    add_shared(kTrust);
    add_shared(kThreads);
    add_shared(kJson);

    add_command("plot", plot_command, "Write a run's figures and report.html, or one figure",
                "runs/my", {kDir});
    CLI::Option* figure = current_->add_option("--figure", arguments_.figure.name,
                                               "draw only this figure, such as ratings");
    CLI::Option* out = current_->add_option("--out", arguments_.figure.file,
                                            "the .pdf, .svg or .png file for that figure");
    figure->needs(out);
    out->needs(figure);
    current_->add_option("--title", arguments_.figure.title,
                         "the title of each figure; an empty one leaves it out");
    add_number("--width", arguments_.figure.width, 3, 20,
               "the width of each figure in inches (default: 7)");
    current_
        ->add_option("--name", arguments_.figure.names,
                     "two words: an agent or a rule set, and what to call it; may be repeated")
        ->type_name("OLD NEW")
        ->allow_extra_args(false);
    for (const SharedArgument argument : {kTrust, kThreads, kJson}) add_shared(argument);

    add_command("grade", grade_command, "Mark a run's moves against perfect play", "runs/my",
                {kDir, kMemory, kTrust, kThreads, kJson});
    add_number("--max-games", arguments_.max_games, 1, 1e15,
               "grade only the first so many games, in whole pairs");
    add_number("--nodes", arguments_.limits.nodes, 1, 1e15,
               "the solver's budget for each game (default: up to about a second's work)");

    add_command("fit", fit_command, "Fit the evaluation's weights to a run's positions",
                "runs/my --label result", {kDir, kMemory, kTrust, kThreads, kJson});
    current_
        ->add_option("--label", arguments_.fit_target,
                     "what to predict: result (the default), or solver for the exact value")
        ->check(CLI::IsMember({"result", "solver"}));
    add_number("--max-positions", arguments_.max_positions, 100, 1e8,
               "about how many positions to use (default: 200000)");

    add_command("replay", replay_command, "Step through a stored game", "runs/my 0",
                {kDir, kTrust});
    add_number("ID", arguments_.game_id, 0, 1e15, "the game's id in games.csv")->required();
    add_shared(kJson);
  }

  void add_position_commands() {
    add_command("show", show_command, "Draw a position and list its legal moves",
                "choko --moves \"c3 b2\"", {kGame, kPosition, kJson});

    add_command("perft", perft_command, "Count the move sequences of a length", "choko 4", {kGame});
    add_number("DEPTH", arguments_.depth, 0, 1000, "the length of the sequences, in plies")
        ->required();
    add_shared(kPosition);
    add_shared(kJson);

    add_command("search", search_command, "Ask an agent for one move", "choko alphabeta:depth=6",
                {kGame, kAgent, kPosition, kSeed, kJson});

    add_command("solve", solve_command, "Give the exact value of a position and of each move",
                "jimafesosh --match", {kGame, kPosition, kMemory, kThreads, kJson});
    current_
        ->add_flag("--match", arguments_.whole_match,
                   "solve a whole match of rounds, without a round limit")
        ->excludes("--position", "--moves");
    add_number("--endings", arguments_.endings, 2, 24,
               "build the endgame tables up to so many pieces, and count their results")
        ->excludes("--position", "--moves", "--match");
    current_
        ->add_flag(
            "--all", arguments_.all_tables,
            "build or resume every table, with most of the memory unless --memory-mb is given")
        ->excludes("--position", "--moves", "--match", "--endings");
    current_->add_flag(
        "--discard", arguments_.table_build.discard,
        "save disk: delete large tables once no other needs them, keeping their counts");
    current_
        ->add_option(
            "--export", arguments_.export_folder,
            "write the counts into this folder, and for the full game the book and the suite")
        ->needs("--all");
    current_->add_flag("--verify", arguments_.verify, "check the cache's tables against the rules")
        ->excludes("--position", "--moves", "--match", "--endings", "--all");
    add_number("--seed", arguments_.seed, 0, kMaxSeed, "the --verify sample's seed (default: 1)");
    add_shared(kNodes);
    current_
        ->add_flag("--value-only", arguments_.value_only, "leave out the moves, which is quicker")
        ->excludes("--match", "--endings", "--all", "--verify");

    add_command("suite", suite_command, "Try an agent on positions whose moves have exact values",
                "choko alphabeta:depth=4", {kGame, kAgent, kSeed, kThreads, kJson});

    add_command("play", play_command, "Play against an agent",
                "jimafesosh:max_rounds=1 mcts:time_ms=100", {kGame, kAgent, kPosition, kSeed});
    add_number("--seat", arguments_.human_player, 1, 2, "play as player 1 (the default) or 2");

    add_command("serve", serve_command, "Explore, play and review games in a browser", "runs/my");
    current_->add_option_function<std::string>(
        "DIR",
        [this](const std::string& word) {
          (names_python_game(word) ? arguments_.game : arguments_.folder) = word;
        },
        "a run to review, or a game's Python file");
    add_shared(kTrust);
    add_number("--port", arguments_.port, 0, 65535,
               "the port on 127.0.0.1 (default: 8448; 0 picks a free one)");
    add_shared(kMemory);
    add_shared(kNodes);
  }

  void add_other_commands() {
    add_command("list", list_command, "List the games and agents, or one's options",
                "mcts --game hex");
    current_->add_option("NAME", arguments_.name,
                         "a game, an agent, a kind of experiment or a Python file");
    current_->add_option("--game", arguments_.game,
                         "give an agent's options in this game, with its presets and weights");
    add_shared(kJson);

    add_command("cache", cache_command, "Say which tables the cache holds, and where", "", {kJson});

    add_command("schema", schema_command, "Print the JSON Schema of configs", "");

    add_command("ugi", ugi_command, "Act as a UGI engine", "choko mcts", {kGame, kAgent, kSeed});

    add_command("bench", bench_command, "Measure the kernels and searches on one thread",
                "--seconds 3");
    current_->add_option("GAME", arguments_.rule_sets, "rule sets (default: each stock game)");
    add_shared(kJson);
    add_number("--seconds", arguments_.seconds, 0.01, 18, "about how long to take (default: 12)");
  }

  CLI::App app_;
  CLI::App* current_ = nullptr;
  Arguments arguments_;
  std::map<std::string, Handler> handlers_;
  std::vector<std::string> examples_;
};

}  // namespace
}  // namespace internal

int run_command_line(const Registry& registry, int argc, const char* const* argv) {
  internal::stop_on_signals();
  // With SIGXFSZ ignored, exceeding the file-size limit fails the write instead of killing pitlab.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    internal::CommandLine().run(registry, argc, argv);
    return 0;
  } catch (const Interrupted&) {
    internal::log_warning("interrupted");
    return 130;
  } catch (const InputError& error) {
    internal::log_error(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    internal::log_error(
        "out of memory; use fewer --threads or smaller tables, or raise the limit on memory");
    return 1;
  } catch (const std::exception& error) {
    internal::log_error(error.what());
    return 1;
  }
}

}  // namespace pitlab
