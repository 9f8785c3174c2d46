#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/runner/referee.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxCachedAgents = 32;

}  // namespace

Referee::CachedAgent& Referee::agent_for(std::size_t rule_set, const AgentPointer& config,
                                         const CachedAgent* taken) {
  const auto find = [&](auto CachedAgent::*member, const auto& wanted) -> CachedAgent* {
    const auto found = std::ranges::find_if(agents_, [&](const CachedAgent& cached) {
      return cached.rule_set == rule_set && &cached != taken && cached.*member == wanted;
    });
    if (found == agents_.end()) return nullptr;
    agents_.splice(agents_.begin(), agents_, found);
    return &agents_.front();
  };
  if (CachedAgent* cached = find(&CachedAgent::config, config)) return *cached;
  const AnyGame& game = *games_[rule_set];
  const Spec spec = config_.spec_of(*config, rule_set);
  if (CachedAgent* cached = find(&CachedAgent::spec, spec)) return *cached;
  agents_.remove_if(
      [&](const CachedAgent& cached) { return cached.config->short_lived && &cached != taken; });
  // A schedule is cyclic, so the most recently used agent is the best one to evict.
  if (agents_.size() == kMaxCachedAgents)
    agents_.erase(std::next(agents_.begin(), taken != nullptr ? 1 : 0));
  try {
    return agents_.emplace_front(CachedAgent{
        rule_set, spec, config, registry_.make_unchecked_agent(game, spec),
        budget_in(registry_.agent_options(game.name(), spec)).value_or(Budget()).cpu_ms > 0,
        registry_.value_scale(game.name(), spec.name).even});
  } catch (const InputError& error) {
    // The agent started when the config was checked, so the input is not at fault.
    throw std::runtime_error(error.what());
  }
}

void Referee::prepare_opening(const Pairing& pairing, std::uint64_t seed) {
  const std::pair wanted(pairing.rule_set, pairing.opening);
  const AnyGame& game = *games_[pairing.rule_set];

  if (pairing.self_play) {
    prepared_.reset();
    opening_ = pairing.self_play->opening(game, combine(seed, "opening"));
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

std::uint64_t Referee::seed_of_game(const Pairing& pairing, std::int64_t id) const {
  const std::string& first = (id % 2 == 0 ? pairing.one : pairing.other)->label;
  const std::string& second = (id % 2 == 0 ? pairing.other : pairing.one)->label;
  const std::uint64_t of_opening = combine(rule_set_seeds_[pairing.rule_set], pairing.opening);
  const std::uint64_t seed = combine(combine(of_opening, first), second);
  // When an agent plays itself, nothing else tells the two games apart.
  return first == second ? combine(seed, id % 2) : seed;
}

std::optional<Referee::Departure> Referee::ask_again(const Pairing& pairing,
                                                     const GameRecord& record, const Replay& replay,
                                                     int seat,
                                                     const std::function<bool(double)>& must_stop) {
  const AnyGame& game = *games_[pairing.rule_set];
  const AgentPointer& config = seat == record.id % 2 ? pairing.one : pairing.other;
  const Match::Seat asked{agent_for(pairing.rule_set, config, nullptr).agent.get()};
  asked.agent->new_game(combine(seed_of_game(pairing, record.id), seat));
  Match match(game, replay.start, {}, /*chance_seed=*/0);
  if (config_.clock) match.set_clock(*config_.clock);
  for (int ply = 0; ply < record.plies; match.play(replay.moves[ply]), ++ply) {
    const TracedPly& traced = replay.trace.plies[ply];
    if (ply < record.opening_plies || traced.mover != static_cast<Mover>(seat) ||
        traced.choices < 2)
      continue;
    std::optional<Move> move;
    const Stopwatch watch;
    try {
      move = match.ask(asked).move;
    } catch (const Forfeit&) {  // NOLINT(bugprone-empty-catch): that is a departure too.
    }
    throw_if_stopped();
    if (must_stop(watch.seconds())) break;
    if (move != replay.moves[ply]) return Departure{ply, move};
  }
  return {};
}

GameRecord Referee::play(const Pairing& pairing, std::int64_t id) {
  const AnyGame& game = *games_[pairing.rule_set];
  const AgentPointer& first = id % 2 == 0 ? pairing.one : pairing.other;
  const AgentPointer& second = id % 2 == 0 ? pairing.other : pairing.one;
  const std::uint64_t seed = seed_of_game(pairing, id);
  match_.reset();
  prepare_opening(pairing, seed);

  std::array<CachedAgent*, 2> cached{&agent_for(pairing.rule_set, first, nullptr)};
  cached[1] = &agent_for(pairing.rule_set, second, cached[0]);
  std::array<Match::Seat, 2> seats;
  std::array<std::optional<EpsilonGreedyAgent>, 2> explorers;
  for (int i = 0; i < 2; ++i) {
    seats[i] = {.agent = cached[i]->agent.get(), .counts_cpu_time = cached[i]->counts_cpu_time};
    if (pairing.self_play)
      seats[i].agent =
          &explorers[i].emplace(*cached[i]->agent, game, pairing.self_play->random_moves);
    seats[i].agent->new_game(combine(seed, i));
  }
  const double began = pairing.self_play ? thread_seconds() : 0;
  Match& match = match_.emplace(game, start_, seats, combine(seed, 2));
  if (config_.clock && !pairing.self_play) match.set_clock(*config_.clock);
  if (config_.repetition_ends && game.repetition_key(start_)) match.end_at_repetition();
  // A search sees only the round that it is in, and so proves nothing of a longer match.
  if (pairing.self_play && game.max_rounds() <= 1) match.end_at_proof(cached[0]->even_value);
  match.play_opening(opening_.moves, opening_.state);
  match.finish();
  std::array<Effort, 2> effort = match.effort();
  if (pairing.self_play) {
    const std::int64_t half_in_nanoseconds = std::llround(5e8 * (thread_seconds() - began));
    for (Effort& seat : effort) seat.nanoseconds = half_in_nanoseconds;
  }

  MatchResult result = match.result();
  end_ = std::move(result.end);
  GameRecord::write_search_infos(match.search_infos(), search_infos_);
  return {.id = id,
          .half_points = half_points_for(result.winner),
          .game = game.text(),
          .players = {first->label, second->label},
          .start = opening_.start,
          .opening_key = opening_.key,
          .opening_plies = static_cast<int>(std::min(opening_.moves.size(), match.moves().size())),
          .ending = result.ending,
          .end = end_,
          .plies = static_cast<int>(match.moves().size()),
          .moves = {},
          .effort = effort,
          .search_info_bytes = search_infos_,
          .budget = config_.budgets[pairing.rule_set]};
}

}  // namespace pitlab::internal
