// Internal. A game in progress: the one way that agents and people play each other.
#pragma once

#include <pitlab/agents/agent.hpp>

namespace pitlab::internal {

// What an agent said of a move that it chose. A depth or count of 0 was not given.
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

// Runs store these numbers.
enum class Ending : std::uint8_t { kByRules, kByRoundLimit, kByForfeit };

struct MatchResult {
  int winner;  // 1, 2, or 0 for a draw.
  Ending ending;
  std::string end;  // The reason, as tables give it.
};

class Match {
 public:
  struct Seat {
    Agent* agent = nullptr;  // Null for a person.
    std::optional<Budget> budget{};
  };

  Match(const AnyGame& game, const AnyState& start, const std::array<Seat, 2>& seats,
        std::uint64_t chance_seed);

  [[nodiscard]] const AnyState& state() const { return state_; }
  // Nobody, once the game has ended or been forfeited.
  [[nodiscard]] Mover mover() const { return forfeit_ ? Mover::kNobody : mover_; }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] const std::vector<SearchInfo>& search_infos() const { return search_infos_; }
  [[nodiscard]] const std::array<Effort, 2>& effort() const { return effort_; }
  [[nodiscard]] MatchResult result() const;

  // From now on, agents pace themselves by it, and lose if it runs out.
  void set_clock(const Clock& clock);

  // Plays a legal move that comes from outside: an opening's, or a person's.
  void play(Move move) {
    moves_.push_back(move);
    mover_ = game_.advance(state_, move, legal_);
  }

  // Plays chance's move, the only legal one, or the choice of the agent to move, who may forfeit
  // instead. Throws Interrupted rather than play a move whose search was cut short.
  void step();
  // Steps to the end.
  void finish();
  // Takes back all but the first so many moves.
  void rewind(std::size_t plies);
  // What any agent would do here.
  [[nodiscard]] Decision ask(const Seat& seat) const {
    return seat.agent->choose({state_, start_, moves_, seat.budget, clock_});
  }

 private:
  [[nodiscard]] Seat paced(int seat) const;
  // Asks the mover, and charges him the time. Throws Forfeit.
  Decision think();

  const AnyGame& game_;
  AnyState start_;
  AnyState state_;
  std::array<Seat, 2> seats_;
  std::optional<Clock> clock_;
  double reserve_ms_ = 0;
  Rng chance_;
  Mover mover_;
  MoveList legal_;
  std::vector<Move> moves_;
  std::vector<SearchInfo> search_infos_;
  std::array<Effort, 2> effort_{};
  std::optional<std::string> forfeit_;
};

}  // namespace pitlab::internal
