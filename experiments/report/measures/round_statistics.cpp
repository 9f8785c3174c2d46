#include <pitlab/experiments/report/measures/round_statistics.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// A round's winner has come back if he was once this many counters behind: one hole's worth each
// way.
constexpr int kComebackCounters = 8;

}  // namespace

void RoundStatistics::Results::add(Source source, int lead) {
  score.add(source, score_by(lead));
  margin.add(source, lead);
}

void RoundStatistics::add(Source source, const GameRecord& record, const Trace& trace) {
  if (trace.rounds.empty()) return;
  add_rounds(source, trace.rounds);
  add_turns(source, trace);
  first_starter_ = trace.rounds[0].starter;
  if (game_.max_rounds() > 1)
    owned_at_end_[coarse(trace.rounds.back().number, 100)].add(
        source, record.half_points * trace.rounds[0].holes / 2.0);
  round_one_.add(source, trace.rounds[0].margin());
  rounds_.add(source, static_cast<double>(trace.rounds.size()));
  match_lengths_.add(source, coarse(static_cast<int>(trace.rounds.size()), 100));
  if (record.half_points == 1 || game_.max_rounds() == 1) return;
  const auto behind = [&](const RoundRecord& round) {
    return round.holes_of(record.half_points == 2 ? 1 : 2) < round.holes / 2;
  };
  match_comebacks_.add(source,
                       std::any_of(trace.rounds.begin(), trace.rounds.end(), behind) ? 1 : 0);
}

void RoundStatistics::add_rounds(Source source, const std::vector<RoundRecord>& rounds) {
  for (const RoundRecord& round : rounds) {
    const int margin = round.margin();
    margins_.add(source, margin);
    ends_.add(source, round.end);
    endless_relays_.add(source, round.endless_relay ? 1 : 0);
    // The last round allowed has no lot, whatever its margin.
    if (round.number < game_.max_rounds()) lots_.add(source, round.lot ? 1 : 0);
    by_holes_[{round.number == 1, round.holes_of(round.starter)}].add(
        source, round.starter == 1 ? margin : -margin);
    if (coarse(round.number, 100) == round.number)
      owned_by_round_[round.number].add(source, round.owned);
    if (game_.max_rounds() == 1) continue;
    const auto from = &round == rounds.data() ? MarkovChain::kFirstRound
                                              : MarkovChain::State{round.owned, round.starter};
    for (const RoundTransition& next : game_.round_transitions(round.starter, margin)) {
      chain_.add(source, from,
                 next.winner != 0 ? MarkovChain::won_by(next.winner)
                                  : MarkovChain::State{next.owned, next.starter},
                 next.chance);
    }
  }
}

void RoundStatistics::add_turns(Source source, const Trace& trace) {
  constexpr int kExactLaps = 20;
  std::array<int, kExactLaps + 1> short_relays{};
  std::array<int, 2> greatest_leads{};
  double turns = 0;
  double passes = 0;
  auto round = trace.rounds.begin();
  for (const TracedPly& ply : trace.plies) {
    if (!is_player(ply.mover)) continue;
    ++turns;
    passes += ply.pass ? 1 : 0;
    if (ply.laps <= kExactLaps) {
      ++short_relays[ply.laps];
    } else {
      relay_laps_.add(source, coarse(ply.laps, kExactLaps));
      laps_.add(source, ply.laps);
    }
    const int lead = ply.material[0] - ply.material[1];
    greatest_leads = {std::max(greatest_leads[0], lead), std::max(greatest_leads[1], -lead)};
    if (!ply.ends_round) continue;
    const int winner = winner_by((round++)->margin());
    if (winner != 0)
      round_comebacks_.add(source, greatest_leads[2 - winner] >= kComebackCounters ? 1 : 0);
    greatest_leads = {};
  }
  passes_.add(source, passes, turns);
  for (int laps = 1; laps <= kExactLaps; ++laps) {
    if (short_relays[laps] == 0) continue;
    relay_laps_.add(source, laps, short_relays[laps]);
    laps_.add(source, laps * short_relays[laps], short_relays[laps]);
  }
}

Estimate RoundStatistics::round_one_score(double samples) const {
  return ratio_estimate(round_one_.score.sum, round_one_.score.cases, samples);
}

std::optional<Estimate> RoundStatistics::score_without_limit() const {
  if (outlooks_.empty() || outlooks_[0].sparse || std::isnan(outlooks_[0].rounds.value)) return {};
  return outlooks_[0].score;
}

void RoundStatistics::write(const RowContext& context) {
  const double samples = context.samples;
  context.add_statistic("round_one_score", round_one_.score, &Average::share);
  context.add_statistic("round_one_margin", round_one_.margin, &Average::mean);
  context.add_statistic("rounds", rounds_, &Average::size);
  context.add_statistic("lots", lots_, &Average::share);
  context.add_statistic("endless_relays", endless_relays_, &Average::share);
  context.add_statistic("passes", passes_, &Average::share);
  context.add_statistic("relay_laps", laps_, &Average::size);
  context.add_statistic("round_comebacks", round_comebacks_, &Average::share);
  context.add_statistic("match_comebacks", match_comebacks_, &Average::share);
  context.add_distribution("margins", "margin", margins_);
  context.add_distribution("round_ends", "end", ends_);
  context.add_distribution("relay_lengths", "laps", relay_laps_);
  context.add_distribution("match_lengths", "rounds", match_lengths_);
  for (const auto& [key, results] : by_holes_) {
    const auto [first_round, holes] = key;
    const auto later = context.exact.round_margins.find({holes, 1});
    std::optional<int> exact = first_round ? context.exact.played.margin : std::nullopt;
    if (exact && first_starter_ == 2) exact = -*exact;
    if (!first_round && later != context.exact.round_margins.end()) exact = later->second;
    context.add("starter_advantage", {{"first_round", first_round},
                                      {"starter_holes", holes},
                                      {"rounds", results.score.cases.count()},
                                      {"score", results.score.share(samples)},
                                      {"margin", results.margin.mean(samples)},
                                      {"exact_margin", exact}});
  }
  write_holes(context);
  write_markov(context);
}

// A mean over the matches that are still going drifts back to level, as the lopsided ones end. So
// `owned_all` keeps those, with all the holes given to the winner.
void RoundStatistics::write_holes(const RowContext& context) const {
  Average ended;
  auto next_ended = owned_at_end_.begin();
  for (const auto& [round, owned] : owned_by_round_) {
    for (; next_ended != owned_at_end_.end() && next_ended->first < round; ++next_ended)
      ended.absorb(next_ended->second);
    Average all = owned;
    all.absorb(ended);
    context.add("holes_by_round", {{"round", round},
                                   {"matches", owned.cases.count()},
                                   {"owned", owned.size(context.samples)},
                                   {"all_matches", all.cases.count()},
                                   {"owned_all", all.size(context.samples)}});
  }
}

void RoundStatistics::write_markov(const RowContext& context) {
  const auto state_cells = [](const std::string& prefix, MarkovChain::State state) -> Row {
    const auto cell = [&](int value) {
      return state.first > 0 ? std::optional(value) : std::nullopt;
    };
    return {{prefix + "owned", cell(state.first)}, {prefix + "starter", cell(state.second)}};
  };
  outlooks_ = chain_.outlooks(context.samples);
  for (const auto& outlook : outlooks_) {
    const Row from{{"first_round", outlook.state == MarkovChain::kFirstRound},
                   state_cells("", outlook.state)};
    context.add("markov", {from,
                           {"visits", outlook.visits},
                           {"first_wins", outlook.first_wins},
                           {"second_wins", outlook.second_wins},
                           {"unresolved", outlook.unresolved},
                           {"rounds", outlook.rounds},
                           {"sparse", outlook.sparse}});
    const auto& next = chain_.transitions().at(outlook.state);
    for (const auto& [target, count] : next.counts) {
      context.add("transitions",
                  {from,
                   state_cells("next_", target),
                   {"winner", target.second < 0 ? std::optional(-target.second) : std::nullopt},
                   {"chance", next.share(count, context.samples)}});
    }
  }
}

std::vector<std::string> RoundStatistics::findings(double samples) const {
  if (rounds_.cases.total() == 0) return {};
  if (game_.max_rounds() == 1)
    return {"the mean margin is " + signed_text(round_one_.margin.mean(samples), 1) + '.'};
  std::vector<std::string> sentences{
      fmt::format("in round one the first player scores {}, with a mean margin of {}.",
                  percent_text(round_one_.score.share(samples)),
                  signed_text(round_one_.margin.mean(samples), 1))};
  if (outlooks_.empty()) return sentences;
  const MarkovChain::Outlook& start = outlooks_.front();
  if (start.sparse) {
    sentences.emplace_back(
        "the Markov chain has too little data to say how a match without a round limit would end; "
        "raise max_rounds or the number of games.");
  } else {
    sentences.push_back(fmt::format(
        "by the Markov chain, the first player wins {} of matches without a round limit, {}.",
        percent_text(start.first_wins),
        std::isnan(start.rounds.value)
            ? fmt::format("and {:.1f}% reach no end that the data show", 100 * start.unresolved)
            : "which last " + amount_text(start.rounds) + " rounds"));
  }
  return sentences;
}

}  // namespace pitlab::internal
