#include <pitlab/experiments/report/measures/game_statistics.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Material is noted at every ply early on, and ever more thinly after that.
int next_material_ply(int ply) {
  if (ply < 50) return ply + 1;
  int step = 10;
  while (ply >= 50 * step) step *= 10;
  return ply + step;
}

}  // namespace

void RowContext::add_statistic(const char* name, const Average& average,
                               Interval (Average::*interval)(double) const) const {
  if (average.cases.total() == 0) return;
  add("game_stats", {{"statistic", name},
                     {"cases", average.cases.count()},
                     {"value", (average.*interval)(samples)}});
}

GameStatistics::GameStatistics(const AnyGame& game) : has_material_(game.has_material()) {}

void GameStatistics::add(Source source, const GameRecord& record, const Replay& replay) {
  const Trace& trace = replay.trace;
  plies_.add(source, record.plies);
  lengths_.add(source, coarse(record.plies, 100));
  draws_.add(source, record.half_points == 1 ? 1 : 0);
  ends_.add(source, std::string(record.end));

  std::int64_t choices = 0;
  std::int64_t turns = 0;
  for (const TracedPly& ply : trace.plies) {
    choices += is_player(ply.mover) ? ply.choices : 0;
    turns += is_player(ply.mover) ? 1 : 0;
  }
  branching_.add(source, static_cast<double>(choices), static_cast<double>(turns));
  for (const auto& [first, flag] : {std::pair(&first_step_, &TracedPly::step),
                                    std::pair(&first_capture_, &TracedPly::capture)}) {
    const auto found = std::find_if(trace.plies.begin(), trace.plies.end(), std::mem_fn(flag));
    if (found != trace.plies.end())
      first->add(source, static_cast<double>(found - trace.plies.begin() + 1));
  }
  if (has_material_) add_material(source, trace);
}

void GameStatistics::add_material(Source source, const Trace& trace) {
  int changes = 0;
  int last_lead = 0;
  for (const TracedPly& ply : trace.plies) {
    const int lead = ply.material[0] - ply.material[1];
    changes += static_cast<int>(lead * last_lead < 0);
    last_lead = lead != 0 ? lead : last_lead;
  }
  lead_changes_.add(source, changes);
  if (source.block >= std::ssize(material_)) material_.resize(source.block + 1);
  std::vector<Material>& sums = material_[source.block];
  std::size_t index = 0;
  for (int ply = 1; ply <= std::ssize(trace.plies); ply = next_material_ply(ply), ++index) {
    if (index == sums.size()) sums.emplace_back();
    const auto [first, second] = trace.plies[ply - 1].material;
    ++sums[index].games;
    sums[index].first += first;
    sums[index].lead += first - second;
  }
}

void GameStatistics::write_material(const RowContext& context) const {
  for (int ply = 1, index = 0;; ply = next_material_ply(ply), ++index) {
    Average average;
    double first = 0;
    for (int block = 0; block < std::ssize(material_); ++block) {
      if (index >= std::ssize(material_[block])) continue;
      const Material& sums = material_[block][index];
      average.sum.add_games(block, static_cast<double>(sums.lead), sums.games);
      average.cases.add_games(block, static_cast<double>(sums.games), sums.games);
      first += static_cast<double>(sums.first);
    }
    if (average.cases.games() == 0) return;
    const Interval lead = average.mean(context.samples);
    first /= average.cases.total();
    context.add("material", {{"ply", ply},
                             {"games", average.cases.count()},
                             {"material1", first},
                             {"material2", first - lead.value},
                             {"lead", lead}});
  }
}

void GameStatistics::write(const RowContext& context) const {
  context.add_statistic("plies", plies_, &Average::size);
  context.add_statistic("branching", branching_, &Average::size);
  context.add_statistic("draws", draws_, &Average::share);
  context.add_statistic("lead_changes", lead_changes_, &Average::size);
  context.add_statistic("first_step_ply", first_step_, &Average::size);
  context.add_statistic("first_capture_ply", first_capture_, &Average::size);
  context.add_distribution("game_ends", "end", ends_);
  context.add_distribution("game_lengths", "plies", lengths_);
  write_material(context);
}

std::vector<std::string> GameStatistics::findings(double samples) const {
  std::vector<std::string> sentences{fmt::format("games last {} plies, and {} are drawn.",
                                                 amount_text(plies_.size(samples)),
                                                 percent_text(draws_.share(samples)))};
  if (first_step_.cases.total() > 0 && first_capture_.cases.total() > 0) {
    sentences.push_back(fmt::format(
        "the first step comes at ply {}, and the first capture at ply {}.",
        amount_text(first_step_.size(samples)), amount_text(first_capture_.size(samples))));
  }
  return sentences;
}

}  // namespace pitlab::internal
