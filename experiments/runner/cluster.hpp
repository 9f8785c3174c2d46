// Internal. The MPI ranks of a run. Rank 0 schedules and stores the games; every rank plays them.
#pragma once

#include <pitlab/experiments/runner/user_code.hpp>
#include <pitlab/experiments/runner/worker_pool.hpp>

namespace pitlab::internal {

class Cluster {
 public:
  // Joins the other ranks if a launcher started several. Without MPI that is an InputError.
  Cluster();
  // On rank 0, tells the other ranks to stop, however the run ended.
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  [[nodiscard]] bool alone() const { return size_ == 1; }
  [[nodiscard]] bool is_rank_0() const { return rank_ == 0; }
  // For rank 0. Calls `coordinate` with a pool of this rank's threads and all the other ranks.
  void with_workers(const Experiment& experiment, const Signatures& signatures, UserCode& code,
                    const Coordinator& coordinate);
  // For the other ranks. Plays the games that rank 0 hands out, until it says to stop. `prepare`
  // makes the experiment from the configs that rank 0 sends.
  static void serve(const std::function<Experiment(std::vector<Config>)>& prepare);

 private:
  class RankPool;

  // A rank that has asked for games, and awaits the reply.
  struct WaitingRank {
    int rank;
    std::int64_t games_wanted;
    bool idle;  // It has no games under way.
  };

  int rank_ = 0;
  int size_ = 1;
  std::vector<WaitingRank> waiting_;
};

}  // namespace pitlab::internal
