// A sweep is a pairing in which one side won every game. A group is a set of agents that are linked
// by games, so that their ratings can be compared.
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/results/standings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxCrossTableAgents = 16;
// With more agents than this, rating_differences.csv compares only neighbours in the standings.
constexpr std::size_t kMaxComparedAgents = 32;
// An Elo interval this wide reflects the prior more than the games.
constexpr double kMaxInformativeEloWidth = 700;

Row rating_row(const Row& game, std::string_view agent, const Interval& elo,
               const std::array<std::int64_t, 3>& outcomes, int group,
               RuleSetRatings::Limits limits) {
  const auto [lost, drawn, won] = outcomes;
  return {game,
          {"agent", agent},
          {"elo", elo},
          {"games", lost + drawn + won},
          {"wins", won},
          {"draws", drawn},
          {"losses", lost},
          {"group", group},
          {"bounded_below", limits.below},
          {"bounded_above", limits.above}};
}

Row gap_row(const Row& names, const Interval& gap, bool bounded) {
  return {names, {"difference", gap}, {"bounded", bounded}};
}

// Two significant digits, and no exponent. Less than a microsecond is mostly the cost of timing.
std::string milliseconds_text(double milliseconds) {
  if (std::isnan(milliseconds)) return "-";
  if (milliseconds < 0.001) return "<0.001";
  return fmt::format("{:.{}f}", milliseconds,
                     std::clamp(1 - static_cast<int>(std::floor(std::log10(milliseconds))), 0, 3));
}

double total_score(const RuleSetRatings& ratings, int agent) {
  const auto [lost, drawn, won] = ratings.outcomes(agent);
  return static_cast<double>(2 * won + drawn) / static_cast<double>(2 * (lost + drawn + won));
}

// Where agents met different opponents, as on a ladder, their scores would belie their ratings.
bool scores_mislead(const RuleSetRatings& ratings) {
  const std::size_t agents = ratings.order().size();
  return ratings.pairings().size() < agents * (agents - 1) / 2 &&
         !std::ranges::is_sorted(ratings.order(), std::greater(),
                                 [&](int agent) { return total_score(ratings, agent); });
}

Table standings_table(const RuleSetRatings& ratings, bool shows_elo) {
  const bool shows_scores = !shows_elo || !scores_mislead(ratings);
  Table table;
  int rank = 0;
  for (int group = 0; const int agent : ratings.order()) {
    rank = ratings.group(agent) == group ? rank + 1 : 1;
    group = ratings.group(agent);
    const auto [lost, drawn, won] = ratings.outcomes(agent);
    Row& row = table.emplace_back(Row{{"#", rank}, {"agent", ratings.label(agent)}});
    if (ratings.group_count() > 1) row.add("group", group);
    if (shows_elo) row.add("Elo (95% interval)", ratings.elo_text(agent));
    if (shows_scores) row.add("score", percent_text(total_score(ratings, agent)));
    row = {row,
           {kTimeColumn,
            milliseconds_text(ratings.tally().agent(ratings.rule_set(), agent).ms_per_move())},
           {"won", won},
           {"drawn", drawn},
           {"lost", lost}};
  }
  return table;
}

Table cross_table(const RuleSetRatings& ratings) {
  Table table;
  for (const int agent : ratings.order()) {
    Row row{{"#", table.size() + 1}, {"score against", ratings.label(agent)}};
    for (int rank = 0; const int opponent : ratings.order()) {
      const auto score = ratings.score(agent, opponent);
      row.add(std::to_string(++rank), score ? percent_text(score->value) : "-");
    }
    table.push_back(row);
  }
  return table;
}

// Points out neighbours that are linked only by sweeps.
void explain_sweeps(const RuleSetRatings& ratings, bool has_anchor, Section& section) {
  std::vector<std::string> gaps;
  const std::vector<int>& order = ratings.order();
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (ratings.group(order[i - 1]) == ratings.group(order[i]) &&
        !ratings.bounded(order[i - 1], order[i]))
      gaps.push_back(ratings.label(order[i - 1]) + " and " + ratings.label(order[i]));
  }
  if (gaps.empty()) return;
  const bool has_bounded_gaps = !has_anchor && gaps.size() + ratings.group_count() < order.size();
  section.findings.push_back({fmt::format(
      "Only sweeps link {}: one side won every game, so {} could be of any size.{}",
      gaps.size() == 1 ? gaps[0] : fmt::format("{} pairs of neighbours", gaps.size()),
      gaps.size() == 1 ? "that gap" : "those gaps",
      has_bounded_gaps ? " Compare only the differences between ratings, and not their sizes."
                       : "")});
}

// Points out the pairing whose head-to-head Elo differs most from its rating gap, if by over 15.
void explain_head_to_head(const RuleSetRatings& ratings, Section& section) {
  constexpr std::int64_t kMinGames = 20;
  double max_discrepancy = 15;
  std::string sentence;
  bool within_interval = true;
  for (auto [agent, opponent, results] : ratings.pairings()) {
    if (results->games() < kMinGames || !ratings.bounded(agent, opponent)) continue;
    if (ratings.elo(agent).value < ratings.elo(opponent).value) std::swap(agent, opponent);
    const double gap = ratings.elo(agent).value - ratings.elo(opponent).value;
    const Interval head_to_head =
        elo_interval(*ratings.score(agent, opponent), static_cast<double>(results->games()));
    if (head_to_head.high >= kEloLimit || std::abs(head_to_head.value - gap) <= max_discrepancy)
      continue;
    max_discrepancy = std::abs(head_to_head.value - gap);
    within_interval = head_to_head.low <= gap && gap <= head_to_head.high;
    sentence = fmt::format(
        "Ratings {}allow for the first move. So {} is rated {:.0f} above {}, while their own "
        "games say {}.",
        ratings.pairings().size() > 1 ? "draw on every pairing, and " : "", ratings.label(agent),
        gap, ratings.label(opponent), signed_text(head_to_head));
  }
  if (!sentence.empty()) section.findings.push_back({sentence, /*detail=*/within_interval});
}

void warn_of_groups_and_cycles(const RuleSetRatings& ratings, Report& report) {
  if (ratings.group_count() > 1) {
    report.warnings.push_back(
        fmt::format("{}: the agents fall into {} groups that never met, so ratings compare only "
                    "within a group.",
                    ratings.title(), ratings.group_count()));
  }
  std::vector<std::string> names;
  for (const int agent :
       find_cycle(static_cast<int>(ratings.tally().labels().size()), ratings.pairings()))
    names.push_back(ratings.label(agent));
  if (names.empty()) return;
  report.warnings.push_back(
      fmt::format("{}: the results go round in a circle ({} beats {}), so one rating an agent "
                  "misleads. Read the pairings instead.",
                  ratings.title(), fmt::join(names, " beats "), names[0]));
}

}  // namespace

Standings::Standings(const Tally& tally, RatingOptions options, Report& report)
    : options_(std::move(options)), report_(report) {
  report.declare("ratings", rating_row(game_columns(tally.config(), 0), "", {}, {}, 0, {}),
                 /*in_json=*/true);
  report.declare("rating_differences", gap_row(tally.name_columns({}), {}, {}));
}

void Standings::write_tables(const RuleSetRatings& ratings) {
  const std::vector<int>& order = ratings.order();
  std::vector<std::pair<int, int>> compared;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const int agent = order[i];
    report_.add("ratings",
                rating_row(ratings.game(), ratings.label(agent), ratings.elo(agent),
                           ratings.outcomes(agent), ratings.group(agent), ratings.limits(agent)));
    const std::size_t end =
        order.size() > kMaxComparedAgents ? std::min(i + 2, order.size()) : order.size();
    for (std::size_t j = i + 1; j < end; ++j) {
      if (ratings.group(order[j]) == ratings.group(agent)) compared.emplace_back(agent, order[j]);
    }
  }
  std::vector<Interval> gaps(compared.size());
  parallel_for(gaps.size(), [&](std::size_t i, int /*thread*/) {
    gaps[i] = ratings.gap(compared[i].first, {compared[i].second});
  });
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const auto [one, other] = compared[i];
    const auto [value, low, high] = gaps[i];
    const bool bounded = ratings.bounded(one, other);
    report_.add(
        "rating_differences",
        gap_row(ratings.tally().name_columns({ratings.rule_set(), one, other}), gaps[i], bounded));
    report_.add("rating_differences",
                gap_row(ratings.tally().name_columns({ratings.rule_set(), other, one}),
                        {-value, -high, -low}, bounded));
  }
}

void Standings::present_leader(const RuleSetRatings& ratings, Section& section) {
  const int leader = ratings.order()[0];
  const int rival = *std::ranges::find_if(
      ratings.order(), [&](int agent) { return ratings.score(leader, agent).has_value(); });
  const Interval score = *ratings.score(leader, rival);
  const char* meaning = "; more games are needed to show which of the two is stronger";
  if (score.low > 0.5) meaning = ", which shows it to be the stronger";
  if (score.high < 0.5) meaning = ", so it owes its rating to its games against the others";
  section.findings.push_back(
      {fmt::format("{} is rated highest{}. It scores {} against {} {}{}.", ratings.label(leader),
                   ratings.group_count() > 1 ? " in group 1" : "", percent_text(score),
                   ratings.label(rival), report_.conditions, meaning)});
}

void Standings::add(const RuleSetRatings& ratings) {
  write_tables(ratings);
  if (!options_.in_summary) return;
  Section& section = report_.section(ratings.title());
  section.tables.push_back(
      {.table = standings_table(ratings, options_.shown), .tex_file = "standings"});
  if (ratings.order().size() > 2 && ratings.order().size() <= kMaxCrossTableAgents)
    section.tables.push_back({cross_table(ratings)});
  if (options_.introduction.empty()) {
    present_leader(ratings, section);
  } else {
    section.findings.push_back({options_.introduction});
  }
  if (options_.shown) {
    explain_sweeps(ratings, options_.anchor.has_value(), section);
    explain_head_to_head(ratings, section);
  }
  report_first_move(ratings, section);
  if (std::ranges::all_of(ratings.pairings(), [](const RatedPairing& pairing) {
        return pairing.results->openings() == 1;
      })) {
    section.findings.push_back(
        {"All games began from one position, so these results hold from that position only."});
  }
  warn_of_groups_and_cycles(ratings, report_);
}

void Standings::report_first_move(const RuleSetRatings& ratings, Section& section) {
  const Interval first_move = ratings.fit().first_move_advantage();
  report_.add("first_move_elo", {ratings.game(), {"elo", first_move}});
  const bool all_sweeps =
      std::ranges::none_of(ratings.pairings(), [&](const RatedPairing& pairing) {
        return ratings.bounded(pairing.agent, pairing.opponent);
      });
  // An opening changes the advantage, and a round limit hands it to whoever starts the last round.
  if (!ratings.tally().config().from_true_start() ||
      ratings.tally().limit_dominates(ratings.rule_set()))
    return;
  if (!all_sweeps && first_move.high - first_move.low < kMaxInformativeEloWidth) {
    section.findings.push_back(
        {fmt::format("Between these agents, moving first from the true start is worth {} Elo.",
                     signed_text(first_move))});
  }
}

}  // namespace pitlab::internal
