#include "experiments/runs.hpp"

namespace pitlab::test {
namespace {

TEST(Tally, GivesTheSameTablesInGroupsOfRuleSets) {
  const TestRun run(
      R"({"experiment": "tournament", "game": ["kalah:seeds=1", "kalah:seeds=2", "kalah:seeds=3"],
      "agents": ["dice", "dice:bias=0.5", "dice:bias=1"], "games_per_pairing": 10})");
  run.play();
  static_cast<void>(run.report());
  internal::OpenRun open(run.registry(), run.folder.path());
  internal::Tally tally(open.run, *open.plan, 6);
  tally.add_games(open.plan->games());
  EXPECT_EQ(tally.pairings().size(), 6U);
  const TemporaryFolder grouped;
  internal::Report report(grouped.path());
  report_results(tally, {}, report);
  const std::vector<std::string> names = report.commit(internal::Author::kReport);
  EXPECT_EQ(names.size(), 7U);
  for (const std::string& name : names)
    EXPECT_EQ(read_file(grouped / name), read_file(run.folder / name)) << name;
}

}  // namespace
}  // namespace pitlab::test
