#include <pitlab/agents/parallel.hpp>
#include <pitlab/experiments/analysis/analysis.hpp>
#include <pitlab/experiments/analysis/fairness.hpp>
#include <pitlab/experiments/analysis/round_statistics.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

struct Replay {
  std::vector<Move> moves;
  Trace trace;
};

struct PairingAnalysis {
  GameStatistics games;
  RoundStatistics rounds;
  std::int64_t seen = 0;
};

class Analysis {
 public:
  Analysis(StoredRun& run, Tally& tally) : run_(run), config_(run.config()), tally_(tally) {}

  void replay(std::int64_t games, const std::filesystem::path& folder) {
    CsvWriter rounds(
        folder / "rounds.csv",
        Table::with_columns("id round starter owned captured1 captured2 margin end").columns);
    std::vector<Replay> replays;
    run_.scan_batches(games, [&](const std::vector<GameRecord>& batch) {
      replays.resize(batch.size());
      parallel_for(batch.size(), [&](std::size_t i, int /*thread*/) {
        const AnyGame* game = run_.game(run_.game_index(batch[i].game));
        replays[i].trace.rounds.clear();
        if (game == nullptr) return;
        game->decode_moves(batch[i].moves, replays[i].moves);
        game->inspector().trace(start_state(*game, batch[i].start), replays[i].moves,
                                replays[i].trace);
      });
      for (std::size_t i = 0; i < batch.size(); ++i) {
        add(batch[i], replays[i]);
        for (const RoundRecord& round : replays[i].trace.rounds) {
          rounds.write(Row::of(batch[i].id, round.number, round.starter, round.owned,
                               round.captured1, round.captured2, round.margin(), round.end));
        }
      }
    });
    rounds.commit();
  }

  void write(const Registry& registry, Report& report) {
    const bool shown = config_.experiment == Experiment::kAnalysis;
    std::vector<ExactValues> exact(config_.games.size());
    for (std::size_t game = 0; game < exact.size(); ++game) {
      if (run_.game(game) == nullptr) {
        report.warnings.push_back(
            fmt::format("this program lacks the game {}, so its games were not replayed.",
                        config_.games[game]));
      } else if (shown) {
        exact[game] = ExactValues::of(registry, *run_.game(game));
        describe_rule_set(game, exact[game], report.section(config_.games[game]).findings);
      }
    }
    if (too_many_pairings())
      report.warnings.push_back(fmt::format(
          "the analysis tables are written for at most {} pairings, and so not for this run.",
          kMostPairings));
    std::vector<Fairness> fairness;
    for (auto& [key, analysis] : pairings_) {
      const Fairness& fair = fairness.emplace_back(fairness_of(key, analysis));
      const RowContext context{tally_.names(key), fair.score.samples, exact[key.game], report};
      analysis.games.write(context);
      analysis.rounds.write(context);
      if (!shown) continue;
      for (const auto& sentences : {{fair.finding()},
                                    analysis.rounds.findings(context.samples),
                                    analysis.games.findings(context.samples)}) {
        for (const std::string& sentence : sentences) {
          report.section(config_.games[key.game])
              .findings.push_back(tally_.labels()[key.agent] + ": " + sentence);
        }
      }
    }
    report_fairness(config_, tally_, fairness, exact, report);
    if (!shown) qualify_first_move_terms(fairness, report);
  }

 private:
  // Each takes about half a megabyte.
  static constexpr std::size_t kMostPairings = 1000;
  [[nodiscard]] bool too_many_pairings() const { return tally_.pairings().size() > kMostPairings; }

  void add(const GameRecord& record, const Replay& replay) {
    const auto key = tally_.key_of(record);
    if (!key || run_.game(key->game) == nullptr || too_many_pairings()) return;
    const AnyGame& game = *run_.game(key->game);
    if (!pairings_.contains(*key))
      pairings_.emplace(*key,
                        PairingAnalysis{GameStatistics(game), RoundStatistics(game.inspector())});
    PairingAnalysis& analysis = pairings_.at(*key);
    // The samples are those of the scores: openings, or else pairs, or in self-play games.
    const PairingResults& results = tally_.pairings().at(*key).results;
    std::size_t sample = analysis.seen++ / (key->agent == key->opponent ? 1 : 2);
    if (results.openings() > 1 || results.only_repeats()) sample = tally_.opening_of(record);
    const Source source{record.id, static_cast<int>(sample % kBlocks)};
    analysis.games.add(source, record, replay.moves, replay.trace);
    analysis.rounds.add(source, record, replay.trace);
  }

  [[nodiscard]] Fairness fairness_of(const PairingKey& key, const PairingAnalysis& analysis) const {
    const PairingTally& pairing = tally_.pairings().at(key);
    const int max_rounds = run_.game(key.game)->inspector().max_rounds();
    Fairness fairness{key, pairing.results.games(), pairing.results.first_player_score(), {}, 0};
    if (max_rounds > 0)
      fairness.round_one = analysis.rounds.round_one_score(fairness.score.samples);
    if (max_rounds > 1)
      fairness.share_decided_by_limit =
          static_cast<double>(pairing.decided_by_limit) / static_cast<double>(fairness.games);
    return fairness;
  }

  void describe_rule_set(std::size_t game, const ExactValues& exact,
                         std::vector<std::string>& findings) const {
    const int max_rounds = run_.game(game)->inspector().max_rounds();
    findings.emplace_back(
        config_.random_plies == 0 && config_.opening_lines.empty()
            ? "All games began from the true start, and the results hold from that position only."
            : "These games began from openings, which change the advantage being measured.");
    if (exact.margin) {
      findings.push_back(fmt::format(
          "With perfect play from the true start, the first player's margin{} is exactly {:+}.",
          max_rounds > 0 ? " in round one" : "", *exact.margin));
    }
    if (exact.score && max_rounds > 1) {
      findings.push_back(fmt::format(
          "With perfect play and no round limit, he scores exactly {:.4g}% in the match; one that "
          "never ends counts as a draw.",
          100 * *exact.score));
    }
  }

  void qualify_first_move_terms(const std::vector<Fairness>& fairness, Report& report) const {
    for (std::size_t game = 0; game < config_.games.size(); ++game) {
      if (std::none_of(fairness.begin(), fairness.end(),
                       [&](const Fairness& f) { return f.key.game == game && f.limit_bound(); }))
        continue;
      report.section(config_.games[game])
          .findings.emplace_back(
              "The first-player figures are no verdict on fairness: over 5% of a pairing's matches "
              "ended at the round "
              "limit, which favours whoever "
              "starts the last round. advantage.csv has round one, and markov.csv the match "
              "without a limit.");
    }
  }

  StoredRun& run_;
  const Config& config_;
  Tally& tally_;
  std::map<PairingKey, PairingAnalysis> pairings_;
};

}  // namespace

void report_analysis(const Registry& registry, StoredRun& run, std::int64_t games, Tally& tally,
                     const std::filesystem::path& folder, Report& report) {
  Analysis analysis(run, tally);
  analysis.replay(games, folder);
  analysis.write(registry, report);
}

}  // namespace pitlab::internal
