#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>
#include <pitlab/experiments/report/measures/round_statistics.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// Each takes about half a megabyte.
constexpr std::size_t kMostPairings = 1000;

struct PairingMeasures {
  PairingMeasures(const AnyGame& game, const Tally& tally, const PairingKey& key,
                  const EloByRuleSet& elos)
      : games(game),
        rounds(game),
        openings(game, tally.config(), tally.pairings().at(key).results, key.agent == key.opponent),
        lead(elos[key.game][key.agent] - elos[key.game][key.opponent]) {}

  GameStatistics games;
  RoundStatistics rounds;
  OpeningStatistics openings;
  double lead;  // The agent's, in Elo.
};

CsvWriter& add_round(CsvWriter& table, std::int64_t id, const RoundRecord& round) {
  return table.add("id", id)
      .add("round", round.number)
      .add("starter", round.starter)
      .add("owned", round.owned)
      .add("captured1", round.captured1)
      .add("captured2", round.captured2)
      .add("margin", round.margin())
      .add("end", round.end);
}

// Where a game is counted, if anywhere.
using Place = std::pair<PairingMeasures*, Source>;

// Jobs that share nothing, each of which needs the games in order.
void add_batch(std::span<const GameRecord> records, std::span<const Replay> replays,
               const std::vector<Place>& places, CsvWriter& rounds, NotableGames& notable) {
  parallel_for(4, [&](std::size_t job, int /*thread*/) {
    for (std::size_t i = 0; job == 0 && i < records.size(); ++i) {
      for (const RoundRecord& round : replays[i].trace.rounds)
        add_round(rounds, records[i].id, round).end_row();
    }
    for (std::size_t i = 0; job > 0 && i < records.size(); ++i) {
      const auto [pairing, source] = places[i];
      if (pairing == nullptr) continue;
      if (job == 1) pairing->games.add(source, records[i], replays[i]);
      if (job == 2) pairing->rounds.add(source, records[i], replays[i].trace);
      if (job != 3) continue;
      pairing->openings.add(source, records[i], replays[i]);
      notable.add(records[i], replays[i], i % 2 == 0 ? pairing->lead : -pairing->lead);
    }
  });
}

std::map<PairingKey, PairingMeasures> replay_all(StoredRun& run, Tally& tally, bool by_pairing,
                                                 const EloByRuleSet& elos, CsvWriter& rounds,
                                                 NotableGames& notable) {
  std::map<PairingKey, PairingMeasures> pairings;
  std::vector<Place> places;
  run.scan_replays(
      tally.games(), [&](std::span<const GameRecord> records, std::span<const Replay> replays) {
        places.assign(records.size(), {});
        for (std::size_t i = 0; by_pairing && i < records.size(); i += 2) {
          const auto key = tally.key_of(records[i]);
          if (!key || replays[i].game == nullptr) continue;
          PairingMeasures* pairing =
              &pairings.try_emplace(*key, *replays[i].game, tally, *key, elos).first->second;
          for (const std::size_t game : {i, i + 1})
            places[game] = {pairing,
                            {records[game].id,
                             static_cast<int>(tally.sample_of(records[game], key) % kBlocks)}};
        }
        add_batch(records, replays, places, rounds, notable);
      });
  return pairings;
}

}  // namespace

Measures measure(StoredRun& run, const Plan& plan, Tally& tally, const EloByRuleSet& elos,
                 std::vector<ExactValues> exact, Report& report) {
  const bool by_pairing = plan.pairings_per_rule_set() * run.games().size() <= kMostPairings;
  if (!by_pairing) {
    report.warnings.push_back(fmt::format(
        "the analysis tables are written for at most {} pairings, and so not for this run.",
        kMostPairings));
  }
  add_round(report.table("rounds"), 0, {}).end_example();
  Measures measures{std::move(exact)};
  for (auto& [key, measured] :
       replay_all(run, tally, by_pairing, elos, report.table("rounds"), measures.notable)) {
    const PairingTally& pairing = tally.pairings().at(key);
    const int max_rounds = run.game(key.game).max_rounds();
    Fairness& fairness =
        measures.pairings.emplace_back(Fairness{key, pairing.results.first_player_score()});
    const double samples = fairness.score.samples;
    if (max_rounds > 0) fairness.round_one = measured.rounds.round_one_score(samples);
    if (max_rounds > 1) {
      fairness.share_decided_by_limit = static_cast<double>(pairing.decided_by_limit) /
                                        static_cast<double>(pairing.results.games());
    }
    const RowContext context{tally.names(key), samples, measures.exact[key.game], report};
    measured.games.write(context);
    measured.rounds.write(context);
    fairness.without_limit = measured.rounds.score_without_limit();
    measures.openings.push_back(measured.openings.write(context));
    auto& remarks = measures.remarks.emplace_back(measured.rounds.findings(samples));
    std::ranges::move(measured.games.findings(samples), std::back_inserter(remarks));
  }
  report_advantage(tally, measures.pairings, measures.exact, report);
  measures.differences = report_rule_differences(run.games(), tally, measures.pairings, report);
  return measures;
}

}  // namespace pitlab::internal
