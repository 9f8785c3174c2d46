#include <pitlab/experiments/store/writer.hpp>

#include "experiments/runs.hpp"

namespace pitlab::test {
namespace {

using testing::HasSubstr;

// A flipped bit, a zeroed sector or a lost tail, near the place given.
std::string corrupted(std::string bytes, std::size_t near, Rng& rng) {
  const std::size_t at = std::min(near + rng.below(512), bytes.size() - 1);
  const int kind = rng.below(4);
  if (kind == 0) return bytes.substr(0, at);
  if (kind == 1)
    std::fill_n(&bytes[at / 512 * 512], std::min<std::size_t>(512, bytes.size() - at / 512 * 512),
                '\0');
  if (kind > 1) bytes[at] = static_cast<char>(bytes[at] ^ 1 << rng.below(8));
  return bytes;
}

// Returns whether the damage was noticed.
bool expect_same_tables_or_damage(const TestRun& run, const std::string& games,
                                  const std::string& effort) {
  std::string text;
  const std::string error = error_of<std::exception>([&] { text = run.report(); });
  if (error.empty() && text.find("damaged") == std::string::npos) {
    EXPECT_EQ(run.table("games"), games);
    EXPECT_EQ(run.table("effort"), effort);
    return false;
  }
  EXPECT_THAT(error + text, testing::AllOf(HasSubstr("run.sqlite"), HasSubstr("damaged")));
  return true;
}

class StoreDamage : public testing::TestWithParam<const char*> {};

TEST_P(StoreDamage, InAnySectorNeverReachesATableSilently) {
  const TestRun run(GetParam());
  run.play();
  const std::string games = run.games();
  const std::string effort = run.table("effort");
  const std::string whole = read_file(run.folder / "run.sqlite");
  Rng rng(1);
  int noticed = 0;
  int repaired = 0;
  for (std::size_t sector = 0; sector < whole.size(); sector += 512) {
    SCOPED_TRACE(sector);
    internal::replace_file(run.folder / "run.sqlite", corrupted(whole, sector, rng));
    if (!expect_same_tables_or_damage(run, games, effort) || ++noticed % 4 != 0) continue;
    if (const std::string error = error_of<std::exception>([&] { run.play(); }); !error.empty()) {
      EXPECT_THAT(error, HasSubstr("damaged"));
      continue;
    }
    ++repaired;
    EXPECT_EQ(run.games(), games);
  }
  EXPECT_GT(noticed, 40);
  EXPECT_GT(repaired, 3);
}

INSTANTIATE_TEST_SUITE_P(Kinds, StoreDamage, testing::Values(kSmallTournament, kSmallTune),
                         kind_of_test);

// As a kill leaves it: the second half of its games are in the journal alone.
std::string move_games_to_journal(const TestRun& run) {
  std::vector<internal::Batch> batches;
  internal::Store store(run.folder.path());
  for (int begin = 150; begin < 300; begin += 10) {
    internal::GamePacker games(begin);
    store.scan_games(begin, begin + 10, [&](std::span<const internal::GameRecord> records) {
      for (const internal::GameRecord& record : records) games.add(record);
      return true;
    });
    batches.push_back(games.batch());
  }
  {
    internal::StoreWriter writer(run.folder.path());
    writer.begin({});
    writer.discard_games_from(150);
  }
  internal::Store half(run.folder.path());
  for (const internal::Batch& batch : batches)
    half.journal().append(internal::Series::kGames, batch);
  return read_file(run.folder / "run.sqlite-recent");
}

TEST(StoreJournal, TornOrDamagedLosesOnlyWhatFollows) {
  const TestRun run(kSmallTournament);
  run.play();
  const std::string games = run.games();
  const std::string journal = move_games_to_journal(run);
  const std::string archive = read_file(run.folder / "run.sqlite");
  EXPECT_EQ(run.games(), games);
  Rng rng(2);
  for (std::size_t sector = 0; sector + 1024 < journal.size(); sector += 1024) {
    internal::replace_file(run.folder / "run.sqlite", archive);
    internal::replace_file(run.folder / "run.sqlite-recent", corrupted(journal, sector, rng));
    std::filesystem::remove(run.folder / "games.csv");
    EXPECT_THAT(run.report(), HasSubstr("not finished"));
    EXPECT_THAT(games, testing::StartsWith(run.table("games")));
    run.play();
    EXPECT_EQ(run.games(), games);
  }
}

TEST(StoreJournal, OfAnEarlierArchiveIsIgnored) {
  const TestRun run(kSmallTournament);
  run.play();
  const std::string journal = move_games_to_journal(run);
  run.play();
  internal::replace_file(run.folder / "run.sqlite-recent", journal);
  EXPECT_EQ(internal::Store(run.folder.path()).game_count(), 300);
}

auto fields_of(const internal::GameRecord& game) {
  const auto effort = [&](int seat) {
    const internal::Effort& spent = game.effort[seat];
    return std::tuple(spent.moves, spent.nanoseconds, spent.nodes, spent.depth);
  };
  return std::tuple(game.half_points, game.game, game.players, game.start, game.opening_key,
                    game.opening_plies, game.ending, game.end, game.plies, game.moves, effort(0),
                    effort(1), game.search_info_bytes, game.budget);
}

// There are too many texts for one byte to number, and they have every length up to 20.
TEST(StoreBatches, GiveBackTheGamesThatWerePacked) {
  Rng rng(3);
  std::deque<std::string> texts;
  const auto random_words = [&](int count) -> std::string_view {
    std::string& text = texts.emplace_back();
    for (int i = 0; i < count; ++i) {
      text += i > 0 ? " " : "";
      text.append(1 + rng.below(20), static_cast<char>(0xa0 + rng.below(30)));
    }
    return text;
  };
  const auto random_effort = [&] {
    return internal::Effort{rng.below(99), static_cast<std::int64_t>(rng.next() / 2),
                            rng.below(1 << 30), 7};
  };
  std::vector<internal::GameRecord> games;
  internal::GamePacker packer(41);
  for (int i = 0; i < 200; ++i) {
    const int plies = rng.below(40);
    packer.add(games.emplace_back(internal::GameRecord{0,
                                                       rng.below(3),
                                                       random_words(1),
                                                       {random_words(2), "same"},
                                                       random_words(rng.below(2)),
                                                       rng.next(),
                                                       rng.below(9),
                                                       static_cast<internal::Ending>(rng.below(3)),
                                                       random_words(1),
                                                       plies,
                                                       random_words(plies),
                                                       {random_effort(), random_effort()},
                                                       random_words(3),
                                                       random_words(rng.below(2))}));
  }
  const internal::UnpackedGames unpacked(packer.batch());
  ASSERT_EQ(unpacked.records().size(), games.size());
  for (int i = 0; i < 200; ++i) {
    EXPECT_EQ(unpacked.records()[i].id, 41 + i);
    EXPECT_EQ(fields_of(unpacked.records()[i]), fields_of(games[i]));
  }
}

TEST(StoreBatches, AreCutWhereGamesAreDiscarded) {
  const TestRun run(kSmallTournament);
  run.play();
  const std::string games = run.games();
  for (const int end : {299, 200, 77, 0}) {
    internal::StoreWriter writer(run.folder.path());
    writer.begin({});
    writer.discard_games_from(end);
    EXPECT_EQ(writer.store().game_count(), end);
    EXPECT_EQ(writer.store().scan_games(0, 300, [](auto /*records*/) { return true; }), end);
  }
  run.play();
  EXPECT_EQ(run.games(), games);
}

TEST(StoreStages, DifferOnlyByTheSignaturesThatBothHave) {
  const internal::Stage before{"", "", 1, internal::Signatures{{"kalah.mcts", "a"}}};
  EXPECT_EQ(before.signature_mismatch(
                {"", "", 2, internal::Signatures{{"kalah.mcts", "a"}, {"kalah.random", "b"}}}),
            std::nullopt);
  EXPECT_THAT(before.signature_mismatch({"", "", 1, internal::Signatures{{"kalah.mcts", "c"}}}),
              testing::Optional(HasSubstr("kalah.mcts")));
}

TEST(StoreStages, MctsSolverHasChangedSinceTheReleasesWithoutItsSignature) {
  const internal::Signatures plain{{"kalah.mcts", "a"}};
  const internal::Stage later{"", "1.2.0", 2, {{{"kalah.mcts", "a"}, {"kalah.mcts_solver", "b"}}}};
  EXPECT_THAT((internal::Stage{"", "1.1.0", 1, plain}.signature_mismatch(later)),
              testing::Optional(HasSubstr("kalah.mcts_solver")));
  EXPECT_EQ((internal::Stage{"", "1.2.0", 1, plain}.signature_mismatch(later)), std::nullopt);
}

}  // namespace
}  // namespace pitlab::test
