// Reads a config's "openings". A line is one fixed opening: a position, or a list of moves.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/text/game_record.hpp>
#include <pitlab/experiments/config/opening_source.hpp>
#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <numeric>
#include <unordered_set>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxOpeningsMegabytes = 64;
constexpr const char* kNoneBalanced =
    "none of these openings is balanced; give more, or drop \"balanced\"";

// Removes one opening from the front of `text`, and sets the number of `lines` that it had. That is
// one, unless a record with move numbers goes on in the lines below.
std::string take_record(std::string_view& text, int& lines) {
  const auto next_line = [&] { return text.substr(0, text.find('\n')); };
  std::string record;
  const bool is_numbered = leading_move_number(next_line()).has_value();
  for (lines = 0; !text.empty(); ++lines) {
    const std::string_view line = without_comment(next_line());
    const bool goes_on = is_numbered && !trim(line).empty() && !trim(line).starts_with('[') &&
                         leading_move_number(line) != 1;
    if (lines > 0 && !goes_on) break;
    record.append(line) += ' ';
    text.remove_prefix(std::min(next_line().size() + 1, text.size()));
  }
  return record;
}

// Checks and filters lines, and keeps them as JSON text, which is far smaller than JSON values.
// With `distinct`, repeated positions are left out; with `balanced`, those that a filter rejects.
class OpeningList {
 public:
  OpeningList(const ConfigReader& reader, bool distinct, bool balanced)
      : reader_(reader), games_(reader.games), distinct_(distinct) {
    if (!balanced) return;
    for (const auto& game : games_) filters_.emplace_back(reader.registry, *game);
  }

  void add(std::string_view line) {
    throw_if_stopped();
    std::optional<Opening> opening;
    bool kept = true;
    for (std::size_t i = 0; i < games_.size(); ++i) {
      opening = read_opening_line(*games_[i], line);
      if (!opening) return;
      if (kept && !filters_.empty()) kept = filters_[i].keeps(*opening);
    }
    ++lines_read_;
    if (!kept) {
      ++unbalanced_;
    } else if (seen_keys_.contains(opening->key)) {
      ++repeats_;
    } else {
      if (distinct_) seen_keys_.insert(opening->key);
      text_ += text_.empty() ? "\n      " : ",\n      ";
      text_ += json_text(opening->start + games_.back()->moves_text(opening->moves));
    }
  }

  void add_file(const std::filesystem::path& path, std::string_view text) {
    for (int number = 1, lines = 0; !text.empty(); number += lines) {
      const std::string record = take_record(text, lines);
      // A first line such as sep=; or "sep=;" only tells a spreadsheet its separator.
      if (number == 1 && record.find("sep=") <= 1) continue;
      try {
        add(record);
      } catch (const InputError& error) {
        throw InputError(fmt::format(
            "{}:{}: {}{}", path.string(), number, error.what(),
            lines_read_ == 0 ? ". If this line is a header or a title, delete it or start it with #"
                             : ""));
      }
    }
  }

  [[nodiscard]] std::string json() const {
    if (lines_read_ == 0)
      throw InputError("there are no openings in it; give a position or a list of moves a line");
    if (text_.empty()) throw InputError(kNoneBalanced);
    if (unbalanced_ > 0)
      log_info(
          fmt::format("{} of {} openings are balanced", lines_read_ - unbalanced_, lines_read_));
    if (repeats_ > 0) {
      reader_.warn(fmt::format(
          "{} of the openings repeat an earlier one's position, and are left out.", repeats_));
    }
    return "\"list\": [" + text_ + "\n    ]";
  }

 private:
  const ConfigReader& reader_;
  const GameList& games_;
  bool distinct_;
  std::vector<BalanceFilter> filters_;
  std::string text_;
  std::unordered_set<std::uint64_t> seen_keys_;
  std::size_t lines_read_ = 0;
  std::size_t unbalanced_ = 0;
  std::size_t repeats_ = 0;
};

std::string read_list(const ConfigForm& form, const ConfigReader& reader, const DocumentNode& node,
                      bool balanced) {
  OpeningList list =
      node.locate_errors([&] { return OpeningList(reader, form.distinct_openings, balanced); });
  if (node.lower_key() == "list") {
    for (const DocumentNode& item : node.items(4'200'000, "openings in a list"))
      item.locate_errors([&, line = item.scalar()] { list.add(line); });
  } else {
    const std::filesystem::path path = resolve_path(reader.folder, node.scalar());
    list.add_file(path,
                  node.locate_errors([&] { return read_text_file(path, kMaxOpeningsMegabytes); }));
  }
  return node.locate_errors([&] { return list.json(); });
}

// Rounds the number of games so that every line is played equally often, if there are enough games.
// `counts` has each rule set's number of lines. A given number is rounded down, and a default up.
void round_game_count(const ConfigForm& form, const ConfigReader& reader,
                      const std::vector<std::int64_t>& counts) {
  const std::string key =
      std::ranges::find(form.keys, true, &ConfigForm::Key::counts_games)->option.name;
  const auto given = reader.root.find(key);
  const std::int64_t min_games = 2 * std::ranges::max(counts);
  std::int64_t games = reader.resolved[key];
  if (given && games < min_games) {
    given->fail(fmt::format(
        "{} games are too few for {} lines, each of which is played twice; give at least {}", games,
        min_games / 2, min_games));
  }
  games = std::max(games, min_games);
  std::int64_t cycle = 1;  // The fewest games that give each line of each rule set an equal share.
  for (const std::int64_t count : counts) {
    if (cycle <= games) cycle = std::lcm(cycle, 2 * count);
  }
  if (cycle <= games) games = (given ? games : games + cycle - 1) / cycle * cycle;
  if (given && games != reader.resolved[key])
    log_info(fmt::format("{} is lowered to {}, so that the lines have equal shares", key, games));
  reader.resolved[key] = games;
}

std::string read_first_moves(const ConfigForm& form, const ConfigReader& reader,
                             const DocumentNode& node, int plies, bool balanced) {
  std::vector<std::int64_t> counts;
  std::shared_ptr<const std::vector<Opening>> lines;
  for (const auto& game : reader.games) {
    lines = node.locate_errors(
        [&] { return first_move_lines(reader.registry, *game, plies, balanced); });
    if (lines->empty())
      node.fail(balanced ? kNoneBalanced : "every line of this length ends the game");
    counts.push_back(std::ssize(*lines));
  }
  if (!form.distinct_openings) {
    round_game_count(form, reader, counts);
    return fmt::format("\"first_moves\": {}", plies);
  }
  if (!reader.has_one_game())
    node.fail("different games have different first moves; use random_plies");
  // The run may use only the first few lines, so shuffle them to make those a fair sample.
  std::vector<Opening> shuffled = *lines;
  const std::uint64_t seed = reader.resolved["seed"];
  std::ranges::sort(shuffled, {}, [&](const Opening& line) { return combine(seed, line.key); });
  OpeningList list(reader, /*distinct=*/false, /*balanced=*/false);
  for (const Opening& line : shuffled) list.add(reader.games[0]->moves_text(line.moves));
  return list.json();
}

// `source` is the member of "openings" that says where they come from, if the config gives one.
std::string read_source(const ConfigForm& form, const ConfigReader& reader,
                        const std::optional<DocumentNode>& source, bool balanced) {
  const std::string key = source ? source->lower_key() : "";
  if (key == "list" || key == "file") return read_list(form, reader, *source, balanced);
  int plies = form.default_random_plies;
  if (source) plies = std::stoi(source->scalar(*find_option(form.opening_options(), key).first));
  if (key == "first_moves") return read_first_moves(form, reader, *source, plies, balanced);
  const DocumentNode node = reader.node_for("openings");
  if (balanced && plies == 0)
    node.fail("balanced needs openings to choose from; raise random_plies");
  for (const auto& game : reader.games) {
    node.locate_errors([&] {
      check_random_plies(*game, plies);
      // Calibrating the filter throws if the game has no balanced openings.
      if (balanced) static_cast<void>(BalanceFilter(reader.registry, *game, plies));
    });
  }
  const auto has_pie = [](const auto& game) { return game->swap_move().has_value(); };
  if (plies > 1 && std::ranges::any_of(reader.games, has_pie)) {
    reader.warn(fmt::format(
        R"(under the pie rule, {} random plies may also decide whether to swap. To leave that to )"
        R"(the agents, give "openings": {{"random_plies": 1}}, or 0.)",
        plies));
  }
  return fmt::format("\"random_plies\": {}", plies);
}

}  // namespace

std::string read_openings(const ConfigForm& form, const ConfigReader& reader) {
  std::optional<DocumentNode> source;
  bool balanced = false;
  if (const auto node = reader.root.find("openings")) {
    node->allow_only({"random_plies", "file", "list", "first_moves", "balanced"});
    std::vector<DocumentNode> sources = node->members();
    std::erase_if(sources, [](const auto& member) { return member.lower_key() == "balanced"; });
    if (sources.size() > 1 || node->members().empty())
      node->fail("give one of random_plies, file, list and first_moves");
    if (!sources.empty()) source = sources[0];
    balanced = node->member_or_default(Option::boolean("balanced", false, "")) == "true";
  }
  return read_source(form, reader, source, balanced) +
         (balanced ? ",\n    \"balanced\": true" : "");
}

}  // namespace pitlab::internal
