#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/results/standings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::size_t kLargestCrossTable = 16;
// Among more agents, only neighbours in the standings get a row of rating_differences.csv.
constexpr std::size_t kMostComparedAgents = 32;
// An interval as wide as this is mostly the prior's.
constexpr double kWidestTellingElo = 700;

Row rating_row(std::string_view game, std::string_view agent, const Interval& elo,
               const std::array<std::int64_t, 3>& outcomes, int group) {
  const auto [lost, drawn, won] = outcomes;
  return {{"game", game}, {"agent", agent}, {"elo", elo},     {"games", lost + drawn + won},
          {"wins", won},  {"draws", drawn}, {"losses", lost}, {"group", group}};
}

Row gap_row(const Row& names, const Interval& gap, bool bounded) {
  return {names, {"difference", gap}, {"bounded", bounded}};
}

Table standings_table(const RatedField& field, bool shows_elo) {
  Table table;
  int place = 0;
  for (int group = 0; const int agent : field.order()) {
    place = std::exchange(group, field.group(agent)) == field.group(agent) ? place + 1 : 1;
    const auto [lost, drawn, won] = field.outcomes(agent);
    const std::int64_t games = lost + drawn + won;
    const Interval& elo = field.elo(agent);
    Row& row = table.emplace_back(Row{{"#", place}, {"agent", field.label(agent)}});
    if (field.group(field.order().back()) > 1) row.add("group", group);
    if (shows_elo) row.add("Elo (95% interval)", elo.low == elo.high ? "0" : signed_text(elo));
    row = {row,
           {"score", fmt::format("{:.1f}%", static_cast<double>(100 * won + 50 * drawn) /
                                                static_cast<double>(games))},
           {"games", games},
           {"won", won},
           {"drawn", drawn},
           {"lost", lost}};
  }
  return table;
}

Table cross_table(const RatedField& field) {
  Table table;
  for (const int agent : field.order()) {
    Row row{{"#", table.size() + 1}, {"score against", field.label(agent)}};
    for (int place = 0; const int opponent : field.order()) {
      const auto score = field.score(agent, opponent);
      row.add(std::to_string(++place), score ? fmt::format("{:.1f}%", 100 * score->value) : "-");
    }
    table.push_back(row);
  }
  return table;
}

void explain_sweeps(const RatedField& field, Section& section) {
  std::vector<std::string> gaps;
  const std::vector<int>& order = field.order();
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (field.group(order[i - 1]) == field.group(order[i]) &&
        !field.bounded(order[i - 1], order[i]))
      gaps.push_back(field.label(order[i - 1]) + " and " + field.label(order[i]));
  }
  if (gaps.empty()) return;
  section.findings.push_back(
      {fmt::format("Only sweeps link {}, so the games set no upper limit to {}; the Elo there "
                   "comes from the prior.",
                   gaps.size() == 1 ? gaps[0] : fmt::format("{} pairs of neighbours", gaps.size()),
                   gaps.size() == 1 ? "that gap" : "those gaps")});
}

// For the pairing whose Elo is farthest from the gap between its agents' ratings.
void explain_two_figures(const RatedField& field, Section& section) {
  constexpr std::int64_t kFewestGames = 20;
  double farthest = 15;
  std::string sentence;
  for (auto [agent, opponent, results] : field.pairings()) {
    if (results->games() < kFewestGames || !field.bounded(agent, opponent)) continue;
    if (field.elo(agent).value < field.elo(opponent).value) std::swap(agent, opponent);
    const double gap = field.elo(agent).value - field.elo(opponent).value;
    const Interval own =
        elo_interval(*field.score(agent, opponent), static_cast<double>(results->games()));
    if (own.high >= kEloLimit || std::abs(own.value - gap) <= farthest) continue;
    farthest = std::abs(own.value - gap);
    sentence = fmt::format(
        "{} is rated {:.0f} above {}, while their own games say {}: ratings {}allow for the first "
        "move.",
        field.label(agent), gap, field.label(opponent), signed_text(own),
        field.pairings().size() > 1 ? "draw on every pairing, and " : "");
  }
  if (!sentence.empty()) section.findings.push_back({sentence});
}

void warn_of_misfit(const RatedField& field, Report& report) {
  const std::string title = field.tally().config().title(field.rule_set());
  if (const int groups = field.group(field.order().back()); groups > 1) {
    report.warnings.push_back(
        fmt::format("{}: the agents fall into {} groups that never met, so ratings compare only "
                    "within a group.",
                    title, groups));
  }
  std::vector<std::string> names;
  for (const int agent :
       find_circle(static_cast<int>(field.tally().labels().size()), field.pairings()))
    names.push_back(field.label(agent));
  if (names.empty()) return;
  report.warnings.push_back(
      fmt::format("{}: the results go round in a circle ({} beats {}), so one rating an agent "
                  "misleads. Read the pairings instead.",
                  title, fmt::join(names, " beats "), names[0]));
}

}  // namespace

Standings::Standings(bool shows_elo, Report& report) : shows_elo_(shows_elo), report_(report) {
  report.declare("ratings", rating_row("", "", {}, {}, 0), true);
  report.declare("rating_differences",
                 gap_row({{"game", ""}, {"agent", ""}, {"opponent", ""}}, {}, true));
}

void Standings::write_tables(const RatedField& field) {
  const std::vector<int>& order = field.order();
  std::vector<std::pair<int, int>> compared;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const int agent = order[i];
    report_.add("ratings", rating_row(field.game(), field.label(agent), field.elo(agent),
                                      field.outcomes(agent), field.group(agent)));
    const std::size_t end =
        order.size() > kMostComparedAgents ? std::min(i + 2, order.size()) : order.size();
    for (std::size_t j = i + 1; j < end && field.group(order[j]) == field.group(agent); ++j)
      compared.emplace_back(agent, order[j]);
  }
  std::vector<Interval> gaps(compared.size());
  parallel_for(gaps.size(), [&](std::size_t i, int /*thread*/) {
    gaps[i] = field.fit().lead(compared[i].first, {compared[i].second});
  });
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const auto [one, other] = compared[i];
    const auto [value, low, high] = gaps[i];
    const bool bounded = field.bounded(one, other);
    report_.add("rating_differences",
                gap_row(field.tally().names({field.rule_set(), one, other}), gaps[i], bounded));
    report_.add("rating_differences", gap_row(field.tally().names({field.rule_set(), other, one}),
                                              {-value, -high, -low}, bounded));
  }
}

void Standings::present_leader(const RatedField& field, Section& section) {
  const int leader = field.order()[0];
  const int rival = *std::ranges::find_if(
      field.order(), [&](int agent) { return field.score(leader, agent).has_value(); });
  const Interval score = *field.score(leader, rival);
  section.findings.push_back(
      {fmt::format("{} is rated highest{}. It scores {} against {}{}.", field.label(leader),
                   field.group(field.order().back()) > 1 ? " in group 1" : "", percent_text(score),
                   field.label(rival),
                   score.low > 0.5 || score.high < 0.5 ? "" : ", which does not separate them")});
  leaders_.push_back({{"rule set", section.title},
                      {"rated highest", field.label(leader)},
                      {"score against the next", percent_text(score)}});
  ++leads_[field.label(leader)];
}

void Standings::add(const RatedField& field) {
  write_tables(field);
  Section& section = report_.section(field.tally().config().title(field.rule_set()));
  section.displays.push_back({standings_table(field, shows_elo_), "", "standings"});
  if (field.order().size() > 2 && field.order().size() <= kLargestCrossTable)
    section.displays.push_back({cross_table(field)});
  present_leader(field, section);
  if (shows_elo_) {
    explain_sweeps(field, section);
    explain_two_figures(field, section);
  }
  const Interval first_move = field.fit().first_player();
  report_.add("first_move_elo", {{"game", field.game()}, {"elo", first_move}});
  const bool all_sweeps = std::ranges::none_of(field.pairings(), [&](const RatedPairing& pairing) {
    return field.bounded(pairing.agent, pairing.opponent);
  });
  if (!all_sweeps && first_move.high - first_move.low < kWidestTellingElo) {
    section.findings.push_back(
        {fmt::format("In the joint fit, moving first is worth {} Elo.", signed_text(first_move))});
  }
  if (std::ranges::all_of(field.pairings(), [](const RatedPairing& pairing) {
        return pairing.results->openings() == 1;
      })) {
    section.findings.push_back(
        {"All games began from one position, so these results hold from that position only."});
  }
  warn_of_misfit(field, report_);
}

void Standings::finish() {
  if (leaders_.size() < 2) return;
  const auto& [leader, count] =
      *std::ranges::max_element(leads_, {}, [](const auto& entry) { return entry.second; });
  Section& section = report_.section("All rule sets", Section::Place::kOverview);
  section.findings.push_back({fmt::format("{} is rated highest under {} of the {} rule sets.",
                                          leader, count, leaders_.size())});
  section.displays.push_back({leaders_});
}

}  // namespace pitlab::internal
