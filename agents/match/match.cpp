#include <pitlab/agents/match/match.hpp>
#include <pitlab/agents/random/random.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {

Match::Match(const AnyGame& game, const AnyState& start, const std::array<Seat, 2>& seats,
             std::uint64_t chance_seed)
    : game_(game),
      start_(start),
      state_(start),
      seats_(seats),
      chance_(chance_seed),
      mover_(game.mover(start)),
      legal_(game.legal_moves(start)) {
  moves_.reserve(128);
}

MatchResult Match::result() const {
  if (forfeit_) return {2 - seat_of(mover_), Ending::kByForfeit, "forfeit_" + *forfeit_};
  if (proven_winner_) return {*proven_winner_, Ending::kByProof, "proven"};
  const Outcome outcome = game_.outcome(state_);
  return {outcome.winner,
          game_.ended_at_round_limit(state_) ? Ending::kByRoundLimit : Ending::kByRules,
          std::string(outcome.end)};
}

void Match::end_if_repeated() {
  if (mover_ == Mover::kNobody || positions_seen_.insert(*game_.repetition_key(state_)).second)
    return;
  game_.end_by_repetition(state_);
  mover_ = Mover::kNobody;
}

void Match::play_opening(std::span<const Move> moves, const AnyState& reached) {
  if (!positions_seen_.empty()) {
    for (std::size_t i = 0; i < moves.size() && mover_ != Mover::kNobody; ++i) play(moves[i]);
    return;
  }
  moves_.insert(moves_.end(), moves.begin(), moves.end());
  state_ = reached;
  mover_ = game_.mover(state_);
  legal_ = game_.legal_moves(state_);
}

Decision Match::timed_decision() {
  const int seat = seat_of(mover_);
  const bool counts_cpu_time = seats_[seat].counts_cpu_time;
  const double used_before = counts_cpu_time ? thread_seconds() : 0;
  const Stopwatch watch;
  const auto charge_clock = [&] {
    const std::int64_t elapsed = watch.nanoseconds();
    if (!clock_) return elapsed;
    clock_->left_ms[seat] -= static_cast<double>(elapsed) / 1e6;
    if (clock_->left_ms[seat] < 0) throw Forfeit("time");
    clock_->left_ms[seat] += clock_->increment_ms[seat];
    return elapsed;
  };
  Decision decision;
  try {
    decision = ask(seats_[seat]);
  } catch (const Forfeit&) {
    charge_clock();  // If the clock ran out meanwhile, the reason for the loss is time.
    throw;
  }
  const std::int64_t elapsed = charge_clock();
  effort_[seat].nanoseconds +=
      counts_cpu_time ? std::llround(1e9 * (thread_seconds() - used_before)) : elapsed;
  return decision;
}

void Match::step() {
  if (mover_ == Mover::kChance) return play(game_.random_move(state_, chance_));
  if (legal_.size() == 1) return play(legal_[0]);
  Effort& effort = effort_[seat_of(mover_)];
  try {
    const Decision decision = timed_decision();
    throw_if_stopped();
    ++effort.moves;
    effort.nodes += static_cast<std::int64_t>(decision.nodes);
    effort.depth += decision.depth;
    if (!legal_.contains(decision.move)) throw Forfeit("illegal_move");
    if (decision.value || decision.depth != 0 || decision.nodes != 0) {
      search_infos_.push_back(
          {static_cast<int>(moves_.size()), decision.value, decision.depth, decision.nodes});
    }
    const int sign = sign_of(mover_);
    play(decision.move);
    if (value_of_proven_draw_ && decision.is_proven && decision.value && mover_ != Mover::kNobody) {
      proven_winner_ = winner_by(sign * (*decision.value - *value_of_proven_draw_));
    }
  } catch (const Forfeit& forfeit) {
    throw_if_stopped();  // The signal that stops this program may be what killed the engine.
    forfeit_ = forfeit.what();
  }
}

void Match::finish() {
  auto* agent1 = dynamic_cast<RandomAgent*>(seats_[0].agent);
  auto* agent2 = dynamic_cast<RandomAgent*>(seats_[1].agent);
  if (agent1 == nullptr || agent2 == nullptr || agent1 == agent2 || clock_ ||
      !positions_seen_.empty()) {
    while (mover() != Mover::kNobody) step();
    return;
  }
  // Asking an agent for a random move costs more than making the move. So between two random
  // agents the game's own loop plays, with their generators, and makes the same moves.
  const Stopwatch watch;
  std::array rngs{agent1->rng, agent2->rng, chance_};
  const std::array<int, 2> choices = game_.play_randomly(state_, rngs, moves_);
  std::tie(agent1->rng, agent2->rng, chance_) = std::tie(rngs[0], rngs[1], rngs[2]);
  mover_ = Mover::kNobody;
  const std::int64_t nanoseconds_each = watch.nanoseconds() / std::max(choices[0] + choices[1], 1);
  for (int seat = 0; seat < 2; ++seat) {
    effort_[seat].moves += choices[seat];
    effort_[seat].nanoseconds += nanoseconds_each * choices[seat];
  }
}

void Match::rewind(std::size_t plies) {
  const std::vector<Move> played = std::exchange(moves_, {});
  std::erase_if(search_infos_,
                [&](const SearchInfo& info) { return std::cmp_greater_equal(info.ply, plies); });
  forfeit_.reset();
  proven_winner_.reset();
  state_ = start_;
  mover_ = game_.mover(state_);
  legal_ = game_.legal_moves(state_);
  for (const Move move : std::span(played).first(plies)) play(move);
}

}  // namespace pitlab::internal
