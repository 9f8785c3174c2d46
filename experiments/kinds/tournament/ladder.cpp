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

constexpr std::int64_t kPlacingPairs = 2;
// Placing games have openings and seeds of their own, which the rungs never reach.
constexpr std::int64_t kPlacingOpenings = std::int64_t{1} << 40;
constexpr std::size_t kPlaceBytes = 4;

using Meetings = std::vector<std::pair<int, int>>;

int place_of(const std::vector<AgentPointer>& agents, std::string_view label) {
  return static_cast<int>(std::ranges::find(agents, label, &AgentConfig::label) - agents.begin());
}

// Each newcomer meets the agent so many places along, or if there is none, as far back.
Meetings meet_along(const std::vector<int>& order, const std::vector<int>& newcomers,
                    int distance) {
  Meetings meetings;
  for (const int agent : newcomers) {
    const auto at = std::ranges::find(order, agent) - order.begin();
    const bool inside = at + distance >= 0 && at + distance < std::ssize(order);
    meetings.emplace_back(agent, order[inside ? at + distance : at - distance]);
  }
  return meetings;
}

// Each newcomer in turn meets the two nearest of those before him, which keeps all connected.
Meetings take_rungs(const std::vector<int>& order, const std::vector<int>& newcomers,
                    const std::vector<double>& elo) {
  const auto is_new = [&](int agent) { return std::ranges::count(newcomers, agent) > 0; };
  std::vector<int> placed = order;
  std::erase_if(placed, is_new);
  Meetings meetings;
  for (const int agent : order) {
    if (!is_new(agent)) continue;
    std::ranges::stable_sort(placed, {},
                             [&](int other) { return std::abs(elo[other] - elo[agent]); });
    for (std::size_t i = 0; i < std::min<std::size_t>(placed.size(), 2); ++i)
      meetings.emplace_back(agent, placed[i]);
    placed.insert(placed.begin(), agent);
  }
  return meetings;
}

// The scores so far under one rule set.
class LadderScores {
 public:
  void add(int one, int other, const GamePair& pair) {
    PairingResults& results = results_.try_emplace({one, other}).first->second;
    // Only the points matter here. Two fingerprints keep pairs from being taken for repeats.
    results.add(0, {pair[0].half_points, pair[1].half_points}, {0, results.games() > 0 ? 1U : 0U});
  }

  // Rounded, so that no machine's last digits can change the order.
  [[nodiscard]] std::vector<double> ratings(std::size_t all, const std::vector<int>& wanted) const {
    std::vector<RatedPairing> pairings;
    pairings.reserve(results_.size());
    for (const auto& [agents, results] : results_)
      pairings.push_back({agents.first, agents.second, &results});
    const Ratings fit(static_cast<int>(all), pairings);
    std::vector<double> elo;
    elo.reserve(wanted.size());
    for (const int agent : wanted) elo.push_back(std::round(fit.value(agent)));
    return elo;
  }

 private:
  std::map<std::pair<int, int>, PairingResults> results_;
};

}  // namespace

std::int64_t Ladder::Intake::rungs() const {
  return 2 * std::ssize(newcomers) - (newcomers.size() == agents.size() ? 3 : 0);
}

Ladder::Ladder(const std::vector<Config>& configs)
    : seed_(configs.back().seed), agents_(configs.back().agents("agents")) {
  std::vector<int> known;
  std::int64_t pairs = 0;
  for (std::size_t stage = 0; stage < configs.size(); ++stage) {
    const std::int64_t earlier = std::exchange(pairs, configs[stage].pairs("games_per_pairing"));
    for (std::size_t i = 0; i < intakes_.size(); ++i)
      append({i, {}, intakes_[i].rungs_note, intakes_[i].rungs(), earlier, 0, 0}, pairs - earlier);

    const RuleSetsOfStage rule_sets = rule_sets_of_stage(configs, stage);
    Intake late{rule_sets.known, {}, {}};
    std::vector<int> everyone;
    for (const AgentPointer& agent : configs[stage].agents("agents")) {
      everyone.push_back(static_cast<int>(late.agents.size()));
      late.agents.push_back(place_of(agents_, agent->label));
      if (std::ranges::count(known, late.agents.back()) == 0)
        late.newcomers.push_back(everyone.back());
    }
    admit(late, pairs);
    admit({rule_sets.added, late.agents, everyone}, pairs);
    known = late.agents;
  }
}

void Ladder::admit(const Intake& intake, std::int64_t pairs) {
  if (intake.rule_sets.empty() || intake.newcomers.empty()) return;
  const std::size_t index = intakes_.size();
  intakes_.push_back(intake);
  const auto next_notes = [&] {
    return std::exchange(notes_, notes_ + std::ssize(intake.rule_sets));
  };
  // Up to three agents all meet in any case.
  const std::size_t count = intake.agents.size();
  const int rounds = count > 3 ? static_cast<int>(std::bit_width(count - 1)) + 2 : 0;
  for (int round = 0; round < rounds; ++round)
    append({index, round, next_notes(), std::ssize(intake.newcomers), 0, 0, 0}, kPlacingPairs);
  intakes_.back().rungs_note = next_notes();
  append({index, {}, intakes_.back().rungs_note, intake.rungs(), 0, 0, 0}, pairs);
}

void Ladder::append(Phase phase, std::int64_t openings) {
  phase.first_pair = phases_.empty() ? 0 : phases_.back().end_pair();
  phase.pairs = std::ssize(intakes_[phase.intake].rule_sets) * phase.meetings * openings;
  if (phase.pairs > 0) phases_.push_back(phase);
}

const Ladder::Phase& Ladder::phase_of(std::int64_t pair) const {
  return *std::prev(std::ranges::upper_bound(phases_, pair, {}, &Phase::first_pair));
}

std::optional<std::int64_t> Ladder::note_of(std::int64_t pair) const {
  const Phase& phase = phase_of(pair);
  return phase.first_note +
         (pair - phase.first_pair) / phase.meetings % std::ssize(intakes_[phase.intake].rule_sets);
}

Pairing Ladder::pairing(std::int64_t pair, const std::string& note) const {
  const Phase& phase = phase_of(pair);
  const Intake& intake = intakes_[phase.intake];
  const auto round = std::div(pair - phase.first_pair, phase.meetings);
  const auto [opening, rule_set] = std::div(round.quot, std::ssize(intake.rule_sets));
  const auto agent = [&](std::size_t side) {
    const std::size_t place =
        note.empty() ? (round.rem + side) % intake.agents.size()
                     : std::stoul(note.substr((2 * round.rem + side) * kPlaceBytes, kPlaceBytes));
    return agents_[intake.agents.at(place)];
  };
  return {intake.rule_sets[rule_set],
          phase.round ? kPlacingOpenings + pair : phase.first_opening + opening, agent(0),
          agent(1)};
}

std::size_t Ladder::pairings_per_rule_set() const {
  std::map<std::size_t, std::size_t> meetings;
  for (const Phase& phase : phases_) {
    for (const std::size_t rule_set : intakes_[phase.intake].rule_sets)
      meetings[rule_set] += phase.first_opening == 0 ? phase.meetings : 0;
  }
  std::size_t most = 0;
  for (const auto& entry : meetings) most = std::max(most, entry.second);
  return std::min(most, agents_.size() * (agents_.size() - 1) / 2);
}

std::string Ladder::meetings_note(const Phase& phase, const std::vector<double>& elo) const {
  const Intake& intake = intakes_[phase.intake];
  std::vector<int> order(elo.size());
  std::iota(order.begin(), order.end(), 0);
  // Ties go by lot, and not by the config's order.
  std::ranges::sort(order, {}, [&](int agent) {
    return std::pair(elo[agent], combine(seed_, agents_[intake.agents[agent]]->label));
  });
  const int round = phase.round.value_or(0);
  // The first round chains everyone together. Later ones look far, then ever nearer, both ways.
  const int distance = round == 0 ? 1 : std::max(static_cast<int>(order.size()) >> (round + 1), 1);
  std::string note;
  for (const auto& [one, other] :
       phase.round ? meet_along(order, intake.newcomers, round % 2 == 0 ? distance : -distance)
                   : take_rungs(order, intake.newcomers, elo))
    note += fmt::format("{:{}}{:{}}", std::min(one, other), kPlaceBytes, std::max(one, other),
                        kPlaceBytes);
  return note;
}

// A resumed run follows its stored notes, so it stays whole on any machine.
void Ladder::play(Executor& executor) const {
  StoreWriter& writer = executor.writer();
  std::map<std::string, LadderScores, std::less<>> scores;
  const Executor::Consumer keep_score = [&](const GamePair& pair) {
    scores[std::string(pair[0].game)].add(place_of(agents_, pair[0].players[0]),
                                          place_of(agents_, pair[0].players[1]), pair);
    return true;
  };
  for (const Phase& phase : phases_) {
    const Intake& intake = intakes_[phase.intake];
    const std::int64_t noted = writer.gap(Series::kNotes, 0).first;
    Batch notes{noted, noted};
    while (notes.end < phase.first_note + std::ssize(intake.rule_sets)) {
      const std::size_t rule_set = intake.rule_sets[notes.end - phase.first_note];
      notes.add_new(
          meetings_note(phase, scores[executor.experiment().config().games[rule_set]].ratings(
                                   agents_.size(), intake.agents)));
    }
    if (notes.end > noted) {
      writer.discard_games_from(2 * phase.first_pair);  // Any that outlived their notes.
      writer.add(Series::kNotes, notes);
    }
    executor.play(2 * phase.first_pair, 2 * phase.end_pair(),
                  notes.end < notes_ ? keep_score : Executor::Consumer());
  }
}

}  // namespace pitlab::internal
