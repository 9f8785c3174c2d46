#include <pitlab/experiments/report/measures/game_statistics.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr int kEveryPlyUpTo = 50;

// Returns the next ply that material.csv has a row for. Later plies have ever fewer.
int next_material_ply(int ply) {
  if (ply < kEveryPlyUpTo) return ply + 1;
  int stride = 10;
  while (ply >= kEveryPlyUpTo * stride) stride *= 10;
  return ply + stride;
}

}  // namespace

void PairingWriter::add_statistic(const char* name, const Average& average,
                                  Interval (Average::*interval)(double) const) const {
  if (average.cases.total() == 0) return;
  add("game_stats", {{"statistic", name},
                     {"cases", average.case_count()},
                     {"value", (average.*interval)(clusters)}});
}

void GameStatistics::add(GameIdAndBlock source, const GameRecord& record, const Replay& replay) {
  const Trace& trace = replay.trace;
  plies_.add(source, record.plies);
  plies_histogram_.add(source, bucket_of(record.plies));
  draws_.add(source, record.half_points == 1 ? 1 : 0);
  end_reasons_.add(source, record.end);
  if (const auto swap = replay.game->swap_move())
    swaps_.add(source, static_cast<double>(std::ranges::count(replay.moves, *swap)));
  // The margins of a match of several rounds are those of its rounds, which RoundStatistics has.
  if (const auto margin = max_rounds_ <= 1 ? replay.final_margin : std::nullopt) {
    margin_.add(source, *margin);
    margins_.add(source, *margin);
  }

  const PlyTotals& totals = replay.totals;
  branching_.add(source, static_cast<double>(totals.choices), static_cast<double>(totals.turns));
  const auto add_first_ply_with = [&](bool TracedPly::*flag, Average& average) {
    const auto found = std::ranges::find_if(trace.plies, flag);
    if (found != trace.plies.end())
      average.add(source, static_cast<double>(found - trace.plies.begin() + 1));
  };
  if (totals.has_step) add_first_ply_with(&TracedPly::step, first_step_ply_);
  add_first_ply_with(&TracedPly::capture, first_capture_ply_);
  if (!has_material_) return;
  lead_changes_.add(source, totals.lead_changes);
  add_material(source.block, trace.plies);
}

void GameStatistics::add_material(int block, std::span<const TracedPly> plies) {
  if (block >= std::ssize(material_)) material_.resize(block + 1);
  std::vector<MaterialSums>& sums = material_[block];
  const auto add = [](MaterialSums& to, const TracedPly& ply) {
    ++to.games;
    to.player1 += ply.material[0];
    to.player2 += ply.material[1];
  };
  std::size_t index = std::min<std::size_t>(plies.size(), kEveryPlyUpTo);
  if (sums.size() < index) sums.resize(index);
  for (std::size_t i = 0; i < index; ++i) add(sums[i], plies[i]);
  for (int ply = next_material_ply(kEveryPlyUpTo); ply <= std::ssize(plies);
       ply = next_material_ply(ply), ++index) {
    if (index == sums.size()) sums.emplace_back();
    add(sums[index], plies[ply - 1]);
  }
}

void GameStatistics::write_material(const PairingWriter& writer) const {
  for (int ply = 1, index = 0;; ply = next_material_ply(ply), ++index) {
    Average average;
    double material1 = 0;
    for (int block = 0; block < std::ssize(material_); ++block) {
      if (index >= std::ssize(material_[block])) continue;
      const MaterialSums& sums = material_[block][index];
      average.sum.add_games(block, static_cast<double>(sums.player1 - sums.player2), sums.games);
      average.cases.add_games(block, static_cast<double>(sums.games), sums.games);
      material1 += static_cast<double>(sums.player1);
    }
    if (average.cases.games() == 0) return;
    const Interval lead = average.mean(writer.clusters);
    material1 /= average.cases.total();
    writer.add("material", {{"ply", ply},
                            {"games", average.case_count()},
                            {"material1", material1},
                            {"material2", material1 - lead.value},
                            {"lead", lead}});
  }
}

void GameStatistics::write(const PairingWriter& writer) const {
  writer.add_statistic("plies", plies_, &Average::nonnegative_mean);
  writer.add_statistic("branching", branching_, &Average::nonnegative_mean);
  writer.add_statistic("draws", draws_, &Average::share);
  writer.add_statistic("swaps", swaps_, &Average::share);
  writer.add_statistic("lead_changes", lead_changes_, &Average::nonnegative_mean);
  writer.add_statistic("first_step_ply", first_step_ply_, &Average::nonnegative_mean);
  writer.add_statistic("first_capture_ply", first_capture_ply_, &Average::nonnegative_mean);
  writer.add_statistic("margin", margin_, &Average::mean);
  writer.add_distribution("margins", "margin", margins_);
  writer.add_distribution("game_ends", "end", end_reasons_);
  writer.add_distribution("game_lengths", "plies", plies_histogram_);
  write_material(writer);
}

std::vector<std::string> GameStatistics::findings(double clusters) const {
  std::vector<std::string> sentences{fmt::format("games last {} plies, and {} are drawn.",
                                                 decimal_text(plies_.nonnegative_mean(clusters)),
                                                 percent_text(draws_.share(clusters)))};
  if (margin_.case_count() > 0)
    sentences.insert(sentences.begin(),
                     "the mean margin is " + signed_text(margin_.mean(clusters), 1) + '.');
  if (swaps_.case_count() > 0)
    sentences.push_back("player 2 swaps in " + percent_text(swaps_.share(clusters)) + " of games.");
  if (first_step_ply_.case_count() > 0 && first_capture_ply_.case_count() > 0) {
    sentences.push_back(
        fmt::format("the first step comes at ply {}, and the first capture at ply {}.",
                    decimal_text(first_step_ply_.nonnegative_mean(clusters)),
                    decimal_text(first_capture_ply_.nonnegative_mean(clusters))));
  }
  return sentences;
}

}  // namespace pitlab::internal
