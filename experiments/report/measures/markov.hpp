// Internal. Predicts how a match would end without a round limit, by an absorbing Markov chain. Its
// states are the starts of rounds, and its transitions are fitted to the rounds that were played.
#pragma once

#include <pitlab/experiments/report/measures/blocks.hpp>

#include <array>

namespace pitlab::internal {

class MarkovChain {
 public:
  // The holes that player 1 owns, and who starts the round. A won match is {0, -winner}.
  using State = std::pair<int, int>;
  // The first round is a state of its own, because the gambit and the opening apply only there.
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
    bool sparse;        // Whether visits or finished matches are below the minimums.
  };

  static constexpr int kMinVisits = 30;
  static constexpr int kMinFinishes = 10;

  // Counts a transition. When a lot is drawn, add both of its outcomes, each with its probability.
  void add(GameAndBlock source, State from, State to, double chance) {
    transitions_[from].add(source, to, chance);
  }

  [[nodiscard]] const std::map<State, Distribution<State>>& transitions() const {
    return transitions_;
  }
  // Returns a forecast from each state, kFirstRound first, with delete-one-block jackknife errors.
  [[nodiscard]] std::vector<Forecast> forecasts(double clusters) const;

 private:
  // Returns, for each state, the win probabilities of players 1 and 2 and the expected rounds left.
  // The data of `omitted_block` are left out, unless it is -1.
  [[nodiscard]] std::vector<std::array<double, 3>> solve(int omitted_block) const;

  std::map<State, Distribution<State>> transitions_;
};

}  // namespace pitlab::internal
