#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/runner/referee.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxCachedAgents = 32;

// Wraps an agent for self-play. The agent searches every position, so that each gets a value, but
// its first few moves and a share `epsilon` of the others are replaced by random ones. A replaced
// move reports a depth of 0, which tells the learner that it is off-policy.
class EpsilonGreedyAgent final : public Agent {
 public:
  EpsilonGreedyAgent(Agent& agent, const AnyGame& game, double epsilon)
      : agent_(agent), game_(game), epsilon_(epsilon) {}

  void new_game(std::uint64_t seed) override {
    constexpr int kMaxRandomOpeningMoves = 5;
    agent_.new_game(seed);
    rng_ = Rng(combine(seed, "explorer"));
    random_opening_moves_ = rng_.below(kMaxRandomOpeningMoves + 1);
  }

  Decision choose(const Turn& turn) override {
    Decision decision = agent_.choose(turn);
    const bool in_opening = random_opening_moves_ > 0;
    --random_opening_moves_;
    if (!in_opening && rng_.uniform() >= epsilon_) return decision;
    const Move move = game_.random_move(turn.state, rng_);
    return move == decision.move ? decision : Decision{move, decision.value, {}, decision.nodes};
  }

 private:
  Agent& agent_;
  const AnyGame& game_;
  double epsilon_;
  Rng rng_;
  int random_opening_moves_ = 0;
};

}  // namespace

Referee::CachedAgent& Referee::agent_for(const AnyGame& game, const AgentPointer& config,
                                         const CachedAgent* taken) {
  const auto found = std::ranges::find_if(agents_, [&](const CachedAgent& cached) {
    return cached.game == &game && &cached != taken && cached.config->spec == config->spec;
  });
  if (found != agents_.end()) {
    agents_.splice(agents_.begin(), agents_, found);
    return agents_.front();
  }
  agents_.remove_if(
      [&](const CachedAgent& cached) { return cached.config->short_lived && &cached != taken; });
  // A schedule is cyclic, so the most recently used agent is the best one to evict.
  if (agents_.size() == kMaxCachedAgents)
    agents_.erase(std::next(agents_.begin(), taken != nullptr ? 1 : 0));
  try {
    return agents_.emplace_front(
        CachedAgent{&game, config, registry_.make_agent(game, config->spec),
                    budget_in(registry_.agent_options(game.name(), config->spec))});
  } catch (const InputError& error) {
    // The agent started when the config was checked, so the input is not at fault.
    throw std::runtime_error(error.what());
  }
}

void Referee::prepare_opening(const Pairing& pairing) {
  const std::pair wanted(pairing.rule_set, pairing.opening);
  const AnyGame& game = *games_[pairing.rule_set];
  opening_seed_ = combine(combine(config_.seed, game.text()), pairing.opening);
  if (pairing.self_play_epsilon) {
    prepared_.reset();
    opening_ = random_opening(game, /*plies=*/0, /*seed=*/0);
    start_ = game.start();
    return;
  }
  if (prepared_ == wanted) return;
  const bool other_rules = !prepared_ || prepared_->first != pairing.rule_set;
  prepared_.reset();
  if (other_rules) source_.emplace(registry_, config_, game);
  if (other_rules || !from_true_start_) {
    opening_ = source_->at(pairing.opening);
    start_ = start_state(game, opening_.start);
  }
  prepared_ = wanted;
}

GameRecord Referee::play(const Pairing& pairing, std::int64_t id) {
  const AnyGame& game = *games_[pairing.rule_set];
  const AgentPointer& first = id % 2 == 0 ? pairing.one : pairing.other;
  const AgentPointer& second = id % 2 == 0 ? pairing.other : pairing.one;
  prepare_opening(pairing);
  std::uint64_t seed = combine(combine(opening_seed_, first->label), second->label);
  // When an agent plays itself, nothing else tells the two games apart.
  if (first->label == second->label) seed = combine(seed, id % 2);

  std::array<CachedAgent*, 2> cached{&agent_for(game, first, nullptr)};
  cached[1] = &agent_for(game, second, cached[0]);
  std::array<Match::Seat, 2> seats;
  std::array<std::optional<EpsilonGreedyAgent>, 2> explorers;
  for (int i = 0; i < 2; ++i) {
    seats[i] = {cached[i]->agent.get(), cached[i]->budget};
    if (pairing.self_play_epsilon)
      seats[i].agent = &explorers[i].emplace(*cached[i]->agent, game, *pairing.self_play_epsilon);
    seats[i].agent->new_game(combine(seed, i));
  }
  const double began = pairing.self_play_epsilon ? thread_seconds() : 0;
  Match match(game, start_, seats, combine(seed, 2));
  if (config_.clock && !pairing.self_play_epsilon) match.set_clock(*config_.clock);
  for (const Move move : opening_.moves) match.play(move);
  match.finish();
  std::array<Effort, 2> effort = match.effort();
  if (pairing.self_play_epsilon) {
    const std::int64_t half_in_nanoseconds = std::llround(5e8 * (thread_seconds() - began));
    for (Effort& seat : effort) seat.nanoseconds = half_in_nanoseconds;
  }

  MatchResult result = match.result();
  end_ = std::move(result.end);
  game.write_moves(match.moves(), moves_);
  GameRecord::write_search_infos(match.search_infos(), search_infos_);
  return {.id = id,
          .half_points = half_points_for(result.winner),
          .game = game.text(),
          .players = {first->label, second->label},
          .start = opening_.start,
          .opening_key = opening_.key,
          .opening_plies = static_cast<int>(opening_.moves.size()),
          .ending = result.ending,
          .end = end_,
          .plies = static_cast<int>(match.moves().size()),
          .moves = moves_,
          .effort = effort,
          .search_info_bytes = search_infos_};
}

}  // namespace pitlab::internal
