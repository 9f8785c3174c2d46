// Ranks an analysis's rule sets by fairness: how near the first player's score is to 50%.
#include <pitlab/experiments/kinds/analysis/sections.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// The ranking by one agent's self-play. If the round limit decides many matches of any rule set,
// every score is an estimate for a match without a limit. A rule set that lacks such an estimate
// goes unranked, and fairness.csv has its score in round one. Nor is one ranked whose listed
// openings differ, since a mean of unfair starts may look fair.
class Ranking {
 public:
  Ranking(const RuleGrid& grid, const Tally& tally, const Measures& measures, int agent,
          const std::string& budget)
      : grid_(grid),
        tally_(tally),
        exact_(measures.exact),
        label_(tally.labels()[agent]),
        budget_(budget),
        agent_(label_ + at_budget(budget)) {
    for (const Fairness& pairing : measures.pairings) {
      if (pairing.key.agent != agent || pairing.key.opponent != agent ||
          tally.config().budgets[pairing.key.game] != budget)
        continue;
      entries_.push_back({&pairing});
      if (pairing.limit_dominates()) measure_ = FairnessMeasure::kWithoutLimit;
    }
    score_and_rank_entries();
  }

  void report(Report& report) const {
    for (const Entry& entry : entries_) report.add("fairness", csv_row(entry));
    if (entries_.size() < 2) return;
    const Table effects = report_effects(report);
    Section& section = report.section("Which rules are fairest", Section::Order::kOverview);
    std::vector<Finding> findings{{answer()}};
    const auto unlike = std::ranges::count_if(
        entries_, [&](const Entry& entry) { return has_unlike_starts(entry); });
    if (unlike > 0) {
      findings.push_back(
          {fmt::format("{}: under {} of the {} rule sets the openings differ too much to be ranked "
                       "as one; see opening_scores.csv.",
                       agent_, unlike, entries_.size())});
    }
    if (const auto cut_short = std::ssize(entries_) - ranked_count_ - unlike; cut_short > 0) {
      findings.push_back(
          {fmt::format("{}: under {} of the {} rule sets, matches ended too seldom to be ranked. "
                       "To rank single rounds, set max_rounds=1.",
                       agent_, cut_short, entries_.size())});
    }
    std::vector<CaptionedTable> tables{
        {table(), fmt::format("The first player's score, for {}", agent_), "fairness"}};
    if (!effects.empty())
      tables.push_back(
          {effects, fmt::format("Each option's effect on that score, for {}", agent_), "fairness"});
    // Agents are listed from the weakest up, and the strongest one's answer is the one that is
    // wanted.
    for (Finding& earlier : section.findings) earlier.detail = true;
    for (CaptionedTable& earlier : section.tables) earlier.detail = true;
    section.findings.insert(section.findings.begin(), findings.begin(), findings.end());
    section.tables.insert(section.tables.begin(), tables.begin(), tables.end());
  }

 private:
  struct Entry {
    const Fairness* pairing;
    FairnessMeasure measure{};
    Interval score{};
    std::optional<Interval> rank{};  // 1 is the fairest.

    [[nodiscard]] std::size_t rule_set() const { return pairing->key.game; }
  };

  [[nodiscard]] bool has_unlike_starts(const Entry& entry) const {
    return entry.pairing->openings_differ && tally_.config().opening_line_count() > 0;
  }
  [[nodiscard]] bool can_be_ranked(const Entry& entry) const {
    return entry.pairing->estimate(measure_) && !has_unlike_starts(entry);
  }

  void score_and_rank_entries() {
    ranked_count_ =
        std::ranges::count_if(entries_, [&](const Entry& entry) { return can_be_ranked(entry); });
    std::vector<Interval> simultaneous;  // With Bonferroni's correction.
    for (Entry& entry : entries_) {
      const auto estimate = entry.pairing->estimate(measure_);
      entry.measure = estimate ? measure_ : FairnessMeasure::kRoundOne;
      entry.score = wilson_interval(entry.pairing->estimate(entry.measure).value());
      if (can_be_ranked(entry))
        simultaneous.push_back(
            wilson_interval(*estimate, 1 - 0.05 / static_cast<double>(ranked_count_)));
    }
    const std::vector<Interval> ranks = ranks_by_distance(simultaneous, 0.5);
    auto rank = ranks.begin();
    for (Entry& entry : entries_) {
      if (can_be_ranked(entry)) entry.rank = *rank++;
    }
    std::ranges::stable_sort(
        entries_, {}, [](const Entry& entry) { return entry.rank ? entry.rank->value : INFINITY; });
  }

  [[nodiscard]] std::optional<double> exact_score(const Entry& entry) const {
    const ExactValues::Value& value = exact_[entry.rule_set()].reference;
    if (entry.measure != FairnessMeasure::kRoundOne) return value.score;
    return value.margin ? std::optional(score_of_margin(*value.margin)) : std::nullopt;
  }

  [[nodiscard]] const PairingResults& results_of(const Entry& entry) const {
    return tally_.pairings().at(entry.pairing->key).results;
  }

  [[nodiscard]] double draw_rate(const Entry& entry) const {
    const auto [losses, draws, wins] = results_of(entry).first_player_outcomes();
    return static_cast<double>(draws) / static_cast<double>(results_of(entry).games());
  }

  [[nodiscard]] Row csv_row(const Entry& entry) const {
    return {game_columns(tally_.config(), entry.rule_set()),
            {"label", grid_.label(entry.rule_set())},
            {"agent", label_},
            {"games", results_of(entry).games()},
            {"measure", name_of(entry.measure)},
            {"score", entry.score},
            {"draws", draw_rate(entry)},
            {"exact_score", exact_score(entry)},
            {"rank", entry.rank.value_or(kNoInterval)}};
  }

  // The draws of matches that were cut short say nothing about matches without a limit.
  [[nodiscard]] Row score_cells(const Entry& entry) const {
    if (measure_ == FairnessMeasure::kScore)
      return {{"score", percent_text(entry.score)}, {"draws", percent_text(draw_rate(entry))}};
    const auto& round_one = entry.pairing->round_one;
    return {{"predicted, no limit", entry.pairing->without_limit_text()},
            {"round one", round_one ? percent_text(wilson_interval(*round_one).value) : ""}};
  }

  [[nodiscard]] Table table() const {
    const bool exact_is_of_played_start =
        tally_.config().from_true_start() || tally_.config().opening_line_count() > 0;
    std::string perfect = measure_ == FairnessMeasure::kScore ? "perfect" : "perfect match";
    if (!exact_is_of_played_start) perfect += " at start";
    Table table;
    for (const Entry& entry : entries_) {
      Interval rank = entry.rank.value_or(kNoInterval);
      if (rank.low == rank.high) rank.low = NAN;  // A certain rank is shown without bounds.
      const char* unranked = has_unlike_starts(entry) ? "- (openings differ)" : "-";
      const auto exact = exact_[entry.rule_set()].reference.score;
      const std::string place = ranked_count_ < 2 ? "-" : decimal_text(rank, 0);
      table.push_back({{"rank", entry.rank ? place : unranked},
                       {grid_.heading(), grid_.cell(entry.rule_set())},
                       score_cells(entry),
                       {perfect, exact ? percent_text(*exact, /*decimals=*/0) : "unknown"}});
    }
    return table;
  }

  [[nodiscard]] std::string answer() const {
    if (ranked_count_ < 2) return fmt::format("For {}, these rule sets cannot be ranked.", agent_);
    // A rival is another rule set whose interval of ranks includes first place.
    const auto rivals = std::count_if(entries_.begin() + 1, entries_.end(), [](const Entry& entry) {
      return entry.rank && entry.rank->low == 1;
    });
    const std::string best = grid_.label(entries_[0].rule_set());
    const std::string result =
        fmt::format("{}the first player scores {}",
                    measure_ == FairnessMeasure::kScore
                        ? ""
                        : "without a round limit, a Markov chain predicts that ",
                    percent_text(entries_[0].score));
    // To call a lopsided game the fairest would read as praise.
    constexpr double kMaxFairLead = 0.15;
    if (std::abs(entries_[0].score.value - 0.5) > kMaxFairLead)
      return fmt::format(
          "For {}, no ranked rule set looks fair {}. Under {}, which is as near as any, {}.",
          agent_, tally_.config().openings_text(), best, result);
    if (rivals == 0)
      return fmt::format("For {}, {} is fairest {}: {}.", agent_, best,
                         tally_.config().openings_text(), result);
    return fmt::format(
        "For {}, {} looks fairest {}: {}. The games do not rule out that "
        "{} is as fair.",
        agent_, best, tally_.config().openings_text(), result,
        rivals == 1 ? "one other" : fmt::format("any of {} others", rivals));
  }

  // Writes each option's mean effect on the score to option_effects.csv, and returns it as a table.
  [[nodiscard]] Table report_effects(Report& report) const {
    const auto ranked_entry = [&](std::size_t rule_set) {
      const auto found = std::ranges::find(entries_, rule_set, &Entry::rule_set);
      return found != entries_.end() && found->rank ? &*found : nullptr;
    };
    Table table;
    for (const auto& [option, value, baseline, pairs] : grid_.contrasts()) {
      // A score without the round limit cannot show the effect of that limit.
      if (option == "max_rounds" && measure_ != FairnessMeasure::kScore) continue;
      std::vector<Interval> changes;
      for (const auto& [with, without] : pairs) {
        if (ranked_entry(with) != nullptr && ranked_entry(without) != nullptr)
          changes.push_back(difference(ranked_entry(with)->score, ranked_entry(without)->score));
      }
      if (changes.empty()) continue;
      const Interval effect = mean_of_intervals(changes);
      report.add("option_effects", {{"agent", label_},
                                    budget_.empty() ? Row() : Row("budget", budget_),
                                    {"option", option},
                                    {"value", value},
                                    {"baseline", baseline},
                                    {"pairs", changes.size()},
                                    {"measure", name_of(measure_)},
                                    {"effect", effect}});
      table.push_back(
          {{"option", fmt::format("{}={}", option, value)},
           {"instead of", baseline},
           {"percentage points",
            signed_text({100 * effect.value, 100 * effect.low, 100 * effect.high}, 1)}});
    }
    return table;
  }

  const RuleGrid& grid_;
  const Tally& tally_;
  const std::vector<ExactValues>& exact_;
  std::string label_;
  std::string budget_;
  std::string agent_;  // As a sentence names it.
  FairnessMeasure measure_ = FairnessMeasure::kScore;
  std::vector<Entry> entries_;
  std::int64_t ranked_count_ = 0;
};

}  // namespace

void rank_rule_sets(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                    Report& report) {
  std::vector<std::string> budgets = tally.config().budgets;
  budgets.erase(std::unique(budgets.begin(), budgets.end()), budgets.end());
  for (const std::string& budget : budgets) {
    for (int agent = 0; agent < std::ssize(tally.labels()); ++agent)
      Ranking(grid, tally, measures, agent, budget).report(report);
  }
}

}  // namespace pitlab::internal
