// Prints the simulation tables of docs/statistics.md. The argument is the runs for each cell.
#include <fmt/format.h>

#include <cstdlib>
#include <functional>

#include "stand_in_rules.hpp"

namespace {

using namespace pitlab::simulation;

constexpr std::array kPairCounts{10, 30, 100, 200, 1000};

std::string cell(const Coverage& coverage, bool with_width = false) {
  return fmt::format("{:.1f}{}", 100 * coverage.share,
                     with_width ? fmt::format(" ({:.2f})", coverage.width) : "");
}

std::string conditions(double draws, int pairs_per_opening) {
  return fmt::format("{} | {}", draws < 0.5 ? "few" : "many",
                     pairs_per_opening == 1 ? "fresh" : "reused");
}

void print_pairing(const Scenario& scenario, int runs) {
  std::array<std::string, 2> cells;
  for (const int pairs : kPairCounts) {
    const auto coverages = simulate_coverage(scenario, pairs, runs);
    for (int i = 0; i < 2; ++i)
      cells[i] += " | " + cell(coverages[i], scenario.pairs_per_opening == 1 && pairs >= 200);
  }
  for (int i = 0; i < 2; ++i) {
    fmt::print("| {} | {:.0f}% | {}{} |\n", i == 0 ? "score" : "rating",
               100 * scenario.true_score(), conditions(scenario.draws, scenario.pairs_per_opening),
               cells[i]);
  }
}

void print_coverage(int runs) {
  for (const double lead : {0.0, 1.0, 3.0}) {
    for (const double draws : {0.05, 0.9}) {
      for (const int pairs_per_opening : {1, 5})
        print_pairing({lead, draws, draws < 0.5 ? 1 : 0.2, pairs_per_opening}, runs);
    }
  }
  for (const auto& [gap, draws, pairs_per_opening] :
       {std::tuple(0.0, 0.05, 1), {0.0, 0.9, 5}, {1.5, 0.05, 5}, {1.5, 0.9, 1}}) {
    fmt::print("| 4 ratings | {:.0f} Elo apart | {}", gap * kEloPerLogit,
               conditions(draws, pairs_per_opening));
    for (const int pairs : kPairCounts)
      fmt::print(" | {}", cell(simulate_ratings(Quantity::kRating, /*ladder=*/false, gap, draws,
                                                pairs_per_opening, pairs, runs),
                               pairs_per_opening == 1 && pairs >= 200));
    fmt::print(" |\n");
  }
}

// Prints a row of a table, with a cell for each of kPairCounts.
void print_row(const std::string& name, const std::function<Coverage(int pairs)>& simulate) {
  fmt::print("| {}", name);
  for (const int pairs : kPairCounts) fmt::print(" | {}", cell(simulate(pairs)));
  fmt::print(" |\n");
}

void print_derived(int runs) {
  for (const double draws : {0.05, 0.9}) {
    const std::string kind = draws < 0.5 ? ", few draws" : ", many draws";
    print_row("rating difference" + kind, [&](int pairs) {
      return simulate_ratings(Quantity::kDifference, /*ladder=*/false, 0.5, draws, 1, pairs, runs);
    });
    print_row("Elo per doubling" + kind, [&](int pairs) {
      return simulate_ratings(Quantity::kSlope, /*ladder=*/true, 0.7, draws, 1, pairs, runs);
    });
    print_row("one opening" + kind,
              [&](int pairs) { return simulate_opening(0.6, draws, pairs, runs); });
    print_row("option's effect" + kind,
              [&](int pairs) { return simulate_option_effect(draws, pairs, runs); });
    print_row("mean over games" + kind,
              [&](int pairs) { return simulate_mean_over_games(draws, pairs, runs); });
    print_row("fair value, gentle" + kind,
              [&](int pairs) { return simulate_trends(0.5, draws, pairs, runs)[0]; });
    print_row("fair value, steep" + kind,
              [&](int pairs) { return simulate_trends(3, draws, pairs, runs)[0]; });
    print_row("advantage per doubling" + kind,
              [&](int pairs) { return simulate_trends(0.5, draws, pairs, runs)[1]; });
    print_row("six ranks at once" + kind,
              [&](int pairs) { return simulate_ranks(draws, pairs, runs); });
  }
  for (const int quantity : {0, 1}) {
    print_row(quantity == 0 ? "score without a round limit" : "holes of all matches",
              [&](int pairs) {
                return simulate_matches(0.6, std::max(2 * pairs, MarkovChain::kMinVisits + 0),
                                        runs)[quantity];
              });
  }
}

void print_sprt(const SprtSettings& settings, double draws, int runs,
                const std::vector<double>& offsets = {0}) {
  const SprtRates h0 = simulate_sprt(settings, draws, /*h1_holds=*/false, runs, offsets);
  const SprtRates h1 = simulate_sprt(settings, draws, /*h1_holds=*/true, runs, offsets);
  fmt::print("| {} {} to {}{} | {} | {:.1f}% of {:.0f}% | {:.1f}% of {:.0f}% | {:.0f} |\n",
             settings.normalized ? "normalized" : "logistic", settings.elo0, settings.elo1,
             offsets.size() > 1
                 ? fmt::format(", in three games {:.0f} Elo apart", kEloPerLogit * offsets[2])
                 : "",
             draws < 0.5 ? "few" : "many", 100 * h0.error, 100 * settings.alpha, 100 * h1.error,
             100 * settings.beta, (h0.mean_games + h1.mean_games) / 2);
}

void print_sprts(int runs) {
  print_sprt({0, 20, false}, 0.05, runs);
  print_sprt({0, 10, false}, 0.9, runs);
  print_sprt({0, 50, false, 0.1, 0.2}, 0.05, runs);
  print_sprt({0, 30, true}, 0.05, runs);
  print_sprt({-15, 15, true}, 0.9, runs);
  for (const double elo : {50, 200})
    print_sprt({0, 20, false}, 0.05, runs, {-elo / kEloPerLogit, 0, elo / kEloPerLogit});
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const int runs = argc > 1 ? std::atoi(argv[1]) : 4000;
  print_coverage(runs);
  print_derived(runs);
  print_sprts(runs);
}
