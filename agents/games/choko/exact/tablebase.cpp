// Implements the commands that build, count, verify and export Choko's endgame tables.
#include <pitlab/agents/games/choko/exact/exact.hpp>
#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/agents/games/choko/exact/shipped.hpp>
#include <pitlab/agents/games/choko/exact/verify.hpp>
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/log.hpp>

#include <fmt/format.h>

namespace pitlab::internal::choko {
namespace {

// Estimates the memory that the decompressed endings of up to `max_sticks` sticks take.
std::size_t small_tables_mb(int max_sticks) {
  constexpr double kBytesPerPosition = 2.2;
  double positions = 0;
  for (const TableKey& key : ending_tables(kSticks, max_sticks))
    positions += static_cast<double>(position_count(key.sticks)) / kSymmetries;
  return static_cast<std::size_t>(kBytesPerPosition * positions) / kMegabyte + 1;
}

// The memory that building those endings takes for a moment.
std::size_t small_build_mb(const TableRules& rules, int max_sticks) {
  std::size_t chunks = 0;
  for (const TableKey& key : ending_tables(kSticks, max_sticks))
    chunks = std::max(chunks, Layout(key.sticks).chunks());
  return bytes_to_generate(rules, chunks) / kMegabyte;
}

// The mover's wins are in the table `own`, and the losses in `other`, which has the sides swapped.
EndingCounts ending_counts(const TableKey& key, const TableSummary& own,
                           const TableSummary& other) {
  return {key.sticks[0], key.sticks[1],
          own.wins,      position_count(key.sticks) - own.wins - other.losses,
          other.losses,  std::max(own.longest_win, other.longest_loss)};
}

std::string counts_csv(const Choko& rules) {
  std::string csv =
      "hand,mover,opponent,wins,draws,losses,longest_win,longest_loss,late_wins,late_losses,"
      "longest_late_win,longest_position\n";
  std::vector<TableKey> keys = game_tables(rules.sticks());
  std::ranges::sort(keys);
  for (const TableKey& key : keys) {
    const TableSummary own = built_summary(table_rules(rules), key);
    const TableSummary other = built_summary(table_rules(rules), key.swapped());
    const std::string example =
        own.longest_win + own.longest_late_win == 0
            ? ""
            : '"' + rules.position_text(state_of(key.hand, own.longest_example)) + '"';
    csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", key.hand, key.sticks[0],
                       key.sticks[1], own.wins, ending_counts(key, own, other).draws, other.losses,
                       own.longest_win, other.longest_loss, own.late_wins, other.late_losses,
                       own.longest_late_win, example);
  }
  return csv;
}

class ChokoTablebase final : public Tablebase {
 public:
  [[nodiscard]] std::vector<EndingCounts> count_endings(
      const AnyGame& game, int pieces, const TableBuildOptions& options) const override {
    const TableRules rules = table_rules(concrete<Choko>(game));
    std::vector<TableKey> keys = ending_tables(concrete<Choko>(game).sticks(), pieces);
    const bool small = pieces <= kSmallTableSticks;
    if (small && options.memory_mb && small_build_mb(rules, pieces) > *options.memory_mb) {
      throw InputError(fmt::format("the tables to {} sticks need --memory-mb {}", pieces,
                                   small_build_mb(rules, pieces)));
    }
    if (!small) build_tables(rules, keys, options);
    const auto summary = [&](const TableKey& key) {
      return small ? small_table(rules, key)->file.summary() : built_summary(rules, key);
    };
    std::vector<EndingCounts> counts;
    counts.reserve(keys.size());
    // Swapping the keys lists the endings in which the mover has more sticks first.
    for (const TableKey& key : keys)
      counts.push_back(ending_counts(key.swapped(), summary(key.swapped()), summary(key)));
    return counts;
  }

  [[nodiscard]] WholeGameSolution solve_whole_game(
      const AnyGame& game, const TableBuildOptions& options) const override {
    require_table_support(game, "--all");
    const auto& rules = concrete<Choko>(game);
    const std::vector<TableKey> keys = game_tables(rules.sticks());
    build_tables(table_rules(rules), keys, options);
    const TableSummary start = built_summary(table_rules(rules), {rules.sticks(), {0, 0}});
    WholeGameSolution solution{static_cast<int>(start.wins - start.losses), std::ssize(keys), 0,
                               cache_folder(table_rules(rules)).string()};
    for (const TableKey& key : keys) solution.positions += position_count(key.sticks);
    return solution;
  }

  // Writes the counts. For twelve sticks it adds the book, and the suite if no table is missing.
  void export_solution(const Registry& registry, const AnyGame& game,
                       const std::string& folder) const override {
    const auto& rules = concrete<Choko>(game);
    const std::string stem =
        std::filesystem::path(folder) / (rules.double_capture() ? "double" : "single");
    std::vector<std::pair<std::string, std::string>> files;
    // Equal rules give equal files, so a file that differs belongs to other rules, or to the user.
    const auto prepare = [&](const char* suffix, std::string content) {
      if (const std::string path = stem + suffix;
          std::filesystem::exists(path) && file_bytes(path) != content) {
        throw InputError(
            fmt::format("{} is not that of {}, and is never replaced; export to another folder",
                        path, game.text()));
      }
      files.emplace_back(stem + suffix, std::move(content));
    };
    prepare("_counts.csv", counts_csv(rules));
    if (rules.sticks() == kSticks) prepare(".book", make_book(table_rules(rules)));
    if (rules.sticks() == kSticks && !how_to_build(game))
      prepare("_suite.csv", make_suite(registry, game));
    for (const auto& [path, content] : files) {
      replace_file(path, content);
      log_info("wrote " + path);
    }
  }

  [[nodiscard]] Verification verify(const AnyGame& game, std::uint64_t seed,
                                    std::size_t memory_mb) const override {
    return verify_cache(concrete<Choko>(game), seed, memory_mb);
  }

  [[nodiscard]] std::optional<std::string> how_to_build(const AnyGame& game) const override {
    const auto& rules = concrete<Choko>(game);
    if (!Prober::can_have_table(rules.start()) || 2 * rules.sticks() <= kSmallTableSticks)
      return {};
    const auto cost = cost_of_missing(table_rules(rules), game_tables(rules.sticks()));
    if (!cost) return {};
    return fmt::format("`pitlab solve {} --all` builds them, with {}.", game.text(), *cost);
  }

  [[nodiscard]] std::vector<SuitePosition> suite(const AnyGame& game) const override {
    const auto& rules = concrete<Choko>(game);
    const std::string_view csv = shipped_suite(table_rules(rules));
    if (csv.empty() || rules.sticks() != kSticks || !Prober::can_have_table(rules.start()))
      throw InputError("there are suites only for choko and choko:double_capture=true");
    return read_suite(game, csv);
  }
};

}  // namespace

int small_sticks_within(const TableRules& rules, std::size_t memory_mb) {
  int sticks = kSmallTableSticks;
  // The least tables take less to build than the program takes to start, and are always allowed.
  constexpr std::size_t kNegligibleMb = 16;
  while (small_tables_mb(sticks) > std::max<std::size_t>(memory_mb, 1) ||
         small_tables_mb(sticks) + small_build_mb(rules, sticks) >
             std::max(memory_mb, kNegligibleMb))
    --sticks;
  return sticks;
}

void require_table_support(const AnyGame& game, const std::string& feature) {
  if (!Prober::can_have_table(concrete<Choko>(game).start())) {
    throw InputError(feature +
                     " needs forced_reply=always; under another rule only the endings have tables");
  }
}

std::shared_ptr<const Tablebase> make_tablebase() { return std::make_shared<ChokoTablebase>(); }

}  // namespace pitlab::internal::choko
