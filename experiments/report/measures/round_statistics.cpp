#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/experiments/report/measures/round_statistics.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

// The length of a very long match rests on rare events, so only its size is worth giving.
std::string rounds_text(const Interval& rounds) {
  if (rounds.value < 1e4) return decimal_text(rounds, rounds.value < 100 ? 1 : 0);
  const auto power = [](double exponent) { return fmt::format("10^{:.0f}", exponent); };
  return power(std::floor(std::log10(rounds.low))) + " to " +
         power(std::ceil(std::log10(rounds.high)));
}

}  // namespace

void RoundStatistics::Results::add(GameIdAndBlock source, double lead) {
  score.add(source, score_of_margin(lead));
  margin.add(source, lead);
}

void RoundStatistics::add(GameIdAndBlock source, const GameRecord& record, const Trace& trace) {
  if (trace.rounds.empty()) return;
  add_rounds(source, trace.rounds);
  add_turns(source, trace);
  first_starter_ = trace.rounds[0].starter;
  if (game_.max_rounds() > 1)
    owned_at_end_[bucket_of(trace.rounds.back().number)].add(
        source, record.half_points * trace.rounds[0].holes / 2.0);
  round_one_.add(source, trace.rounds[0].margin());
  rounds_.add(source, static_cast<double>(trace.rounds.size()));
  rounds_histogram_.add(source, bucket_of(static_cast<int>(trace.rounds.size())));
  if (record.half_points == 1 || game_.max_rounds() == 1) return;
  const auto winner_behind = [&](const RoundRecord& round) {
    return round.holes_of(record.half_points == 2 ? 1 : 2) < round.holes / 2;
  };
  match_comebacks_.add(source, std::ranges::any_of(trace.rounds, winner_behind) ? 1 : 0);
}

void RoundStatistics::add_rounds(GameIdAndBlock source, const std::vector<RoundRecord>& rounds) {
  for (const RoundRecord& round : rounds) {
    const double margin = round.margin();
    if (game_.max_rounds() > 1) margins_.add(source, margin);
    end_reasons_.add(source, round.end);
    starter_score_.add(source, score_of_margin(round.starter == 1 ? margin : -margin));
    if (margin != 0) winning_margin_.add(source, std::abs(margin));
    endless_relays_.add(source, round.endless_relay ? 1 : 0);
    // The last round allowed has no lot, whatever its margin.
    if (round.number < game_.max_rounds()) lots_.add(source, round.lot ? 1 : 0);
    starter_results_[{round.number == 1, round.holes_of(round.starter)}].add(
        source, round.starter == 1 ? margin : -margin);
    if (bucket_of(round.number) == round.number)
      owned_by_round_[round.number].add(source, round.owned);
    if (game_.max_rounds() == 1) continue;
    const auto from = &round == rounds.data() ? MarkovChain::kFirstRound
                                              : MarkovChain::State{round.owned, round.starter};
    add_transitions(source, from, round.starter, round.lead());
  }
}

void RoundStatistics::add_transitions(GameIdAndBlock source, MarkovChain::State from, int starter,
                                      int lead) {
  for (const RoundTransition& next : game_.round_transitions(starter, lead)) {
    chain_.add(source, from,
               next.winner != 0 ? MarkovChain::won_by(next.winner)
                                : MarkovChain::State{next.owned, next.starter},
               next.chance);
  }
}

void RoundStatistics::add(const ExtraRounds& extra) {
  const std::vector<int> blocks = chain_.blocks();
  if (blocks.empty()) return;
  holes_ = extra.holes;
  for (const int margin : extra.margins) {
    const int block = blocks[extra_rounds_[extra.owned]++ % blocks.size()];
    add_transitions({--last_extra_id_, block}, {extra.owned, 1}, /*starter=*/1, margin);
  }
}

void RoundStatistics::add_turns(GameIdAndBlock source, const Trace& trace) {
  // A round is a comeback if its winner was once this far behind: one hole's worth each way.
  constexpr int kComebackCounters = 8;
  if (source.block >= std::ssize(short_relays_)) short_relays_.resize(source.block + 1);
  auto& short_relays = short_relays_[source.block];
  int least_lead = 0;
  int greatest_lead = 0;
  int turns = 0;
  int passes = 0;
  int relays = 0;
  std::int64_t laps = 0;
  auto round = trace.rounds.begin();
  for (const TracedPly& ply : trace.plies) {
    if (!is_player(ply.mover)) continue;
    ++turns;
    passes += static_cast<int>(ply.pass);
    relays += static_cast<int>(ply.laps > 0);
    laps += ply.laps;
    if (ply.laps <= kExactLaps) {
      ++short_relays[ply.laps];
    } else {
      laps_histogram_.count_of(bucket_of(ply.laps, kExactLaps)).add(source);
    }
    const int lead = ply.material[0] - ply.material[1];
    least_lead = std::min(least_lead, lead);
    greatest_lead = std::max(greatest_lead, lead);
    if (!ply.ends_round) continue;
    const int deficit = branchless_select(round->lead() > 0, -least_lead, greatest_lead);
    if (round->lead() != 0)
      round_comebacks_.add(source, static_cast<int>(deficit >= kComebackCounters));
    ++round;
    least_lead = greatest_lead = 0;
  }
  passes_.add(source, passes, turns);
  if (relays == 0) return;
  laps_.add(source, static_cast<double>(laps), relays);
  laps_histogram_.cases.add(source, relays);
}

void RoundStatistics::move_short_relays_to_histogram() {
  for (int block = 0; block < std::ssize(short_relays_); ++block) {
    for (int laps = 1; laps <= kExactLaps; ++laps) {
      if (const auto count = static_cast<double>(short_relays_[block][laps]); count > 0)
        laps_histogram_.count_of(laps).add_games(block, count, /*games=*/0);
    }
  }
  short_relays_.clear();
}

std::optional<Estimate> RoundStatistics::score_without_limit() const {
  if (forecasts_.empty() || (forecasts_[0].sparse && extra_rounds_.empty()) ||
      std::isnan(forecasts_[0].rounds.value))
    return {};
  return forecasts_[0].score;
}

bool RoundStatistics::is_endless() const {
  return !forecasts_.empty() && std::isnan(forecasts_[0].rounds.value) &&
         std::ranges::any_of(extra_rounds_, [](const auto& entry) {
           return entry.second >= ExtraRounds::kEnoughToCallEndless;
         });
}

void RoundStatistics::write(const PairingWriter& writer) {
  move_short_relays_to_histogram();
  writer.add_statistic("round_one_score", round_one_.score, &Average::share);
  writer.add_statistic("round_one_margin", round_one_.margin, &Average::mean);
  writer.add_statistic("rounds", rounds_, &Average::nonnegative_mean);
  writer.add_statistic("starter_score", starter_score_, &Average::share);
  writer.add_statistic("winning_margin", winning_margin_, &Average::nonnegative_mean);
  writer.add_statistic("lots", lots_, &Average::share);
  writer.add_statistic("endless_relays", endless_relays_, &Average::share);
  writer.add_statistic("passes", passes_, &Average::share);
  writer.add_statistic("relay_laps", laps_, &Average::nonnegative_mean);
  writer.add_statistic("round_comebacks", round_comebacks_, &Average::share);
  writer.add_statistic("match_comebacks", match_comebacks_, &Average::share);
  writer.add_distribution("margins", "margin", margins_);
  writer.add_distribution("round_ends", "end", end_reasons_);
  writer.add_distribution("relay_lengths", "laps", laps_histogram_);
  writer.add_distribution("match_lengths", "rounds", rounds_histogram_);
  write_starter_advantage(writer);
  write_holes(writer);
  write_markov(writer);
}

void RoundStatistics::write_starter_advantage(const PairingWriter& writer) const {
  for (const auto& [key, results] : starter_results_) {
    const auto [first_round, holes] = key;
    const auto later = writer.exact.round_margins.find({holes, 1});
    std::optional<double> exact = first_round ? writer.exact.played.margin : std::nullopt;
    if (exact && first_starter_ == 2) exact = -*exact;
    if (!first_round && later != writer.exact.round_margins.end()) exact = later->second;
    writer.add("starter_advantage", {{"first_round", first_round},
                                     {"starter_holes", holes},
                                     {"rounds", results.score.case_count()},
                                     {"score", results.score.share(writer.clusters)},
                                     {"margin", results.margin.mean(writer.clusters)},
                                     {"exact_margin", exact}});
  }
}

// The mean over unfinished matches drifts to an even split, because lopsided matches end first. The
// column `owned_all` therefore keeps finished matches, with all holes given to the winner.
void RoundStatistics::write_holes(const PairingWriter& writer) const {
  Average ended;
  auto next_ended = owned_at_end_.begin();
  for (const auto& [round, owned] : owned_by_round_) {
    for (; next_ended != owned_at_end_.lower_bound(round); ++next_ended)
      ended.merge(next_ended->second);
    Average all = owned;
    all.merge(ended);
    writer.add("holes_by_round", {{"round", round},
                                  {"matches", owned.case_count()},
                                  {"owned", owned.nonnegative_mean(writer.clusters)},
                                  {"all_matches", all.case_count()},
                                  {"owned_all", all.nonnegative_mean(writer.clusters)}});
  }
}

void RoundStatistics::write_markov(const PairingWriter& writer) {
  const auto state_cells = [](const std::string& prefix, MarkovChain::State state) -> Row {
    const auto cell = [&](int value) {
      return state.owned > 0 ? std::optional(value) : std::nullopt;
    };
    return {{prefix + "owned", cell(state.owned)}, {prefix + "starter", cell(state.starter)}};
  };
  if (!extra_rounds_.empty()) chain_.add_mirror_images(holes_);
  forecasts_ = chain_.forecasts(writer.clusters);
  for (const auto& forecast : forecasts_) {
    const Row from{{"first_round", forecast.state == MarkovChain::kFirstRound},
                   state_cells("", forecast.state)};
    writer.add("markov", {from,
                          {"visits", forecast.visits},
                          {"first_wins", forecast.first_wins},
                          {"second_wins", forecast.second_wins},
                          {"unresolved", forecast.unresolved},
                          {"rounds", forecast.rounds},
                          {"sparse", forecast.sparse}});
    const auto& next = chain_.transitions().at(forecast.state);
    for (const auto& [target, count] : next.counts) {
      writer.add("transitions",
                 {from,
                  state_cells("next_", target),
                  {"winner", target.is_won() ? std::optional(target.winner()) : std::nullopt},
                  {"chance", wilson_interval(ratio_estimate(count, next.cases, writer.clusters))}});
    }
  }
}

Row RoundStatistics::outcomes(double clusters) const {
  const double rounds = starter_score_.cases.total();
  if (rounds == 0) return {};
  std::vector<std::string> ends;
  ends.reserve(end_reasons_.counts.size());
  for (const auto& [end, count] : end_reasons_.counts)
    ends.push_back(fmt::format("{} {}", count.total_count(), end));
  const bool any_won = winning_margin_.case_count() > 0;
  return {{"rounds", starter_score_.case_count()},
          {"starter's score", percent_text(starter_score_.share(clusters))},
          {"level", percent_text(1 - winning_margin_.cases.total() / rounds)},
          {"won by", any_won ? decimal_text(winning_margin_.nonnegative_mean(clusters)) : ""},
          {"ends", fmt::to_string(fmt::join(ends, ", "))}};
}

std::string RoundStatistics::match_finding(double clusters) const {
  if (forecasts_.empty()) return {};
  const MarkovChain::Forecast& start = forecasts_.front();
  std::string match =
      "The Markov chain has too little data to say how a match without a round limit would end; "
      "raise max_rounds or the number of games.";
  if (score_without_limit()) {
    match = fmt::format(
        "A Markov chain predicts that without a round limit he would win {} of matches, which "
        "would last {} rounds.",
        percent_text(start.first_wins), rounds_text(start.rounds));
  } else if (is_endless()) {
    match = fmt::format(
        "A Markov chain predicts that without a round limit, {} of matches would never end. They "
        "reach divisions of the holes from which {} or more extra rounds never led to a win.",
        percent_text(start.unresolved, 0), ExtraRounds::kEnoughToCallEndless);
    if (start.unresolved < 0.99) match += " He would win " + percent_text(start.first_wins) + '.';
  }
  const Interval margin = round_one_.margin.mean(clusters);
  if (margin.high - margin.low < 1e-9) {
    return fmt::format(
        "the first player's margin in round one is always {}, so that round may be one line of "
        "play repeated. {}",
        signed_text({margin.value, NAN, NAN}), match);
  }
  return fmt::format("in round one the first player scores {}, with a mean margin of {}. {}",
                     percent_text(round_one_.score.share(clusters)), signed_text(margin, 1), match);
}

}  // namespace pitlab::internal
