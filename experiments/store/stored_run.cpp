#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/text/flags.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::vector<Config> configs_of(const std::vector<Stage>& stages,
                               const std::filesystem::path& folder) {
  std::vector<Config> configs;
  try {
    for (const Stage& stage : stages) configs.emplace_back(stage.config);
  } catch (const std::exception&) {
    throw Damage(folder / kArchiveName, "its config cannot be read");
  }
  return configs;
}

void trust_code_of(const std::filesystem::path& folder, Registry& registry) {
  const Config config = StoredRun(registry, folder).config();
  load_python_copies(registry, folder, config);
}

StoredRun::StoredRun(const Registry& registry, const std::filesystem::path& folder)
    : store_(folder), configs_(configs_of(stages(), folder)), loss_(store_.journal().damage()) {
  if (configs_.empty())
    throw InputError(store_.archive().path().string() + " holds nothing yet, or is damaged");
  if (store_.archive().is_format_1()) store_.archive().check_structure();
  for (const std::string& text : config().games) {
    rule_sets_[{text, config().budgets[games_.size()]}] = games_.size();
    try {
      const auto game = registry.load_game(Spec::parse(text));
      // A user's game may have a stock game's name.
      const bool same_name_only = registry.is_stock_game(game->name())
                                      ? !played_stock(game->name())
                                      : has_signature_of(game->name());
      games_.push_back(same_name_only ? nullptr : game);
    } catch (const InputError&) {
      if (registry.python_files().contains(Spec::parse(text).name)) throw;
      games_.emplace_back();
    }
  }
}

bool StoredRun::played_stock(const std::string& game) const {
  return signatures_of_release_1_0().contains(game + ".random") || has_signature_of(game);
}

// Since release 1.1, every run of a stock game has the signature of its random play.
bool StoredRun::has_signature_of(const std::string& game) const {
  const auto& signatures = stages().back().signatures;
  return signatures && signatures->contains(game + ".random");
}

std::size_t StoredRun::rule_set_of(const GameRecord& record) const {
  const auto found = rule_sets_.find({record.game, record.budget});
  if (found == rule_sets_.end())
    throw std::runtime_error(
        fmt::format("the run has a game of {}, which its config lacks", record.game));
  return found->second;
}

std::string StoredRun::why_game_is_missing(std::size_t rule_set) const {
  const std::string& text = config().games[rule_set];
  const std::map<std::string, std::string> copies = python_copies(config());
  const auto copy = copies.find(Spec::parse(text).name);
  if (copy == copies.end())
    return "this program lacks the game " + text + "; use the one that played the run";
  return fmt::format(
      "the game {} is Python code, which is not run unasked. If you trust {}, pass {}, in the "
      "Python package",
      text, (store_.archive().path().parent_path() / copy->second).string(),
      switch_name("trust_code"));
}

const AnyGame& StoredRun::game(std::size_t rule_set) const {
  if (!games_[rule_set]) throw InputError(why_game_is_missing(rule_set));
  return *games_[rule_set];
}

void StoredRun::check_if_lost(std::int64_t id) {
  if (store_.was_removed(Series::kGames, id))
    loss_.emplace(store_.archive().path(), fmt::format("game {} has been removed", id));
}

std::int64_t StoredRun::scan_pairs(std::int64_t end,
                                   const std::function<bool(const GamePair&)>& visit) {
  const auto [reached, by_visitor] = store_.scan_pairs(0, end, visit);
  if (!by_visitor && reached < end) check_if_lost(reached);
  return reached / 2 * 2;
}

void StoredRun::load(const GameRecord& record, const AnyGame* rules, std::span<const int> codes,
                     Replay& replay) const {
  try {
    replay.load(rules, record, codes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{} is damaged, or was played under other rules: in game {}, {}",
                    store_.archive().path().string(), record.id, error.what()));
  }
}

void StoredRun::scan_replays(
    std::int64_t end,
    const std::function<void(std::span<const GameRecord>, std::span<const Replay>)>& visit) {
  std::vector<Replay> replays;
  store_.scan_games(0, end, [&](std::span<const GameRecord> records) {
    replays.resize(std::max(replays.size(), records.size()));
    // The codes of a batch's move texts, under each rule set that has games in the batch.
    std::map<std::pair<const std::string_view*, const AnyGame*>, std::vector<int>> codes;
    std::vector<std::pair<const AnyGame*, std::span<const int>>> rules_and_codes;
    rules_and_codes.reserve(records.size());
    for (std::size_t first = 0; first < records.size(); first += 2) {
      const AnyGame* rules = games_[rule_set_of(records[first])].get();
      for (const GameRecord& record : records.subspan(first, 2)) {
        const auto [entry, is_new] = codes.try_emplace({record.move_texts.data(), rules});
        if (is_new && rules != nullptr) entry->second = rules->codes_of(record.move_texts);
        rules_and_codes.emplace_back(rules, entry->second);
      }
    }
    parallel_for(records.size(), [&](std::size_t i, int /*thread*/) {
      load(records[i], rules_and_codes[i].first, rules_and_codes[i].second, replays[i]);
    });
    visit(records, std::span(replays).first(records.size()));
    return true;
  });
}

void StoredRun::replay_one(std::int64_t id,
                           const std::function<void(const GameRecord&, const Replay&)>& visit) {
  const auto batch = store_.batch_of_game(id);
  if (!batch) {
    check_if_lost(id);
    if (loss_) throw Damage(*loss_);
    throw InputError(fmt::format("{} has no game {}; it has {} games, numbered from 0",
                                 store_.archive().path().parent_path().string(), id,
                                 store_.game_count()));
  }
  const GameRecord& record = batch->record(id);
  const AnyGame& rules = game(rule_set_of(record));  // Throws if this program lacks the game.
  Replay replay;
  load(record, &rules, /*codes=*/{}, replay);
  visit(record, replay);
}

}  // namespace pitlab::internal
