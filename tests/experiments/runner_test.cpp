#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/runner/thread_budget.hpp>

#include "experiments/runs.hpp"

namespace pitlab::test {
namespace {

class Runner : public testing::TestWithParam<const char*> {
 protected:
  static std::string undisturbed() {
    const TestRun run(GetParam());
    run.play(1);
    return run.games();
  }
};

TEST_P(Runner, ThreadsChangeNoGame) {
  const TestRun run(GetParam());
  run.play(5);
  EXPECT_EQ(run.games(), undisturbed());
}

TEST_P(Runner, AnAgentsErrorReachesTheCallerAndTheRunResumes) {
  TestRun run(GetParam());
  std::atomic<int> moves = 0;
  run.before_move = [&] {
    if (++moves == 150) throw std::runtime_error("the agent broke");
  };
  EXPECT_EQ(error_of<std::runtime_error>([&] { run.play(3); }), "the agent broke");
  run.play(3);
  EXPECT_EQ(run.games(), undisturbed());
}

TEST_P(Runner, ReportsWhileItPlaysShowItsFirstGames) {
  const std::string whole = undisturbed();
  TestRun run(GetParam());
  std::atomic<int> moves = 0;
  run.before_move = [&] {
    if (++moves % 200 == 0) {
      EXPECT_THAT(whole, testing::StartsWith(run.games()));
    }
  };
  run.play(3);
  EXPECT_GT(moves, 200);
  EXPECT_EQ(run.games(), whole);
}

INSTANTIATE_TEST_SUITE_P(Kinds, Runner, testing::Values(kSmallTournament, kSmallTune, kSmallSprt),
                         kind_of_test);

TEST(RunnerThreads, OneMeansTheCallers) {
  TestRun run(kSmallTournament);
  std::set<std::thread::id> seen;
  run.before_move = [&] { seen.insert(std::this_thread::get_id()); };
  run.play(1);
  EXPECT_THAT(seen, testing::ElementsAre(std::this_thread::get_id()));
}

TEST(RunnerThreads, GamesNeverHoldMoreThanTheRunHas) {
  internal::ThreadBudget budget(4);
  std::atomic<int> held = 0;
  std::vector<std::jthread> workers;
  workers.reserve(4);
  for (const int threads : {1, 2, 3, 4}) {
    workers.emplace_back([&, threads] {
      for (int game = 0; game < 200; ++game) {
        const internal::ThreadBudget::Share share(budget, threads);
        EXPECT_LE(held += threads, 4);
        std::this_thread::yield();
        held -= threads;
      }
    });
  }
}

TEST(RunnerThreads, AStopEndsAgentsThatAreThinking) {
  TestRun run(kSmallTournament);
  std::atomic<int> thinking = 0;
  run.before_move = [&] {
    ++thinking;
    EXPECT_TRUE(eventually(internal::stop_requested));
  };
  const internal::StopCondition stop([&] { return thinking > 0; });
  EXPECT_THROW(run.play(3), Interrupted);
}

}  // namespace
}  // namespace pitlab::test
