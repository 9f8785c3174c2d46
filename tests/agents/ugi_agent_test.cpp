// Tests the agent `ugi`, with mock_engine.sh as its engine.
#include <gmock/gmock.h>

#include "agents/players.hpp"
#include "support/errors.hpp"
#include "support/system.hpp"

namespace pitlab::test {
namespace {

using testing::HasSubstr;

class UgiAgent : public testing::Test {
 protected:
  void set_fault(const char* fault) const { std::ofstream(folder_ / "fault") << fault; }

  std::unique_ptr<Agent> engine(const char* fault, Settings settings = {}) const {
    set_fault(fault);
    settings.emplace_back("command", "/bin/sh\n" PITLAB_SOURCE_DIR
                                     "/tests/agents/mock_engine.sh\n" +
                                         folder_.path().string() + "\n");
    return stock().make_agent(*game_, {"ugi", settings});
  }

  std::string first_move(Agent& agent) const {
    agent.new_game(1);
    return game_->move_text(decide(agent, game_->start()).move);
  }

  std::string input() const { return read_file(folder_ / "input"); }

  // Zombies do not count: they are dead, and an orphan's is not ours to reap.
  int living_processes() const {
    std::ifstream pids(folder_ / "pids");
    int living = 0;
    for (std::string pid; pids >> pid;) {
      const std::string status = read_file("/proc/" + pid + "/stat");
      if (!status.empty() && status.find(") Z ") == std::string::npos) ++living;
    }
    return living;
  }

  void TearDown() override {
    EXPECT_TRUE(eventually([&] { return living_processes() == 0; }));
  }

  const AnyGame& game() const { return *game_; }

 private:
  TemporaryFolder folder_;
  std::shared_ptr<const AnyGame> game_ = game_of("kalah");
};

TEST_F(UgiAgent, SpeaksTheProtocol) {
  auto agent = engine("", {{"options.hash size", "16"}, {"nodes", "500"}, {"time_ms", "0.2"}});
  agent->new_game(std::uint64_t{5} << 33);
  const Decision decision = decide(*agent, game().start());
  EXPECT_EQ(game().move_text(decision.move), "3");
  EXPECT_EQ(decision.nodes, 42U);
  EXPECT_EQ(decision.depth, 3);

  const AnyState start = game().parse_position("4,4,4,4,4,4/4,4,4,4,4,4 0,0 2");
  AnyState state = start;
  const auto history = game().play_moves(state, "9 7");
  agent->choose({state, start, history, Budget{.depth = 2}});
  agent.reset();
  EXPECT_EQ(input(),
            "ugi\nsetoption name Hash Size value 16\nisready\n"
            "setoption name Seed value 5\nuginewgame\nisready\n"
            "position startpos\ngo nodes 500 movetime 1\n"
            "position fen 4,4,4,4,4,4/4,4,4,4,4,4 0,0 2 moves 9 7\ngo depth 2\nquit\n");
}

TEST_F(UgiAgent, AFaultForfeitsOneGameAndTheNextHasANewEngine) {
  for (const auto& [fault, reason] : {std::pair{"crash", "crash"},
                                      {"deaf", "crash"},
                                      {"flood", "flood"},
                                      {"endless_line", "flood"},
                                      {"illegal", "illegal_move"},
                                      {"no_move", "illegal_move"}}) {
    const auto agent = engine(fault, {{"timeout_ms", "60000"}});
    EXPECT_EQ(error_of<Forfeit>([&] { return first_move(*agent); }), reason) << fault;
    set_fault("");
    EXPECT_EQ(first_move(*agent), "3") << fault;
  }
}

TEST_F(UgiAgent, AHungEngineLosesOnTimeAndIsKilled) {
  const auto agent = engine("hang", {{"time_ms", "1"}, {"timeout_ms", "50"}});
  EXPECT_EQ(error_of<Forfeit>([&] { return first_move(*agent); }), "timeout");
  EXPECT_TRUE(eventually([&] { return living_processes() == 0; }));
}

TEST_F(UgiAgent, AnEngineThatCannotStartIsBadInput) {
  const auto refusal = [&](const char* fault, const Settings& settings) {
    return error_of([&] { return engine(fault, settings); });
  };
  EXPECT_THAT(refusal("dead", {}), HasSubstr("did not answer 'ugi' and 'isready': crash"));
  EXPECT_THAT(refusal("mute", {{"start_timeout_ms", "30"}}), HasSubstr("timeout"));
  EXPECT_THAT(refusal("", {{"options.hash", "1"}}), HasSubstr("Hash Size"));
  EXPECT_THAT(error_of([&] { return agent_of(game(), "ugi"); }), HasSubstr("needs a command"));
  EXPECT_THAT(error_of([&] { return agent_of(game(), "ugi:command=./no-such-engine"); }),
              HasSubstr("'./no-such-engine' cannot be started"));
}

TEST_F(UgiAgent, AnEngineThatCannotRestartStopsTheRun) {
  const auto agent = engine("crash");
  EXPECT_THROW(first_move(*agent), Forfeit);
  set_fault("dead");
  EXPECT_THAT(error_of<std::runtime_error>([&] { return first_move(*agent); }),
              HasSubstr("cannot be restarted"));
}

TEST_F(UgiAgent, NoProcessOutlivesAKilledParent) {
  ForkedProcess parent([&] {
    return first_move(*engine("hang", {{"timeout_ms", "60000"}})).empty();
  });
  ASSERT_TRUE(eventually([&] { return living_processes() == 2; }));
  parent.kill();
  EXPECT_TRUE(eventually([&] { return living_processes() == 0; }));
}

}  // namespace
}  // namespace pitlab::test
