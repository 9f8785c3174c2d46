// Internal. One game in progress, between agents or people; in a game of rounds, all its rounds.
// The runner, `play` and the board all play through a Match.
#pragma once

#include <pitlab/agents/agent.hpp>

#include <unordered_set>

namespace pitlab::internal {

// What an agent reported of its search for one move. A depth or node count of 0 was not reported.
struct SearchInfo {
  int ply = 0;  // Counted from 0.
  std::optional<double> value;
  int depth = 0;
  std::uint64_t nodes = 0;
};

// What an agent spent on the moves in which it had a choice.
struct Effort {
  std::int64_t moves = 0;
  std::int64_t nanoseconds = 0;  // Processor time under `cpu_ms`, and otherwise wall time.
  std::int64_t nodes = 0;
  std::int64_t depth = 0;  // Summed over the moves.
};

// How a game ended. Runs store these values as numbers, so their order must not change.
enum class Ending : std::uint8_t { kByRules, kByRoundLimit, kByForfeit, kByProof };

struct MatchResult {
  int winner;  // 1, 2, or 0 for a draw.
  Ending ending;
  std::string end;  // Why the game ended, as in the column `end`.
};

class Match {
 public:
  struct Seat {
    Agent* agent = nullptr;          // Null for a person.
    std::optional<Budget> budget{};  // Replaces the agent's own.
    bool counts_cpu_time = false;    // Whether its Effort is in processor time.
  };

  Match(const AnyGame& game, const AnyState& start, const std::array<Seat, 2>& seats,
        std::uint64_t chance_seed);

  [[nodiscard]] const AnyState& state() const { return state_; }
  // Nobody, once the game has ended, by the rules or otherwise.
  [[nodiscard]] Mover mover() const { return forfeit_ || proven_winner_ ? Mover::kNobody : mover_; }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] const std::vector<SearchInfo>& search_infos() const { return search_infos_; }
  [[nodiscard]] const std::array<Effort, 2>& effort() const { return effort_; }
  [[nodiscard]] MatchResult result() const;

  // From now on, agents are told the clock, and lose if it runs out.
  void set_clock(const Clock& clock) { clock_ = clock; }
  // From now on, a position that comes round again ends the game. The game must have that rule.
  void end_at_repetition() { positions_seen_ = {game_.repetition_key(state_).value()}; }
  // From now on, the game ends after a move whose search has proven the result. `even` is the value
  // that the agents give a draw.
  void end_at_proof(double even) { value_of_proven_draw_ = even; }

  // Plays a legal move that comes from outside: an opening's, or a person's.
  void play(Move move) {
    moves_.push_back(move);
    mover_ = game_.advance(state_, move, legal_);
    game_.check_length(state_, std::ssize(moves_));
    if (!positions_seen_.empty()) end_if_repeated();
  }

  // Plays the legal moves that lead to `reached`, unless a repetition ends the game on the way.
  void play_opening(std::span<const Move> moves, const AnyState& reached);

  // Plays chance's move, the only legal one, or the choice of the agent to move, who may forfeit
  // instead. Throws Interrupted rather than play a move whose search was cut short.
  void step();
  // Calls `step` until the game is over.
  void finish();
  // Takes back all but the first `plies` moves.
  void rewind(std::size_t plies);
  // Asks an agent, who need not be one of the players, for its move here. Nothing is played.
  [[nodiscard]] Decision ask(const Seat& seat) const {
    return seat.agent->choose({state_, start_, moves_, seat.budget, clock_});
  }

 private:
  void end_if_repeated();
  // Asks the mover's agent for its move, and charges the time to its clock. Throws Forfeit.
  Decision timed_decision();

  const AnyGame& game_;
  AnyState start_;
  AnyState state_;
  std::array<Seat, 2> seats_;
  std::optional<Clock> clock_;
  std::unordered_set<std::uint64_t> positions_seen_;  // Empty unless a repetition ends the game.
  Rng chance_;
  Mover mover_;
  MoveList legal_;
  std::vector<Move> moves_;
  std::vector<SearchInfo> search_infos_;
  std::array<Effort, 2> effort_{};
  std::optional<std::string> forfeit_;
  std::optional<double> value_of_proven_draw_;  // Set only if a proof ends the game.
  std::optional<int> proven_winner_;
};

}  // namespace pitlab::internal
