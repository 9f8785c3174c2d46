#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/measures/game_table.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>
#include <pitlab/experiments/report/measures/round_statistics.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// The measures of one pairing take about half a megabyte.
constexpr std::size_t kMaxMeasuredPairings = 1000;

struct PairingMeasures {
  PairingMeasures(const AnyGame& game, const Tally& tally, const PairingKey& key,
                  const EloByRuleSet& elos)
      : games(game),
        rounds(game),
        openings(game, tally.config(), tally.pairings().at(key).results, key.agent == key.opponent),
        elo_lead(elos[key.game][key.agent] - elos[key.game][key.opponent]) {}

  GameStatistics games;
  RoundStatistics rounds;
  OpeningStatistics openings;
  double elo_lead;  // The agent's rating minus the opponent's.
};

CsvWriter& add_round(CsvWriter& table, std::int64_t id, const RoundRecord& round) {
  return table.add("id", id)
      .add("round", round.number)
      .add("starter", round.starter)
      .add("owned", round.owned)
      .add("captured1", round.captured1)
      .add("captured2", round.captured2)
      .add_margin("margin", round.margin())
      .add("end", round.end);
}

struct ReplayedGame {
  const GameRecord& record;
  const Replay& replay;
  PairingMeasures& pairing;
  GameIdAndBlock source;
};

void write_rounds(std::span<const GameRecord> records, std::span<const Replay> replays,
                  CsvWriter& table) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    for (const RoundRecord& round : replays[i].trace.rounds)
      add_round(table, records[i].id, round).end_row();
  }
}

void add_game_statistics(std::span<const ReplayedGame> games) {
  for (const auto& [record, replay, pairing, source] : games)
    pairing.games.add(source, record, replay);
}

void add_round_statistics(std::span<const ReplayedGame> games) {
  for (const auto& [record, replay, pairing, source] : games)
    pairing.rounds.add(source, record, replay.trace);
}

void add_openings_and_notable_games(std::span<const ReplayedGame> games, NotableGames& notable) {
  for (const auto& [record, replay, pairing, source] : games) {
    pairing.openings.add(source, record, replay);
    notable.add(record, replay, record.id % 2 == 0 ? pairing.elo_lead : -pairing.elo_lead);
  }
}

// Writes games.csv and rounds.csv. With `by_pairing`, also measures each pairing and collects
// notable games.
std::map<PairingKey, PairingMeasures> replay_all(StoredRun& run, Tally& tally, bool by_pairing,
                                                 const EloByRuleSet& elos, Report& report,
                                                 NotableGames& notable) {
  const GameTable write_games(tally, report);
  CsvWriter& rounds = report.table("rounds");
  add_round(rounds, /*id=*/0, RoundRecord()).end_header_only();
  std::map<PairingKey, PairingMeasures> pairings;
  const auto add_batch = [&](std::span<const GameRecord> records, std::span<const Replay> replays) {
    std::vector<ReplayedGame> games;
    games.reserve(records.size());
    for (std::size_t i = 0; i < records.size(); i += 2) {
      const auto key = by_pairing ? tally.key_of(records[i]) : std::nullopt;
      if (!key || replays[i].game == nullptr) continue;
      auto& pairing = pairings.try_emplace(*key, *replays[i].game, tally, *key, elos).first->second;
      for (const std::size_t game : {i, i + 1}) {
        const auto block = static_cast<int>(tally.next_cluster(records[game], key) % kBlocks);
        games.push_back({records[game], replays[game], pairing, {records[game].id, block}});
      }
    }
    // Each job needs the games in order, but the jobs share no data, so they run in parallel.
    const std::array<std::function<void()>, 5> jobs{
        [&] { write_games(records, replays); }, [&] { write_rounds(records, replays, rounds); },
        [&] { add_game_statistics(games); }, [&] { add_round_statistics(games); },
        [&] { add_openings_and_notable_games(games, notable); }};
    parallel_for(jobs.size(), [&](std::size_t job, int /*thread*/) { jobs[job](); });
  };
  run.scan_replays(tally.games(), add_batch);
  return pairings;
}

}  // namespace

Measures measure_run(StoredRun& run, const Plan& plan, Tally& tally, const EloByRuleSet& elos,
                     std::vector<ExactValues> exact, Report& report) {
  const bool by_pairing = plan.pairings_per_rule_set() * run.games().size() <= kMaxMeasuredPairings;
  if (!by_pairing) {
    report.warnings.push_back(fmt::format(
        "the analysis tables are written for at most {} pairings, and so not for this run.",
        kMaxMeasuredPairings));
  }
  Measures measures{std::move(exact)};
  const std::vector<ExtraRounds> extra_rounds = plan.extra_rounds(run.store());
  for (auto& [key, measured] : replay_all(run, tally, by_pairing, elos, report, measures.notable)) {
    const PairingTally& pairing = tally.pairings().at(key);
    const int max_rounds = run.game(key.game).max_rounds();
    Fairness& fairness =
        measures.pairings.emplace_back(Fairness{key, pairing.results.first_player_score()});
    const double clusters = fairness.score.effective_size;
    if (max_rounds > 0) fairness.round_one = measured.rounds.round_one_score(clusters);
    if (max_rounds > 1) {
      fairness.share_decided_by_limit = static_cast<double>(pairing.decided_by_limit) /
                                        static_cast<double>(pairing.results.games());
    }
    fairness.repeats_one_game = key.agent == key.opponent &&
                                pairing.results.repeats_from_one_position() &&
                                !fairness.limit_dominates();
    const PairingWriter writer{tally.name_columns(key), clusters, measures.exact[key.game], report};
    measured.games.write(writer);
    for (const ExtraRounds& extra : extra_rounds) {
      if (key.agent == key.opponent &&
          extra.is_of(run.config(), key.game, tally.labels()[key.agent]))
        measured.rounds.add(extra);
    }
    measured.rounds.write(writer);
    fairness.without_limit = measured.rounds.score_without_limit();
    fairness.is_endless = measured.rounds.is_endless();
    fairness.match_finding = measured.rounds.match_finding(clusters);
    measures.openings.push_back(measured.openings.write(writer));
    fairness.openings_differ = scores_differ(measures.openings.back());
    measures.remarks.push_back(measured.games.findings(clusters));
    measures.round_outcomes.push_back(measured.rounds.outcomes(clusters));
  }
  report_advantage(tally, measures.pairings, measures.exact, report);
  measures.differences = report_rule_differences(run.games(), tally, measures.pairings, report);
  return measures;
}

}  // namespace pitlab::internal
