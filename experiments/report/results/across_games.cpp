#include <pitlab/experiments/report/results/across_games.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

using Column = AcrossGames::Column;

// With more agents than this, their order is not compared between games.
constexpr std::size_t kMaxOrderedAgents = 32;

// An agent's score in all its games. Pairings that share an opening are not independent there.
Interval played_score(const RuleSetRatings& ratings, int agent) {
  std::map<std::int64_t, SampleCluster> by_opening;
  std::vector<SampleCluster> clusters;
  for (const RatedPairing& pairing : ratings.pairings()) {
    if (pairing.agent != agent && pairing.opponent != agent) continue;
    for (const auto& [pairs, half_points, opening, copies] : pairing.results->clusters()) {
      const double points = static_cast<double>(half_points[0] + 2UL * pairs - half_points[1]) / 2;
      SampleCluster& cluster =
          opening == PairingResults::kOnlyOpening
              ? clusters.emplace_back(SampleCluster{0, 0, static_cast<double>(copies)})
              : by_opening[opening];
      cluster.total += pairing.agent == agent ? points : 2.0 * pairs - points;
      cluster.count += 2.0 * pairs;
    }
  }
  for (const auto& entry : by_opening) clusters.push_back(entry.second);
  return wilson_interval(Estimate::from_clusters(clusters));
}

// The score that an agent's rating predicts against the mean rating of the others.
Interval predicted_score(const RuleSetRatings& ratings, int agent) {
  std::vector<int> others = ratings.order();
  std::erase(others, agent);
  const auto [value, low, high] = ratings.gap(agent, others);
  return {score_of_elo(value), score_of_elo(low), score_of_elo(high)};
}

// The agent that plays each of the others, if no others meet.
std::optional<int> gauntlet_runner(const RuleSetRatings& ratings) {
  const std::vector<RatedPairing>& pairings = ratings.pairings();
  const int runner = pairings[0].agent;
  if (pairings.size() > 1 &&
      std::ranges::count(pairings, runner, &RatedPairing::agent) == std::ssize(pairings))
    return runner;
  return {};
}

bool is_best(const Column& column, int agent) {
  return std::ranges::all_of(
      column.ranks, [&](const auto& other) { return other.second >= column.ranks.at(agent); });
}

// An interval goes below its score, so that several games fit across a page.
void add_score(std::array<Row, 2>& lines, const std::string& column, const Interval& score,
               bool best) {
  const auto percent = [](double share) {
    const std::string text = percent_text(share);
    return text.substr(0, text.size() - 1);
  };
  const bool known = !std::isnan(score.value);
  lines[0].add(column, known ? std::string(best ? kBestMark : "") + percent(score.value) : "-");
  lines[1].add(column, known ? percent(score.low) + "–" + percent(score.high) : "");
}

std::string list_in_words(std::span<const std::string> names) {
  if (names.size() == 1) return names[0];
  return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

// The table at one budget.
class CrossGameTable {
 public:
  CrossGameTable(const Tally& tally, std::span<const Column> columns)
      : tally_(tally), columns_(columns), budget_(tally.config().budgets[columns[0].rule_set]) {
    for (int agent = 0; agent < std::ssize(tally.labels()); ++agent) {
      std::vector<Interval> scores;
      double ranks = 0;
      for (const Column& column : columns) {
        if (!column.scores.contains(agent)) continue;
        scores.push_back(column.scores.at(agent));
        ranks += column.ranks.at(agent);
      }
      // A mean over only some of the games could not be compared with the others.
      if (scores.size() == columns.size()) {
        entries_.push_back(
            {agent, mean_of_intervals(scores), ranks / static_cast<double>(scores.size())});
      } else if (!scores.empty()) {
        entries_.push_back({agent, kNoInterval, NAN});
      }
    }
    std::ranges::stable_sort(entries_, std::greater(), [](const Entry& entry) {
      return std::isnan(entry.score.value) ? -1 : entry.score.value;
    });
  }

  // `games` are the rule sets that have a column in the file.
  void write_csv(std::span<const std::size_t> games, Report& report) const {
    const Config& config = tally_.config();
    for (const auto& [agent, score, mean_rank] : entries_) {
      Row row{{"agent", tally_.labels()[agent]},
              {"budget", budget_},
              {"score", score},
              {"mean_rank", mean_rank}};
      for (const std::size_t game : games) {
        const auto column = std::ranges::find(columns_, config.games[game], [&](const Column& one) {
          return config.games[one.rule_set];
        });
        const bool played = column != columns_.end() && column->scores.contains(agent);
        row.add("score." + config.game_name(game), played ? column->scores.at(agent) : kNoInterval);
        row.add("rank." + config.game_name(game), played ? column->ranks.at(agent) : NAN);
      }
      report.add("across_games", row);
    }
  }

  void present(Section& section) const {
    Table table;
    for (const auto& [agent, score, mean_rank] : entries_) {
      std::array lines{Row("agent", tally_.labels()[agent]), Row("agent", "")};
      add_score(lines, "all games", score, score.value == entries_[0].score.value);
      for (const Column& column : columns_) {
        const bool played = column.scores.contains(agent);
        add_score(lines, name_of(column), played ? column.scores.at(agent) : kNoInterval,
                  played && is_best(column, agent));
      }
      table.insert(table.end(), lines.begin(), lines.end());
    }
    const bool predicted = std::ranges::any_of(columns_, &Column::from_ratings);
    section.tables.push_back(
        {.table = table,
         .caption =
             fmt::format("{} in %{}, with 95% intervals and the best marked",
                         predicted ? "Scores from the ratings" : "Scores", at_budget(budget_)),
         .tex_file = "across_games",
         .rows_per_entry = 2});
    if (!std::isnan(entries_[0].score.value)) section.findings.push_back({leader_finding()});
    if (columns_.size() > 1) add_reversals(section);
  }

 private:
  struct Entry {
    int agent;
    Interval score;  // The mean over the games.
    double mean_rank;
  };

  [[nodiscard]] std::string name_of(const Column& column) const {
    return tally_.config().game_name(column.rule_set);
  }

  [[nodiscard]] std::string leader_finding() const {
    const Entry& leader = entries_[0];
    const std::string start =
        fmt::format("{} has the highest {}score{}, {}: {}", tally_.labels()[leader.agent],
                    columns_.size() > 1 ? "mean " : "", at_budget(budget_),
                    tally_.config().openings_text(), percent_text(leader.score));
    if (columns_.size() == 1) return start + '.';
    return fmt::format("{}. It is best in {} of the {} games.", start,
                       std::ranges::count_if(
                           columns_, [&](const Column& one) { return is_best(one, leader.agent); }),
                       columns_.size());
  }

  // Two agents change order if each is rated significantly higher in some game. Bonferroni's
  // correction covers every pair of agents and every game.
  void add_reversals(Section& section) const {
    constexpr std::size_t kMaxShown = 3;
    const auto& pairs = columns_[0].gaps;
    if (pairs.empty()) return;
    const double widening =
        normal_quantile(1 - 0.1 / static_cast<double>(pairs.size() * columns_.size())) /
        normal_quantile(0.95);
    std::size_t found = 0;
    for (const auto& entry : pairs) {
      const auto [one, other] = entry.first;
      std::array<std::vector<std::string>, 2> ahead_in;
      for (const Column& column : columns_) {
        if (!column.gaps.contains(entry.first)) continue;
        const auto [value, low, high] = column.gaps.at(entry.first);
        if (value > widening * (value - low)) ahead_in[0].push_back(name_of(column));
        if (-value > widening * (high - value)) ahead_in[1].push_back(name_of(column));
      }
      if (ahead_in[0].empty() || ahead_in[1].empty()) continue;
      section.findings.push_back(
          {fmt::format(
               "The order differs between games{}: {} is rated above {} in {}, but below it in {}.",
               at_budget(budget_), tally_.labels()[one], tally_.labels()[other],
               list_in_words(ahead_in[0]), list_in_words(ahead_in[1])),
           /*detail=*/++found > kMaxShown});
    }
    if (found == 0)
      section.findings.push_back(
          {"No two agents are shown to change order between games" + at_budget(budget_) + '.'});
  }

  const Tally& tally_;
  std::span<const Column> columns_;
  std::string budget_;
  std::vector<Entry> entries_;
};

}  // namespace

void AcrossGames::add(const RuleSetRatings& ratings) {
  if (tally_.config().games.size() == 1 || ratings.group_count() > 1) return;
  const std::vector<int>& agents = ratings.order();
  const std::optional<int> runner = gauntlet_runner(ratings);
  Column& column = columns_.emplace_back(Column{ratings.rule_set()});
  column.from_ratings =
      !runner && ratings.pairings().size() < agents.size() * (agents.size() - 1) / 2;
  for (const int agent : agents)
    column.scores[agent] =
        column.from_ratings ? predicted_score(ratings, agent) : played_score(ratings, agent);
  // In a gauntlet the others' scores are against the runner, who would score half against himself.
  const auto strength = [&](int agent) {
    return agent == runner ? 0.5 : column.scores[agent].value;
  };
  for (const int agent : agents) {
    column.ranks[agent] = 0.5;
    for (const int other : agents) {
      const double lead = strength(other) - strength(agent);
      if (lead > -1e-12) column.ranks[agent] += lead > 1e-12 ? 1 : 0.5;
      if (agent < other && agents.size() <= kMaxOrderedAgents)
        column.gaps[{agent, other}] = ratings.gap(agent, {other});
    }
  }
}

void AcrossGames::report(Report& report) const {
  const Config& config = tally_.config();
  std::vector<std::size_t> games;
  while (games.size() < config.games.size() && config.budgets[games.size()] == config.budgets[0])
    games.push_back(games.size());
  for (auto first = columns_.begin(); first != columns_.end();) {
    const auto end = std::find_if(first, columns_.end(), [&](const Column& column) {
      return config.budgets[column.rule_set] != config.budgets[first->rule_set];
    });
    const CrossGameTable table(tally_, {first, end});
    table.write_csv(games, report);
    table.present(report.section(games.size() > 1 ? "Across games" : "At each budget",
                                 Section::Order::kAnswer));
    first = end;
  }
}

}  // namespace pitlab::internal
