// Ranks an analysis's openings by their scores.
#include <pitlab/experiments/kinds/analysis/sections.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxOpeningsShown = 40;

std::string exact_text(const AnyGame& game, std::optional<double> margin) {
  if (!margin) return "";
  if (game.margin(game.start())) return margin_text(*margin);
  return std::array{"draw", "first wins", "second wins"}[winner_by(*margin)];
}

// `sorted` starts with the opening that is best for `player`, who is 1 or 2.
std::string best_opening_finding(const std::vector<OpeningScore>& sorted, const std::string& who,
                                 int player) {
  const auto for_player = [&](const Interval& score) {
    return player == 1 ? score : Interval{1 - score.value, 1 - score.high, 1 - score.low};
  };
  // The best opening was chosen from the data, so Bonferroni's correction covers all pairs of them.
  const auto widened = [&](const OpeningScore& opening) {
    return for_player(simultaneous_score(opening, sorted.size()));
  };
  const auto unseparated =
      std::count_if(sorted.begin() + 1, sorted.end(), [&](const OpeningScore& opening) {
        return difference(widened(sorted[0]), widened(opening)).low <= 0;
      });
  return fmt::format(
      "For {}, the {} player scores most after {}: {}. That is significantly more than after {} of "
      "the {} other openings.",
      who, player == 1 ? "first" : "second", sorted[0].text,
      percent_text(for_player(sorted[0].score)), std::ssize(sorted) - 1 - unseparated,
      sorted.size() - 1);
}

// Listed openings are starts that the experimenter chose, such as handicaps, and not a player's.
std::string fairest_opening_finding(const std::vector<OpeningScore>& openings,
                                    const std::string& who) {
  const OpeningScore& fairest = *std::ranges::min_element(
      openings, {},
      [](const OpeningScore& opening) { return std::abs(opening.score.value - 0.5); });
  return fmt::format(
      "For {}, the first player's score is nearest to half after the opening {}: {}.{}", who,
      quote(fairest.text), percent_text(fairest.score),
      scores_differ(openings) ? "" : " The data separate none of the openings.");
}

}  // namespace

void present_openings(const GameList& games, const Tally& tally, const Measures& measures,
                      Report& report) {
  const Config& config = tally.config();
  // Under each rule set the strongest agent comes first, since its answer is the one that is
  // wanted.
  std::vector<std::size_t> order(measures.pairings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::pair(measures.pairings[i].key.game, -measures.pairings[i].key.agent);
  });
  for (const std::size_t i : order) {
    std::vector<OpeningScore> openings = measures.openings[i];
    if (openings.size() < 2) continue;
    const PairingKey& key = measures.pairings[i].key;
    if (key.agent != key.opponent) continue;
    const AnyGame& game = *games[key.game];
    // Where the first plies are forced, the first choice may be the second player's.
    const int player =
        config.first_moves_plies > 0 && game.mover(first_choice(game).first) == Mover::kSecond ? 2
                                                                                               : 1;
    std::ranges::stable_sort(openings, {}, [&](const OpeningScore& opening) {
      return player == 1 ? -opening.score.value : opening.score.value;
    });
    const std::string who =
        tally.labels()[key.agent] + (games.size() > 1 ? " in " + config.title(key.game) : "");
    const bool are_moves = config.first_moves_plies > 0;
    const bool is_answer =
        are_moves || std::ranges::any_of(measures.pairings, &Fairness::openings_differ);
    Section& section = report.section(are_moves ? "Which openings are good" : "Each opening apart",
                                      is_answer ? Section::Order::kAnswer : Section::Order::kAside);
    section.findings.push_back({are_moves ? best_opening_finding(openings, who, player)
                                          : fairest_opening_finding(openings, who)});
    if (measures.pairings[i].limit_dominates())
      section.findings.back().text +=
          " The round limit decided many of these matches; try max_rounds=1.";
    Table table;
    for (const OpeningScore& opening :
         std::span(openings).first(std::min(openings.size(), kMaxOpeningsShown))) {
      table.push_back({{"opening", opening.text},
                       {"games", opening.games},
                       {"first player's score", percent_text(opening.score)},
                       {game.max_rounds() > 1 ? "exact, round one" : "exact",
                        exact_text(game, opening.exact_margin)}});
    }
    std::string scope = "Every opening";
    if (table.size() < openings.size())
      scope = fmt::format("The first {} of {} openings by score", table.size(), openings.size());
    section.tables.push_back({table, fmt::format("{}, for {}", scope, who)});
  }
}

}  // namespace pitlab::internal
