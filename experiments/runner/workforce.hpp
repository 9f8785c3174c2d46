// Internal. Whatever plays the games: the caller, threads, or threads and MPI ranks.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

#include <chrono>
#include <deque>

namespace pitlab::internal {

// Games to play, with the note that they all depend on.
struct Order {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::string note;

  static void fields(auto& self, auto& visit) { visit(self.begin, self.end, self.note); }
};

struct Orders {
  std::deque<Order> queue;

  [[nodiscard]] std::int64_t games() const;
  // Up to so many games of the first order.
  Order take(std::int64_t games);
};

// One thread calls submit and collect in turn. Destroying it abandons the games under way.
class Workforce {
 public:
  virtual ~Workforce() = default;

  // How many more games would keep it busy.
  [[nodiscard]] virtual std::int64_t wanted() = 0;
  virtual void submit(Orders orders) = 0;
  // Finished games, in any order. Returns early when it runs short of work. A worker's error is
  // thrown once the games finished before it have been handed over.
  virtual std::vector<Batch> collect(std::chrono::microseconds longest_wait) = 0;
};

// With no threads of its own, it plays on the caller's, in `collect`.
std::unique_ptr<Workforce> make_local_workforce(const Experiment& experiment, int own_threads);

}  // namespace pitlab::internal
