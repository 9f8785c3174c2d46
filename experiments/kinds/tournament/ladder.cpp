#include <pitlab/experiments/kinds/tournament/ladder.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/schedule.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

constexpr std::int64_t kPlacementPairs = 2;
// Placement games take their openings and seeds from this index on, far beyond the main games'.
constexpr std::int64_t kFirstPlacementOpening = std::int64_t{1} << 40;
constexpr std::size_t kIndexWidth = 4;  // The characters of each agent's index in a note.

using Matchups = std::vector<std::pair<int, int>>;

int agent_index(const std::vector<AgentPointer>& agents, std::string_view label) {
  return static_cast<int>(std::ranges::find(agents, label, &AgentConfig::label) - agents.begin());
}

// Matches each newcomer with the agent `distance` places further along `order`. If that is out of
// range, the agent at the same distance in the other direction is taken.
Matchups match_at_distance(const std::vector<int>& order, const std::vector<int>& newcomers,
                           int distance) {
  Matchups matchups;
  for (const int agent : newcomers) {
    const auto at = std::ranges::find(order, agent) - order.begin();
    const bool inside = at + distance >= 0 && at + distance < std::ssize(order);
    matchups.emplace_back(agent, order[inside ? at + distance : at - distance]);
  }
  return matchups;
}

// Matches each newcomer in turn with the two nearest in rating of the agents already placed, which
// keeps the graph of matchups connected.
Matchups match_with_nearest(const std::vector<int>& order, const std::vector<int>& newcomers,
                            const std::vector<double>& elo) {
  const auto is_new = [&](int agent) { return std::ranges::count(newcomers, agent) > 0; };
  std::vector<int> placed = order;
  std::erase_if(placed, is_new);
  Matchups matchups;
  for (const int agent : order) {
    if (!is_new(agent)) continue;
    std::ranges::stable_sort(placed, {},
                             [&](int other) { return std::abs(elo[other] - elo[agent]); });
    for (std::size_t i = 0; i < std::min<std::size_t>(placed.size(), 2); ++i)
      matchups.emplace_back(agent, placed[i]);
    placed.insert(placed.begin(), agent);
  }
  return matchups;
}

// The scores so far under one rule set.
class LadderScores {
 public:
  void add(int one, int other, const GamePair& pair) {
    PairingResults& results = results_.try_emplace({one, other}).first->second;
    // Only the points matter. The made-up fingerprints stop the pairs from counting as repeats.
    results.add(0, {pair[0].half_points, pair[1].half_points}, {0, results.games() > 0 ? 1U : 0U});
  }

  // Ratings are rounded to whole Elo, so that floating-point differences cannot change their order.
  [[nodiscard]] std::vector<double> ratings(std::size_t agent_count,
                                            const std::vector<int>& wanted) const {
    std::vector<RatedPairing> pairings;
    pairings.reserve(results_.size());
    for (const auto& [agents, results] : results_)
      pairings.push_back({agents.first, agents.second, &results});
    const Ratings fit(static_cast<int>(agent_count), pairings);
    std::vector<double> elo;
    elo.reserve(wanted.size());
    for (const int agent : wanted) elo.push_back(std::round(fit.value(agent)));
    return elo;
  }

 private:
  std::map<std::pair<int, int>, PairingResults> results_;
};

}  // namespace

// Each newcomer adds two matchups, but the first two agents of a new ladder have only one in all.
std::int64_t Ladder::Cohort::main_matchups() const {
  return 2 * std::ssize(newcomers) - (newcomers.size() == agents.size() ? 3 : 0);
}

Ladder::Ladder(const std::vector<Config>& configs)
    : seed_(configs.back().seed), agents_(configs.back().agents("agents")) {
  std::vector<int> known;
  std::int64_t pairs = 0;
  for (std::size_t stage = 0; stage < configs.size(); ++stage) {
    // If games_per_pairing was raised, the existing main matchups play the additional openings.
    const std::int64_t earlier = pairs;
    pairs = configs[stage].pairs("games_per_pairing");
    for (std::size_t i = 0; i < cohorts_.size(); ++i)
      add_phase({i, {}, cohorts_[i].main_note, cohorts_[i].main_matchups(), earlier},
                pairs - earlier);

    const RuleSetsOfStage rule_sets = rule_sets_of_stage(configs, stage);
    Cohort joining{rule_sets.known, {}, {}};
    std::vector<int> everyone;
    for (const AgentPointer& agent : configs[stage].agents("agents")) {
      everyone.push_back(static_cast<int>(joining.agents.size()));
      joining.agents.push_back(agent_index(agents_, agent->label));
      if (std::ranges::count(known, joining.agents.back()) == 0)
        joining.newcomers.push_back(everyone.back());
    }
    // New agents join the existing rule sets, and all agents join the new rule sets.
    add_cohort(joining, pairs);
    add_cohort({rule_sets.added, joining.agents, everyone}, pairs);
    known = joining.agents;
  }
}

void Ladder::add_cohort(const Cohort& cohort, std::int64_t pairs) {
  if (cohort.rule_sets.empty() || cohort.newcomers.empty()) return;
  const std::size_t index = cohorts_.size();
  cohorts_.push_back(cohort);
  const auto reserve_notes = [&] {
    return std::exchange(note_count_, note_count_ + std::ssize(cohort.rule_sets));
  };
  // With up to three agents the main matchups are a round robin, so no placement is needed.
  const std::size_t count = cohort.agents.size();
  const int rounds = count > 3 ? static_cast<int>(std::bit_width(count - 1)) + 2 : 0;
  for (int round = 0; round < rounds; ++round)
    add_phase({index, round, reserve_notes(), std::ssize(cohort.newcomers)}, kPlacementPairs);
  cohorts_.back().main_note = reserve_notes();
  add_phase({index, {}, cohorts_.back().main_note, cohort.main_matchups()}, pairs);
}

void Ladder::add_phase(Phase phase, std::int64_t openings) {
  phase.first_pair = phases_.empty() ? 0 : phases_.back().end_pair();
  phase.pairs = std::ssize(cohorts_[phase.cohort].rule_sets) * phase.matchups * openings;
  if (phase.pairs > 0) phases_.push_back(phase);
}

const Ladder::Phase& Ladder::phase_of(std::int64_t pair) const {
  return *std::prev(std::ranges::upper_bound(phases_, pair, {}, &Phase::first_pair));
}

std::optional<std::int64_t> Ladder::note_of(std::int64_t pair) const {
  const Phase& phase = phase_of(pair);
  return phase.first_note +
         (pair - phase.first_pair) / phase.matchups % std::ssize(cohorts_[phase.cohort].rule_sets);
}

Pairing Ladder::pairing(std::int64_t pair, const std::string& note) const {
  const Phase& phase = phase_of(pair);
  const Cohort& cohort = cohorts_[phase.cohort];
  // Pairs run through the matchups fastest, then the rule sets, then the openings.
  const std::int64_t offset = pair - phase.first_pair;
  const std::int64_t matchup = offset % phase.matchups;
  const auto [opening, rule_set] = std::div(offset / phase.matchups, std::ssize(cohort.rule_sets));
  // An empty note asks only for a typical pairing, to estimate the run's time.
  const auto agent = [&](std::size_t side) {
    const std::size_t index =
        note.empty() ? (matchup + side) % cohort.agents.size()
                     : std::stoul(note.substr((2 * matchup + side) * kIndexWidth, kIndexWidth));
    return agents_[cohort.agents.at(index)];
  };
  return {cohort.rule_sets[rule_set],
          phase.placement_round ? kFirstPlacementOpening + pair : phase.first_opening + opening,
          agent(0), agent(1)};
}

std::size_t Ladder::pairings_per_rule_set() const {
  std::map<std::size_t, std::size_t> counts;  // Of matchups, by rule set.
  for (const Phase& phase : phases_) {
    if (phase.first_opening != 0) continue;  // This phase only extends earlier matchups.
    for (const std::size_t rule_set : cohorts_[phase.cohort].rule_sets)
      counts[rule_set] += phase.matchups;
  }
  std::size_t max_count = 0;
  for (const auto& entry : counts) max_count = std::max(max_count, entry.second);
  return std::min(max_count, agents_.size() * (agents_.size() - 1) / 2);
}

std::string Ladder::matchups_note(const Phase& phase, const std::vector<double>& elo) const {
  const Cohort& cohort = cohorts_[phase.cohort];
  std::vector<int> order(elo.size());
  std::iota(order.begin(), order.end(), 0);
  // Ties are broken at random, so that the config's order of agents does not matter.
  std::ranges::sort(order, {}, [&](int agent) {
    return std::pair(elo[agent], combine(seed_, agents_[cohort.agents[agent]]->label));
  });
  const int round = phase.placement_round.value_or(0);
  // Round 0 matches neighbours. Later rounds halve a long distance, and alternate its direction.
  const int distance = round == 0 ? 1 : std::max(static_cast<int>(order.size()) >> (round + 1), 1);
  const Matchups matchups =
      phase.placement_round
          ? match_at_distance(order, cohort.newcomers, round % 2 == 0 ? distance : -distance)
          : match_with_nearest(order, cohort.newcomers, elo);
  std::string note;
  for (const auto& [one, other] : matchups)
    note += fmt::format("{:{}}{:{}}", std::min(one, other), kIndexWidth, std::max(one, other),
                        kIndexWidth);
  return note;
}

// A resumed run follows its stored notes, so it stays consistent even on a different machine.
void Ladder::play(Executor& executor) const {
  StoreWriter& writer = executor.writer();
  const Config& config = executor.experiment().config();
  std::vector<LadderScores> scores(config.games.size());
  const Executor::Consumer keep_score = [&](const GamePair& pair) {
    scores[config.find_rule_set(pair[0].game, pair[0].budget)].add(
        agent_index(agents_, pair[0].players[0]), agent_index(agents_, pair[0].players[1]), pair);
    return true;
  };
  for (const Phase& phase : phases_) {
    const Cohort& cohort = cohorts_[phase.cohort];
    const std::int64_t stored_notes = writer.first_gap(Series::kNotes, 0).first;
    Batch notes{stored_notes, stored_notes};
    while (notes.end < phase.first_note + std::ssize(cohort.rule_sets)) {
      const std::size_t rule_set = cohort.rule_sets[notes.end - phase.first_note];
      notes.add_note(matchups_note(phase, scores[rule_set].ratings(agents_.size(), cohort.agents)));
    }
    if (notes.end > stored_notes) {
      writer.discard_games_from(2 * phase.first_pair);  // Any such games have lost their notes.
      writer.add(Series::kNotes, notes);
    }
    // Scores are needed only while there are matchups left to choose.
    executor.play(2 * phase.first_pair, 2 * phase.end_pair(),
                  notes.end < note_count_ ? keep_score : Executor::Consumer());
  }
}

}  // namespace pitlab::internal
