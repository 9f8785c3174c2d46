#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <gtest/gtest.h>
#include <omp.h>

#include <atomic>

#include "support/errors.hpp"
#include "support/system.hpp"

namespace pitlab::test {
namespace {

using internal::parallel_for;
using internal::parallel_region;
using internal::ThreadLimit;

bool loop_visits_each_index_once(std::size_t count) {
  const ThreadLimit limit(4);
  std::vector<std::atomic<int>> visits(count);
  parallel_for(count, [&](std::size_t index, int thread) { visits[index] += thread < 4 ? 1 : 2; });
  return std::ranges::all_of(visits, [](const auto& visit) { return visit == 1; });
}

int threads_granted(int wanted) {
  std::atomic<int> threads = 0;
  parallel_region(wanted, [&](int /*thread*/, int /*granted*/) { ++threads; });
  return threads;
}

TEST(Parallel, ALoopVisitsEachIndexOnce) {
  for (const std::size_t count : {0, 1, 3, 256, 10'007})
    EXPECT_TRUE(loop_visits_each_index_once(count)) << count;
}

TEST(Parallel, ALoopIsRightWhenOpenMpGrantsOneThread) {
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  EXPECT_EQ(threads_granted(4), 1);
  EXPECT_TRUE(loop_visits_each_index_once(1000));
  omp_set_max_active_levels(levels);
}

TEST(Parallel, AnExceptionStopsTheOtherThreadsAndReachesTheCaller) {
  for (const int thrower : {0, 2}) {
    const auto work = [&](int thread, int /*granted*/) {
      if (thread == thrower) throw InputError("the cause");
      EXPECT_TRUE(eventually(internal::stop_requested));
      internal::throw_if_stopped();
    };
    EXPECT_EQ(error_of([&] { parallel_region(3, work); }), "the cause");
  }
}

TEST(Parallel, AStopThatTheCallerIsAskedForReachesEveryThread) {
  std::atomic<bool> stop = false;
  const internal::StopCondition condition([&] { return stop.load(); });
  const auto work = [&](int thread, int /*granted*/) {
    if (thread == 0) stop = true;
    EXPECT_TRUE(eventually(internal::stop_requested));
  };
  EXPECT_THROW(parallel_region(3, work), Interrupted);
}

TEST(Parallel, AForkedChildAndItsParentBothHaveThreadsAgain) {
  ASSERT_EQ(threads_granted(3), 3);
  ForkedProcess child([] {
    alarm(60);  // Turns a hang into a failure.
    return threads_granted(3) == 3;
  });
  EXPECT_TRUE(child.succeeded());
  EXPECT_EQ(threads_granted(3), 3);
}

}  // namespace
}  // namespace pitlab::test
