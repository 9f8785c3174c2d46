// Internal. Shows a search's own states to rules that know no game.
#pragma once

#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/search_rules.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {

// Makes the game's whole state from the search's, which may be only a round of a match.
template <Rules R>
using ToWholeState = std::function<AnyState(const typename R::State&)>;

// The ToWholeState of a game. It puts a round back into the match in which the search began.
template <Game G>
class WholeState {
 public:
  explicit WholeState(const G& game) : root_(game.start()) {}

  void set_root(const typename G::State& root) { root_ = root; }

  AnyState operator()(const typename SearchRules<G>::State& state) const {
    if constexpr (!HasRounds<G>) {
      return AnyState::of(state);
    } else if constexpr (requires(typename G::State whole) { G::set_round_state(whole, state); }) {
      auto whole = root_;
      G::set_round_state(whole, state);
      return AnyState::of(whole);
    } else {
      throw InputError("a rule asks for a whole position, but the game has no `set_round_state`");
    }
  }

 private:
  typename G::State root_;
};

template <Rules R>
class PositionIn final : public SearchPosition {
  using State = typename R::State;

 public:
  PositionIn(const R& rules, ToWholeState<R> to_whole_state)
      : rules_(rules), to_whole_state_(std::move(to_whole_state)) {}

  // Returns the copy, which the caller may go on to change.
  State& set(const State& state) { return state_ = state; }

  [[nodiscard]] Mover mover() const override { return rules_.mover(state_); }
  [[nodiscard]] MoveList legal_moves() const override {
    return mover() == Mover::kNobody ? no_moves() : legal_moves_of(rules_, state_);
  }
  Move random_move(Rng& rng) const override { return pitlab::random_move(rules_, state_, rng); }
  [[nodiscard]] AnyState state() const override { return to_whole_state_(state_); }

  [[nodiscard]] int margin() const override {
    return HasMargin<R> || mover() == Mover::kNobody ? final_margin(rules_, state_) : 0;
  }

  [[nodiscard]] const SearchPosition& after(Move move) const override {
    if (!next_) next_ = std::make_unique<PositionIn>(rules_, to_whole_state_);
    next_->komi = komi;
    next_->state_ = state_;
    rules_.play(next_->state_, move);
    return *next_;
  }

 private:
  static MoveList no_moves() {
    MoveList moves;
    return moves;
  }

  const R& rules_;
  ToWholeState<R> to_whole_state_;
  State state_{};
  mutable std::unique_ptr<PositionIn> next_;
};

// The generator is copied, so that rules which use no chance leave the search's numbers alone.
inline std::uint64_t seed_for_rules(Rng rng) { return combine(rng.next(), "rules"); }

}  // namespace pitlab::internal
