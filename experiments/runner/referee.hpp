// Internal. Plays a run's games, one at a time and all on one thread.
#pragma once

#include <pitlab/core/system/zeroed_array.hpp>
#include <pitlab/experiments/config/opening_source.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <list>

namespace pitlab::internal {

class Referee {
 public:
  // `games` are the config's rule sets. All three arguments must outlive the Referee.
  Referee(const Registry& registry, const Config& config, const GameList& games)
      : registry_(registry),
        config_(config),
        games_(games),
        from_true_start_(config.from_true_start()) {
    for (const auto& game : games) rule_set_seeds_.push_back(combine(config.seed, game->text()));
  }

  // Plays one game of a pair. Its seed comes from who plays what, and not from its place in the
  // run, so extending a run changes no game. The record refers to the pairing, and is valid until
  // the next call. Throws Interrupted rather than return a game in which a search was cut short.
  GameRecord play(const Pairing& pairing, std::int64_t id);
  // The latest game, with its moves and its last position.
  [[nodiscard]] const Match& match() const { return *match_; }
  // The moves that the agents chose in the latest game, even if it was interrupted.
  [[nodiscard]] std::int64_t moves_chosen() const {
    return match_ ? match_->effort()[0].moves + match_->effort()[1].moves : 0;
  }

  // The first move at which an agent does not do as it did in a stored game.
  struct Departure {
    int ply;                   // Counted from 0.
    std::optional<Move> move;  // Nothing if the agent forfeited.

    bool operator==(const Departure&) const = default;
  };
  // Plays the stored moves, and asks the agent in `seat` for each of its own, until it differs.
  // `must_stop` is given the seconds that each answer took, and can end the search for a departure.
  // The agent has the seed that it had then.
  std::optional<Departure> ask_again(const Pairing& pairing, const GameRecord& record,
                                     const Replay& replay, int seat,
                                     const std::function<bool(double)>& must_stop);

 private:
  struct CachedAgent {
    std::size_t rule_set;
    Spec spec;
    AgentPointer config;
    std::unique_ptr<Agent> agent;
    bool counts_cpu_time;
    double even_value;  // The value that it gives a draw.
  };

  // Finds or makes the agent. `taken` is the one in the other seat, which cannot be shared.
  CachedAgent& agent_for(std::size_t rule_set, const AgentPointer& config,
                         const CachedAgent* taken);
  [[nodiscard]] std::uint64_t seed_of_game(const Pairing& pairing, std::int64_t id) const;
  void prepare_opening(const Pairing& pairing, std::uint64_t seed);

  const Registry& registry_;
  const Config& config_;
  const GameList& games_;
  bool from_true_start_;
  std::vector<std::uint64_t> rule_set_seeds_;
  PageRecycler recycler_;
  // Agents are kept between games, because tables and outside engines are slow to set up. The most
  // recently used is first.
  std::list<CachedAgent> agents_;
  // The rule set and the index of `opening_`, which the next game can reuse if it has the same.
  std::optional<std::pair<std::size_t, std::int64_t>> prepared_;
  std::optional<OpeningSource> source_;
  Opening opening_;
  AnyState start_;

  std::optional<Match> match_;

  // The latest record's texts are views of these two.
  std::string end_;
  std::string search_infos_;
};

}  // namespace pitlab::internal
