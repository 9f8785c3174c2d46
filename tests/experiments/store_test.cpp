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
    if (!expect_same_tables_or_damage(run, games, effort) || ++noticed % 8 != 0) continue;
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
    store.scan(internal::Series::kGames, begin, begin + 10, [&](const internal::Batch& batch) {
      batches.push_back(batch);
      return true;
    });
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

TEST(StoreStages, DifferOnlyByTheSignaturesThatBothHave) {
  const internal::Stage before{"", "", 1, internal::Signatures{{"kalah.mcts", "a"}}};
  EXPECT_EQ(before.signature_mismatch(
                {"", "", 2, internal::Signatures{{"kalah.mcts", "a"}, {"kalah.random", "b"}}}),
            std::nullopt);
  EXPECT_THAT(before.signature_mismatch({"", "", 1, internal::Signatures{{"kalah.mcts", "c"}}}),
              testing::Optional(HasSubstr("kalah.mcts")));
}

}  // namespace
}  // namespace pitlab::test
