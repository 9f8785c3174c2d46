// A user's game that breaks its contract gets a message, rather than a hang or a wrong answer.
#include <pitlab/agents/match/match.hpp>
#include <pitlab/agents/stock.hpp>

#include <gmock/gmock.h>

#include "agents/players.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

// Counts down from 9, and has the fault that its option names from 5 on.
class Countdown {
 public:
  static constexpr int kMoveCodes = 2200;
  struct State {
    int count;
    int seat;
  };

  static Description describe() {
    return {"countdown",
            "",
            {Option::choice("fault", {"stuck", "endless", "forced", "wide", "code"}, "")}};
  }
  explicit Countdown(const Options& options) : fault_(options.text("fault")) {}

  static State start() { return {9, 0}; }
  static Mover mover(State state) {
    return state.count == 0 ? Mover::kNobody : static_cast<Mover>(state.seat);
  }
  void legal_moves(State state, MoveList& moves) const {
    const std::map<std::string, int> faulty{{"stuck", 0}, {"forced", 1}, {"wide", 2049}};
    const int count = state.count == 5 && faulty.contains(fault_) ? faulty.at(fault_) : 2;
    for (int move = 0; move < count; ++move) moves.push_back(move);
    if (state.count == 5 && fault_ == "code") moves.push_back(kMoveCodes);
  }
  static void play(State& state, Move /*move*/) {
    state = {std::max(state.count - 1, 5), 1 - state.seat};
  }
  static std::uint64_t hash(State state) { return combine(state.count, state.seat); }
  static Outcome outcome(State /*state*/) { return {0, "zero"}; }
  static std::string move_text(Move move) { return std::to_string(move); }
  static std::string position_text(State state) { return std::to_string(state.count); }
  static State parse_position(std::string_view /*text*/) { return start(); }
  static std::string draw(State /*state*/) { return "\n"; }

 private:
  std::string fault_;
};

TEST(Contract, ABreachIsNamedWithItsPosition) {
  Registry registry;
  registry.add_game<Countdown>();
  for (const auto& [fault, message] :
       std::map<std::string, std::string>{{"stuck", "no legal move"},
                                          {"endless", "has not ended"},
                                          {"forced", "has not ended"},
                                          {"wide", "limit of 2048"},
                                          {"code", "kMoveCodes"}}) {
    const auto game = registry.load_game(Spec::parse("countdown:fault=" + fault));
    for (const char* agent : {"random", "alphabeta:depth=1,table_mb=0", "mcts:iterations=2",
                              "mcts:iterations=2,mast=true"}) {
      const auto one = registry.make_agent(*game, Spec::parse(agent));
      const auto other = registry.make_agent(*game, Spec::parse(agent));
      internal::Match match(*game, game->start(), {{{one.get()}, {other.get()}}}, 1);
      EXPECT_THAT(error_of([&] { match.finish(); }),
                  testing::AllOf(testing::HasSubstr(message), testing::HasSubstr("position '5'")))
          << fault << ' ' << agent;
    }
  }
  const auto endless = registry.load_game(Spec::parse("countdown:fault=endless"));
  const internal::Solution solution = registry.make_solver(*endless, {})->solve(endless->start());
  EXPECT_EQ(solution.value, std::nullopt);
  EXPECT_THAT(solution.note, testing::HasSubstr("has not ended"));
  const auto wide = registry.load_game(Spec::parse("countdown:fault=wide"));
  EXPECT_THAT(error_of([&] { return wide->perft(wide->start(), 5); }),
              testing::HasSubstr("limit of 2048"));
}

}  // namespace
}  // namespace pitlab::test
