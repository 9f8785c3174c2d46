// Internal. A Markov chain over the starts of rounds, fitted to the rounds that were played.
#pragma once

#include <pitlab/experiments/report/measures/blocks.hpp>

#include <array>

namespace pitlab::internal {

class MarkovChain {
 public:
  // The holes that player 1 owns, and the starter.
  using State = std::pair<int, int>;
  // The first round is a state of its own, because of the gambit and the opening.
  static constexpr State kFirstRound{-1, 0};
  static constexpr State won_by(int player) { return {0, -player}; }

  struct Outlook {
    State state;
    std::int64_t visits;
    Interval first_wins;
    Interval second_wins;
    Estimate score;     // The first player's, where a match that never ends is a draw.
    double unresolved;  // The chance of going on for ever, or of reaching a state never seen.
    Interval rounds;    // Not a number unless the match is all but sure to end.
    bool sparse;        // The figures rest on too few rounds.
  };

  static constexpr int kLeastVisits = 30;
  static constexpr int kLeastFinishes = 10;

  // A lot adds both of its outcomes, each with its chance.
  void add(Source source, State from, State to, double chance) {
    from_[from].add(source, to, chance);
  }

  [[nodiscard]] const std::map<State, Distribution<State>>& transitions() const { return from_; }
  // Intervals are by the jackknife over blocks.
  [[nodiscard]] std::vector<Outlook> outlooks(double samples) const;

 private:
  // By state: the chance that each player wins, and the expected rounds.
  [[nodiscard]] std::vector<std::array<double, 3>> solve(int omitted_block) const;

  std::map<State, Distribution<State>> from_;
};

}  // namespace pitlab::internal
