// Internal. Predicts how a match would end without a round limit, by an absorbing Markov chain. Its
// states are the starts of rounds, and its transitions are fitted to the rounds that were played.
#pragma once

#include <pitlab/experiments/report/measures/blocks.hpp>

#include <optional>

namespace pitlab::internal {

class MarkovChain {
 public:
  // The start of a round, or the end of the match.
  struct State {
    int owned;    // The holes that player 1 owns at the start of a round.
    int starter;  // The player who starts the round: 1 or 2. In a won match, minus the winner.

    [[nodiscard]] bool is_won() const { return starter < 0; }
    [[nodiscard]] int winner() const { return -starter; }
    auto operator<=>(const State&) const = default;
  };

  // The first round is a state of its own, because it has the opening and, by default, alone has
  // Jimafesosh's gambit (a set first move). Its members are only a marker.
  static constexpr State kFirstRound{-1, 0};
  static constexpr State won_by(int player) { return {0, -player}; }

  struct Forecast {
    State state;
    std::int64_t visits;
    Interval first_wins;
    Interval second_wins;
    Estimate score;     // The first player's score. An endless match counts as a draw.
    double unresolved;  // The probability of never ending, or of reaching an unseen state.
    Interval rounds;    // The expected rounds left, or NaN if `unresolved` is above 1%.
    bool sparse;        // Whether the data fall short of kMinVisits or kMinFinishes.
  };

  static constexpr int kMinVisits = 30;
  static constexpr int kMinFinishes = 10;

  // Counts a transition. When a lot is drawn, add both of its outcomes, each with its probability.
  void add(GameIdAndBlock source, State from, State to, double chance) {
    transitions_[from].add(source, to, chance);
  }

  // In self-play, a later round tells as much about its mirror image, in which the players have
  // changed places. This counts each for both, once all have been added.
  void add_mirror_images(int holes);

  [[nodiscard]] const std::map<State, Distribution<State>>& transitions() const {
    return transitions_;
  }
  // The blocks that have any match.
  [[nodiscard]] std::vector<int> blocks() const;
  // Returns a forecast from each state, kFirstRound first, with delete-one-block jackknife errors.
  [[nodiscard]] std::vector<Forecast> forecasts(double clusters) const;

 private:
  struct StateValue {
    double first_wins;  // A probability, as is `second_wins`.
    double second_wins;
    double rounds_left;
  };

  // Returns the value of each state, without the data of `omitted_block`.
  [[nodiscard]] std::vector<StateValue> solve(std::optional<int> omitted_block) const;

  std::map<State, Distribution<State>> transitions_;
  bool is_symmetric_ = false;
};

}  // namespace pitlab::internal
