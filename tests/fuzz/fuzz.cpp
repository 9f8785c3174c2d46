// A libFuzzer target for everything that pitlab reads. The preset `sanitize` builds it, and
// scripts/sanitize runs it briefly. An input's first byte picks the reader; the rest is its text,
// or edits to a sample, which get past the checks on a text's shape.
#include <pitlab/agents/ugi/engine_lines.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

#include <iostream>
#include <sstream>

#include "support/parser_properties.hpp"

namespace pitlab::test {
namespace {

struct Subject {
  const char* game;
  const char* position;
  const char* moves;
};

constexpr std::array<Subject, 11> kSubjects{{
    {"jimafesosh", "5,0,1,6,6,0/2,7,0,1,6,0 3,11 2 owned=7 round=2 starter=2 quiet=1", "gambit"},
    {"jimafesosh:endless_relay=illegal", "0,0,0,0,0,0/0,0,0,0,0,0 46,2 lot", "gambit"},
    {"connect_four:columns=4,rows=4", "..../..../.o../.x.. 1", "2231"},
    {"othello:size=4", "..../.ox./.xo./.... 1", "b1a1A2"},
    {"breakthrough:columns=2,rows=5", "oo/oo/../xx/xx 1", "a2-b3 a4xb3"},
    {"hex:size=3", ".../.x./o.. 1", "b2a3"},
    {"choko", "...xo/xxo.o/..xx./o..oo/.x.o. 6,5 1 forced", "c3 b2 c3-c4"},
    {"choko:double_capture=true,forced_reply=after_first_move,blocked=loses",
     "....o/...../x..../...../..... 0,2 1 quiet=1 moved removing", "c3 c2 c3-c1"},
    {"kalah:holes=3,seeds=2", "2,0,3/1,2,2 1,1 2", "2 3"},
    {"mancala:like=gabata,holes=3", "2,0,3/1,2,2 4,4 2 quiet=3", "2"},
    {"oware", "6,4,0,5,0,1/1,7,3,8,7,6 0,0 2 quiet=5", "[Event x] 1. Cc {a note} 2. F+2 1-0"},
}};

const Registry& registry() {
  static const Registry stock = stock_registry();
  return stock;
}

struct Input {
  std::size_t variant;
  bool as_edits;
  std::string_view bytes;

  [[nodiscard]] const Subject& subject() const { return kSubjects[variant % kSubjects.size()]; }
  [[nodiscard]] std::shared_ptr<const AnyGame> game() const {
    return registry().load_game(Spec::parse(subject().game));
  }

  // Each three bytes overwrite one character of the sample, or put one before it.
  [[nodiscard]] std::string text(std::string sample) const {
    if (!as_edits) return std::string(bytes);
    for (std::size_t i = 0; i + 2 < bytes.size(); i += 3) {
      const std::size_t place =
          static_cast<unsigned char>(bytes[i]) | static_cast<unsigned char>(bytes[i + 1]) << 8;
      sample.replace(place / 2 % sample.size(), place % 2, 1, bytes[i + 2]);
    }
    return sample;
  }
};

const internal::TemporaryFolder& scratch() {
  static const internal::TemporaryFolder folder;
  return folder;
}

// A config that is accepted must give a plan, and be accepted again as it is stored.
void check_config(const std::string& text) {
  internal::replace_file(scratch() / "config.json", text);
  std::optional<internal::Config> config;
  const internal::ConfigForms forms = internal::config_forms();
  if (!error_of([&] {
         config = read_config(registry(), forms, scratch() / "config.json");
       }).empty())
    return;
  require(internal::kind_named(config->experiment).plan({*config})->pairing(0, "").one != nullptr,
          "no first game");
  const internal::Config again = parse_config(registry(), forms, config->resolved(), "stored", {});
  require(
      forbidden_changes(registry(), internal::kind_named(config->experiment).form, *config, again)
          .empty(),
      "a stored config changes");
}

void fuzz_config(const Input& input) {
  static const std::vector<std::string> samples = [] {
    const internal::StarterGame game(registry(),
                                     registry().load_game(Spec::parse("kalah:holes=2,seeds=2")));
    std::vector<std::string> texts;
    for (const internal::Starter& starter : internal::starters())
      texts.push_back(starter.text(game));
    return texts;
  }();
  check_config(input.text(samples[input.variant % samples.size()]));
}

void fuzz_opening_file(const Input& input) {
  const Subject& subject = input.subject();
  internal::replace_file(
      scratch() / "lines",
      input.text(std::string("sep=;\r\n\"") + subject.moves + "\";\n# note\n" + subject.position));
  check_config(
      R"({"experiment": "sprt", "agents": ["random", "mcts"], "openings": {"file": "lines"}, "game": ")" +
      std::string(subject.game) + "\"}");
}

void fuzz_notation(const Input& input) {
  const auto game = input.game();
  check_position_text(*game, input.text(input.subject().position));
  check_moves_text(*game, input.text(input.subject().moves));
}

void fuzz_specs(const Input& input) {
  check_game_text(registry(), input.text(input.subject().game));
  for (const char* sample :
       {"mcts:exploration=0.5", "alphabeta:depth=3,preset=strong-1", "ugi:options.Hash=2"})
    check_agent_text(registry(), *input.game(), input.text(sample));
}

void fuzz_lines_from_engine(const Input& input) {
  const auto game = input.game();
  for (const char* sample : {"option name Skill Level type spin default 3 min -5 max 20",
                             "option name A type combo default b var b var c d",
                             "info depth 3 score cp -20 nodes 99 string x", "bestmove c3"}) {
    const std::string line = input.text(sample);
    Decision decision;
    error_of([&] {
      if (internal::read_search_line(*game, game->start(), line, decision))
        require(game->legal_moves(game->start()).contains(decision.move),
                "an illegal move was accepted");
      const auto option = internal::EngineOption::parse(line);
      if (!option) return;
      for (const std::string& sent : {option->seed_command(combine(0, line)), option->command("7")})
        require(sent.find('\n') == std::string::npos, "a command has two lines");
    });
  }
}

void fuzz_lines_to_engine(const Input& input) {
  const Subject& subject = input.subject();
  std::istringstream lines(input.text(
      std::string("ugi\nsetoption name seed value 3\nisready\nposition startpos moves ") +
      subject.moves + "\ngo p1time 9 p2time 9 depth 2\nposition fen " + subject.position +
      "\nquery result\ngo infinite\nstop\n"));
  std::streambuf* const keyboard = std::cin.rdbuf(lines.rdbuf());
  internal::Arguments arguments;
  arguments.game = subject.game;
  arguments.agent = "random";
  internal::ugi_command({registry(), arguments});
  std::cin.rdbuf(keyboard);
}

// Refusing a run is right, so long as it is refused with an error of ours.
void read_stored_run() {
  error_of<std::runtime_error>([] {
    internal::OpenRun open(registry(), scratch().path());
    open.run.scan_replays(open.plan->games(), [](auto records, auto /*replays*/) {
      for (const internal::GameRecord& record : records)
        require(record.half_points >= 0 && record.half_points <= 2, "a wrong score");
    });
  });
}

void fuzz_stored_file(const Input& input) {
  const std::string sample = internal::file_bytes(
      std::string(PITLAB_SOURCE_DIR "/tests/runs/format-") + "123"[input.variant % 3] +
      (input.variant % 2 == 0 ? "/sprt" : "/analysis") + "/run.sqlite");
  std::string bytes = input.text(sample);
  bytes.resize(sample.size());
  internal::replace_file(scratch() / "run.sqlite", bytes);
  read_stored_run();
}

// Checksums keep damage from the decoder, so here it is reached without them.
void fuzz_stored_game(const Input& input) {
  internal::GameRecord sample;
  sample.start = input.variant % 2 == 0 ? input.subject().position : "";
  sample.moves = input.subject().moves;
  internal::GamePacker packer(0);
  packer.add(sample);
  const std::string bytes = input.text(packer.batch().bytes);
  error_of<std::exception>([&] {
    const internal::UnpackedGames games({0, 1, bytes});
    const internal::GameRecord& record = games.record(0);
    internal::Replay().load(input.game().get(), record, input.game()->codes_of(record.move_texts));
    return record.search_infos();
  });
}

}  // namespace
}  // namespace pitlab::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pitlab::test;
  constexpr std::array kReaders{fuzz_config,      fuzz_opening_file,      fuzz_notation,
                                fuzz_specs,       fuzz_lines_from_engine, fuzz_lines_to_engine,
                                fuzz_stored_file, fuzz_stored_game};
  if (size > 0)
    kReaders[data[0] % 8](
        {data[0] / 16U, data[0] / 8 % 2 == 0, {reinterpret_cast<const char*>(data) + 1, size - 1}});
  return 0;
}
