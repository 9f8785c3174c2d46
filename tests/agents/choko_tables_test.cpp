#include <pitlab/agents/games/choko/exact/shipped.hpp>
#include <pitlab/agents/games/choko/exact/verify.hpp>
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/agents/games/choko/tables/row_scheduler.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <gmock/gmock.h>

#include "agents/brute_force.hpp"
#include "agents/players.hpp"
#include "support/system.hpp"
#include "support/vectors.hpp"

namespace pitlab::test {
namespace {

namespace choko = internal::choko;

choko::Prober prober_for(const Choko& rules) {
  return {rules, choko::all_tables(choko::table_rules(rules), choko::kSmallTableSticks), 64 << 20};
}

TEST(ChokoTables, WholeSmallGamesEqualBruteForce) {
  Rng rng(1);
  for (const char* text : {"choko:sticks=1,quiet_limit=9", "choko:sticks=2,quiet_limit=3",
                           "choko:sticks=2,quiet_limit=4,double_capture=true"}) {
    const auto rules = rules_of<Choko>(text);
    BruteForce brute(rules);
    choko::Prober prober = prober_for(rules);
    std::set<int> values;
    for (int game = 0; game < 2000; ++game) {
      for (const Choko::State& state : random_game(rules, rng)) {
        ASSERT_EQ(sign_of(state.side) * prober.wdl(state), brute.value(state))
            << text << ' ' << rules.position_text(state);
        values.insert(brute.value(state));
      }
    }
    EXPECT_EQ(values.size(), 3U) << text;
  }
}

// Blocking takes five sticks: one in a corner, and two enemies along each edge.
// One cache serves all the rule sets, so a file that is wrongly shared between them shows too.
TEST(ChokoTables, EveryEntryFollowsFromItsSuccessors) {
  const EmptyCache cache;
  for (const char* text :
       {"choko", "choko:double_capture=true,blocked=loses", "choko:quiet_limit=1,blocked=loses",
        "choko:quiet_limit=6,blocked=loses", "choko:quiet_limit=5,double_capture=true"}) {
    const auto rules = rules_of<Choko>(text);
    std::vector<choko::TableKey> keys = choko::game_tables(4);
    std::erase_if(keys, [](const auto& key) { return key.total() > 5; });
    choko::build_tables(choko::table_rules(rules), keys, {});
    const internal::Verification found = choko::verify_cache(rules, 1, 64);
    EXPECT_EQ(found.whole_tables, std::ssize(keys)) << text;
    EXPECT_THAT(found.faults, testing::IsEmpty()) << text;
  }
}

TEST(ChokoTables, VerdictsHoldAtEveryQuietCount) {
  const auto rules = rules_of<Choko>("choko:sticks=3,quiet_limit=12,double_capture=true");
  choko::Prober prober = prober_for(rules);
  Rng rng(2);
  int spoilt = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Choko::State state = random_position(rules, rng);
    state.quiet = 0;
    const int fresh = prober.wdl(state);
    for (; std::cmp_less(state.quiet, rules.quiet_limit()); ++state.quiet) {
      ASSERT_TRUE(choko::follows_from_moves(prober, state)) << rules.position_text(state);
      spoilt += static_cast<int>(prober.wdl(state) != fresh);
    }
  }
  EXPECT_GT(spoilt, 100);
}

TEST(ChokoTables, CountsMatchTheVectors) {
  const EmptyCache cache;
  int compared = 0;
  for (const char* file : {"choko_endings", "choko_tables"}) {
    for (const auto& row : read_vectors(file)) {
      const choko::TableRules rules{row.at("double_capture"), false, 10000};
      const choko::TableKey key{row.value("hand", 0), {row.at("mover"), row.at("opponent")}};
      if (key.total() > 7) continue;
      EXPECT_EQ(choko::small_table(rules, key)->file.summary().wins, row.at("wins")) << row;
      EXPECT_EQ(choko::small_table(rules, key.swapped())->file.summary().losses, row.at("losses"))
          << row;
      EXPECT_EQ(choko::position_count(key.sticks),
                row.value("wins", 0L) + row.value("draws", 0L) + row.value("losses", 0L));
      ++compared;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST(ChokoTables, LateWinsAreThoseThatTheLimitTakes) {
  const choko::TableKey key{0, {2, 1}};  // Its captures lead to wins of one ply at most.
  const auto free = choko::small_table({.quiet_limit = 10000}, key)->file.summary();
  const auto cut = choko::small_table({.quiet_limit = 3}, key)->file.summary();
  EXPECT_GT(cut.late_wins, 0);
  EXPECT_EQ(cut.wins + cut.late_wins, free.wins);
  EXPECT_EQ(cut.longest_win, 3);
  EXPECT_EQ(cut.longest_late_win, free.longest_win);
}

TEST(ChokoTables, FilesDoNotDependOnTheThreads) {
  const auto built_on = [](int threads) {
    const EmptyCache cache;
    const internal::ThreadLimit limit(threads);
    choko::build_tables({}, choko::ending_tables(4, 6), {});
    return read_file(choko::table_path({}, {0, {4, 2}}));
  };
  EXPECT_EQ(built_on(1), built_on(3));
}

// Changes one stream of a cached table but keeps its checksums valid, as a faulty generator would.
void rewrite(const choko::TableKey& key, choko::Stream stream,
             const std::function<void(std::size_t, std::string&)>& change) {
  const choko::TableFile file = choko::open_table({}, key).value();
  choko::TableWriter writer(file.layout().block_count());
  file.for_each_content([&](std::size_t block, choko::Stream own, std::string content) {
    if (own == stream) change(block, content);
    writer.set(block, own, content);
  });
  internal::replace_file(choko::table_path({}, key), writer.finish({}, key, file.summary()));
}

TEST(ChokoVerify, CatchesOneWrongEntryOfEachKind) {
  const auto rules = rules_of<Choko>("choko");
  const choko::TableKey key{0, {3, 1}};
  for (const auto stream : {choko::Stream::kWon, choko::Stream::kLost, choko::Stream::kDistances}) {
    const EmptyCache cache;
    choko::build_tables({}, choko::ending_tables(3, 4), {});
    ASSERT_EQ(choko::verify_cache(rules, 1, 64).wrong, 0);
    const choko::TableFile file = choko::open_table({}, key).value();
    const choko::Address at = file.layout().address_of(file.summary().longest_example);
    rewrite(key, stream, [&](std::size_t block, std::string& content) {
      if (block != at.block) return;
      if (stream == choko::Stream::kDistances) {
        content.back() ^= 2;
      } else {
        content[8 * at.word + at.bit / 8] ^= static_cast<char>(1 << at.bit % 8);
      }
    });
    const internal::Verification found = choko::verify_cache(rules, 1, 64);
    EXPECT_GT(found.wrong, 0);
    EXPECT_THAT(found.faults, testing::Each(testing::HasSubstr("does not follow")));
  }
}

TEST(ChokoTableFile, DistancesMayTakeTwoBytes) {
  const choko::TableKey key{0, {1, 1}};
  const choko::RowScheduler scheduler(key.sticks);
  const choko::Bitmap blank = scheduler.empty_bitmap();
  std::vector<choko::Bitmap> digits;
  for (int digit = 0; digit < 9; ++digit) {
    digits.push_back(scheduler.empty_bitmap());
    (*digits.back().row(scheduler.layout().slices()[2], 0))[0] =
        (9 >> digit & 1) | (300 >> digit & 1) << 2;
  }
  choko::TableWriter writer(scheduler.layout().block_count());
  scheduler.for_each_block([&](std::size_t block) { writer.encode(block, blank, blank, digits); });
  const std::string bytes = writer.finish({}, key, {});
  const choko::Block block({choko::ByteSource::in_memory("", bytes), {}, key},
                           scheduler.layout().slices()[2].first_block, choko::Stream::kDistances);
  EXPECT_EQ(block.distance({0, 0, 0}), 10);
  EXPECT_EQ(block.distance({0, 0, 1}), 1);
  EXPECT_EQ(block.distance({0, 0, 2}), 301);
}

TEST(ChokoTableFile, NoChangedByteChangesAnEntry) {
  const EmptyCache cache;
  const choko::TableKey key{0, {2, 1}};
  const auto sound = choko::small_table({}, key);
  const std::string bytes = read_file(choko::table_path({}, key));
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::string changed = bytes;
    changed[at] ^= 4;
    try {
      const choko::TableFile file(choko::ByteSource::in_memory("", changed), {}, key);
      for (std::size_t index = 0; index < sound->blocks.size(); ++index) {
        const auto stream = static_cast<choko::Stream>(index % choko::kStreams);
        const std::size_t block = index / choko::kStreams;
        ASSERT_EQ(file.content(block, stream), sound->file.content(block, stream)) << at;
      }
    } catch (const choko::DamagedTable&) {
      continue;
    }
  }
  EXPECT_THROW(choko::TableFile(choko::ByteSource::in_memory("", bytes), {.quiet_limit = 99}, key),
               choko::DamagedTable);
}

TEST(ChokoBook, FollowsFromItself) {
  const EmptyCache cache;
  Rng rng(3);
  for (const char* text : {"choko", "choko:double_capture=true"}) {
    const auto rules = rules_of<Choko>(text);
    choko::Prober prober = prober_for(rules);
    std::set<int> signs;
    for (int game = 0; game < 100; ++game) {
      for (const Choko::State& state : random_game(rules, rng)) {
        if (state.their_hand < choko::kBookHand) break;
        ASSERT_TRUE(prober.covers(state)) << rules.position_text(state);
        if (!prober.covers_moves(state)) continue;
        ASSERT_TRUE(choko::follows_from_moves(prober, state)) << rules.position_text(state);
        signs.insert(prober.wdl(state));
      }
    }
    EXPECT_EQ(signs.size(), 3U);
  }
}

int earliest_losing_ply(const Choko& rules) {
  choko::Prober prober = prober_for(rules);
  std::map<std::uint64_t, Choko::State> states{{0, rules.start()}};
  for (int ply = 1;; ++ply) {
    for (const auto& [hash, state] : std::exchange(states, {})) {
      for (const Move move : legal_moves_of(rules, state)) {
        if (prober.wdl_of_move(state, move) != prober.wdl(state)) return ply;
        const Choko::State next = state_after(rules, state, move);
        states.emplace(Choko::symmetric_hash(next), next);
      }
    }
  }
}

TEST(ChokoBook, TheEarliestLosingMovesAreThoseOfTheFindings) {
  EXPECT_EQ(earliest_losing_ply(rules_of<Choko>("choko")), 6);
  EXPECT_EQ(earliest_losing_ply(rules_of<Choko>("choko:double_capture=true")), 3);
}

TEST(ChokoTables, TheSuiteAgreesWithTheBookAndTheSmallTables) {
  for (const char* text : {"choko", "choko:double_capture=true"}) {
    const auto game = game_of(text);
    choko::Prober prober = prober_for(internal::concrete<Choko>(*game));
    std::set<std::uint64_t> distinct;
    int compared = 0;
    for (const auto& position : stock().knowledge("choko").tablebase->suite(*game)) {
      const auto state = position.state.as<Choko::State>();
      distinct.insert(Choko::symmetric_hash(state));
      ASSERT_EQ(std::ssize(position.results), game->legal_moves(position.state).size());
      const bool covered = prober.covers_moves(state);
      std::set<int> results;
      for (const auto& [move, result] : position.results) {
        results.insert(result);
        ASSERT_TRUE(!covered || result == prober.wdl_of_move(state, move));
      }
      ASSERT_GT(results.size(), 1U);
      compared += static_cast<int>(covered);
    }
    EXPECT_EQ(distinct.size(), 5000U);
    EXPECT_GT(compared, 1000);
  }
}

TEST(ChokoTables, PressingKeepsTheDrawAndWinsMoreOften) {
  const auto game = game_of("choko:sticks=3,double_capture=true,quiet_limit=30");
  const auto score = [&](const char* text) {
    const auto perfect = agent_of(*game, text);
    const auto weaker = agent_of(*game, "alphabeta:depth=2,table_mb=1");
    int wins = 0;
    for (int seed = 0; seed < 100; ++seed) {
      perfect->new_game(seed);
      weaker->new_game(seed);
      const int winner =
          game->outcome(play_game(*game, game->start(), *perfect, *weaker).last).winner;
      EXPECT_NE(winner, 2);
      wins += static_cast<int>(winner == 1);
    }
    return wins;
  };
  EXPECT_GT(score("perfect:press=3"), score("perfect"));
}

TEST(ChokoTables, AgentsWinTableWinsWithNoPlyToSpare) {
  Rng rng(1);
  for (const char* text : {"choko:sticks=3", "choko:sticks=3,double_capture=true"}) {
    const auto game = game_of(text);
    const auto& rules = internal::concrete<Choko>(*game);
    choko::Prober tables = prober_for(rules);
    const std::array agents{agent_of(*game, "alphabeta:depth=1,endgame_tables=4"),
                            agent_of(*game, "alphabeta:nodes=500,lmr=true,endgame_tables=4"),
                            agent_of(*game, "mcts:iterations=1,endgame_tables=4"),
                            agent_of(*game, "mcts:reuse=true,solver=true,endgame_tables=4"),
                            agent_of(*game, "perfect")};
    for (int found = 0; found < 50;) {
      const int mine = 2 + rng.below(2);
      auto state = scattered_sticks(rules, mine, 1 + rng.below(4 - mine), 5, rng);
      const auto result = tables.probe(state);
      if (result.wdl != 1 || result.distance < 5) continue;
      state.quiet = static_cast<std::uint16_t>(rules.quiet_limit() - result.distance);
      std::array seats{agents[found++ % 5].get(), agents[0].get()};
      if (state.side == Mover::kSecond) std::swap(seats[0], seats[1]);
      const auto played = play_game(*game, AnyState::of(state), *seats[0], *seats[1]);
      EXPECT_EQ(game->outcome(played.last).winner, seat_of(state.side) + 1)
          << text << " " << rules.position_text(state);
    }
  }
}

}  // namespace
}  // namespace pitlab::test
