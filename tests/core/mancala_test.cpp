// The game `mancala` against the tuned kernels.
#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/games.hpp"

namespace pitlab::test {
namespace {

void expect_same_games(const AnyGame& member, const AnyGame& tuned, int perft_depth) {
  SCOPED_TRACE(member.text());
  Rng rng(1);
  for (int game = 0; game < 500; ++game) {
    AnyState ours = member.start();
    AnyState theirs = tuned.start();
    while (tuned.mover(theirs) != Mover::kNobody) {
      ASSERT_EQ(legal_texts(member, ours), legal_texts(tuned, theirs));
      const std::string& move = tuned.move_text(tuned.random_move(theirs, rng));
      member.play_moves(ours, move);
      tuned.play_moves(theirs, move);
      ASSERT_EQ(member.position_text(ours), tuned.position_text(theirs));
    }
    ASSERT_EQ(member.outcome(ours).winner, tuned.outcome(theirs).winner);
  }
  EXPECT_EQ(member.perft(member.start(), perft_depth), tuned.perft(tuned.start(), perft_depth));
}

TEST(MancalaVariants, PlaysKalahAsItsOwnKernelDoes) {
  for (const auto& [member, tuned] :
       {std::pair("", ""),
        {"holes=2,counters=6", "holes=2,seeds=6"},
        {"holes=5,counters=3,takes=both", "holes=5,seeds=3,empty_capture=true"}}) {
    expect_same_games(adapted<Mancala>(Spec::parse(std::string("mancala:like=kalah,") + member)),
                      adapted<Kalah>(Spec::parse(std::string("kalah:") + tuned)), 8);
  }
}

TEST(MancalaVariants, PlaysARoundOfJimafesoshAsItsOwnKernelDoes) {
  for (const std::string limit : {"quiet_limit=100", "quiet_limit=4"}) {
    expect_same_games(
        adapted<Mancala>(Spec::parse("mancala:like=jimafesosh," + limit)),
        adapted<Jimafesosh>(Spec::parse("jimafesosh:max_rounds=1,gambit=never," + limit)), 8);
  }
}

TEST(MancalaVariants, CountsOwaresMovesAsOpenSpielDoes) {
  with_game("oware", [](const AnyGame& game) {
    int depth = 0;
    for (const std::uint64_t nodes : {6, 36, 190, 1014, 5219, 27332, 139157, 711414})
      EXPECT_EQ(game.perft(game.start(), ++depth), nodes);
  });
}

TEST(MancalaVariants, AVariantOnlySetsDefaults) {
  const auto changed = [](const char* text) {
    return Spec{"", Options(Mancala::describe(), Spec::parse(text).settings).changed()}.text();
  };
  EXPECT_EQ(changed(":holes=5,like=bosh"), ":like=bosh");
  EXPECT_EQ(changed(":like=bosh,holes=6"), ":holes=6,like=bosh");
  EXPECT_EQ(rules_of<Mancala>(":holes=6,like=bosh").max_margin(), 48);
  EXPECT_EQ(rules_of<Mancala>(":like=bosh").max_margin(), 40);
}

TEST(MancalaVariants, RefusesWithTheReason) {
  using testing::HasSubstr;
  EXPECT_THAT(error_of([] { return rules_of<Mancala>(":relay=next"); }), HasSubstr("stores=none"));
  EXPECT_THAT(error_of([] { return rules_of<Mancala>(":like=sungka,feeding=true"); }),
              HasSubstr("ending=no_move"));
  const auto oware = rules_of<Mancala>(":like=oware");
  for (const auto& [position, reason] : {std::pair("1,0,0,0,0,0/0,0,0,0,0,0 24,23 1", "no_move"),
                                         {"1,0,0,0,0,0/0,0,0,0,0,1 25,21 1", "majority"},
                                         {"1,0,0,0,0,0/0,0,0,0,0,1 20,21 1", "sum to 43"}}) {
    EXPECT_THAT(error_of([&, text = position] { return oware.parse_position(text); }),
                HasSubstr(reason));
  }
}

}  // namespace
}  // namespace pitlab::test
