#include <pitlab/experiments/report/results/tally.hpp>

namespace pitlab::internal {

Row game_columns(std::string_view game, std::string_view budget) {
  return {{"game", game}, budget.empty() ? Row() : Row("budget", budget)};
}

Tally::Tally(StoredRun& run, const Plan& plan, std::size_t max_pairings)
    : run_(run),
      plan_(plan),
      max_rule_sets_(std::max<std::size_t>(max_pairings / plan.pairings_per_rule_set(), 1)),
      rated_agents_(plan.rated_agents(run.store())),
      opening_indices_(run.config().games.size()) {
  for (int i = 0; i < std::ssize(rated_agents_); ++i)
    label_indices_[labels_.emplace_back(rated_agents_[i]->label)] = i;
  start_at_rule_set(0);
}

void Tally::start_at_rule_set(std::size_t first) {
  first_rule_set_ = first;
  pairings_.clear();
  agent_tallies_.assign(std::min(max_rule_sets_, opening_indices_.size() - first),
                        std::vector<AgentTally>(labels_.size()));
}

bool Tally::next_rule_sets() {
  if (end_rule_set() == opening_indices_.size()) return false;
  start_at_rule_set(end_rule_set());
  add_games(games_);
  return true;
}

void Tally::add_games(std::int64_t end) {
  run_.scan_pairs(end, [&](const GamePair& pair) {
    add(pair);
    return true;
  });
}

std::optional<PairingKey> Tally::key_of(const GameRecord& record) const {
  const std::size_t rule_set = run_.rule_set_of(record);
  if (record.id / 2 < plan_.trials() || rule_set < first_rule_set_ || rule_set >= end_rule_set())
    return {};
  const auto index_of = [&](std::int64_t seat) {
    const auto found = label_indices_.find(record.players[seat]);
    if (found == label_indices_.end())
      throw Damage(run_.store().archive().path(), "a game's player is not in its config");
    return found->second;
  };
  return PairingKey{rule_set, index_of(record.id % 2), index_of(1 - record.id % 2)};
}

std::size_t Tally::add(const GamePair& pair) {
  auto& known = opening_indices_[run_.rule_set_of(pair[0])];
  const std::size_t opening = known.try_emplace(pair[0].opening_key, known.size()).first->second;
  // In self-play each game has an opening of its own.
  if (pair[1].opening_key != pair[0].opening_key)
    known.try_emplace(pair[1].opening_key, known.size());
  if (pair.number() == std::ssize(opening_by_pair_)) opening_by_pair_.push_back(opening);
  games_ = std::max(games_, pair[1].id + 1);
  if (pair.number() < plan_.trials()) add_pair(trials_.results, pair, opening);
  const auto key = key_of(pair[0]);
  if (!key) return opening;
  PairingTally& pairing =
      pairings_.try_emplace(*key, PairingTally{PairingResults(key->agent == key->opponent)})
          .first->second;
  add_pair(pairing.results, pair, opening);
  for (const GameRecord& record : pair) {
    if (record.ending == Ending::kByRoundLimit) ++pairing.decided_by_limit;
    for (int seat = 0; seat < 2; ++seat) {
      AgentTally& agent = agent_tallies_[key->game - first_rule_set_]
                                        [seat == record.id % 2 ? key->agent : key->opponent];
      if (seat == 0 || key->agent != key->opponent) ++agent.games;
      if (record.ending == Ending::kByForfeit && record.half_points == 2 * seat) ++agent.forfeits;
      const Effort& effort = record.effort[seat];
      agent.moves += static_cast<double>(effort.moves);
      agent.seconds += static_cast<double>(effort.nanoseconds) / 1e9;
      agent.nodes += static_cast<double>(effort.nodes);
      agent.depth += static_cast<double>(effort.depth);
    }
  }
  return opening;
}

std::size_t Tally::opening_of(const GameRecord& record) const {
  if (record.id % 2 == 0 || record.id / 2 >= plan_.trials()) return opening_by_pair_[record.id / 2];
  return opening_indices_[run_.rule_set_of(record)].at(record.opening_key);
}

std::size_t Tally::next_cluster(const GameRecord& record, const std::optional<PairingKey>& key) {
  PairingTally& pairing = key ? pairings_.at(*key) : trials_;
  return pairing.results.cluster_of(opening_of(record), pairing.games_clustered++);
}

bool Tally::limit_dominates(std::size_t rule_set) const {
  const auto& game = run_.games()[rule_set];
  return game && game->max_rounds() > 1 && std::ranges::any_of(pairings_, [&](const auto& entry) {
           const auto& [key, pairing] = entry;
           return key.game == rule_set &&
                  static_cast<double>(pairing.decided_by_limit) >
                      kMaxShareDecidedByLimit * static_cast<double>(pairing.results.games());
         });
}

Row Tally::name_columns(const PairingKey& key) const {
  return {game_columns(config(), key.game),
          {"agent", labels_[key.agent]},
          {"opponent", labels_[key.opponent]}};
}

}  // namespace pitlab::internal
