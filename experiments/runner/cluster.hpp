// Internal. The MPI ranks of a run. Rank 0 schedules and stores; every rank plays.
#pragma once

#include <pitlab/experiments/runner/workforce.hpp>

namespace pitlab::internal {

class Cluster {
 public:
  // Joins the other ranks if a launcher started several. Without MPI that is an InputError.
  Cluster();
  // On rank 0, tells the others to stop, however the run ended.
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  [[nodiscard]] bool alone() const { return size_ == 1; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  // For the other ranks: plays what rank 0 hands out, until it says stop.
  static void serve(const std::function<Experiment(std::vector<Config>)>& prepare);
  // For rank 0: its own threads, and the other ranks if there are any.
  std::unique_ptr<Workforce> make_workforce(const Experiment& experiment,
                                            const Signatures& signatures);

 private:
  class RankWorkforce;

  int rank_ = 0;
  int size_ = 1;
  bool joined_ = false;
  // The ranks that await an answer, with the games that each asked for and whether it has none.
  struct Request {
    int rank;
    std::int64_t wanted;
    bool idle;
  };
  std::vector<Request> waiting_;
};

}  // namespace pitlab::internal
