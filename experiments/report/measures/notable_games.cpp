#include <pitlab/experiments/report/measures/notable_games.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {

constexpr double kMinUpsetElo = 100;
constexpr int kMinComebackDeficit = 2;

namespace {

std::string win_text(const GameRecord& record, int winner) {
  if (record.players[0] == record.players[1])
    return fmt::format("in self-play of {}, player {} won", record.players[0], winner + 1);
  return fmt::format("{} beat {}", record.players[winner], record.players[1 - winner]);
}

}  // namespace

void TopGames::offer(double magnitude, const GameRecord& record, std::string text) {
  const std::uint64_t fingerprint = record.fingerprint();
  if (!qualifies(magnitude) ||
      std::ranges::count(games_, fingerprint, &NotableGame::fingerprint) > 0)
    return;
  games_.insert(
      std::ranges::upper_bound(games_, magnitude, std::greater(), &NotableGame::magnitude),
      {magnitude, record.id, fingerprint, std::string(record.game), std::move(text)});
  if (games_.size() > kMaxGames) games_.pop_back();
}

void NotableGames::add(const GameRecord& record, const Replay& replay, double elo_lead) {
  if (record.half_points == 1 || record.ending == Ending::kByForfeit) return;
  const int winner = record.half_points == 2 ? 0 : 1;
  const double gap = winner == 0 ? -elo_lead : elo_lead;
  if (gap >= kMinUpsetElo && upsets_.qualifies(gap)) {
    upsets_.offer(gap, record,
                  fmt::format("{} beat {}, who is rated {:.0f} higher", record.players[winner],
                              record.players[1 - winner], gap));
  }
  if (replay.trace.rounds.size() > 1) return add_hole_comeback(record, replay.trace, winner);
  add_material_comeback(record, replay, winner);
}

void NotableGames::add_hole_comeback(const GameRecord& record, const Trace& trace, int winner) {
  const int holes = trace.rounds[0].holes;
  int fewest = holes;
  for (const RoundRecord& round : trace.rounds)
    fewest = std::min(fewest, round.holes_of(winner + 1));
  const int deficit = holes / 2 - fewest;
  if (deficit < kMinComebackDeficit || !hole_comebacks_.qualifies(deficit)) return;
  hole_comebacks_.offer(deficit, record,
                        fmt::format("{} after being down to {} of {} holes",
                                    win_text(record, winner), fewest, holes));
}

void NotableGames::add_material_comeback(const GameRecord& record, const Replay& replay,
                                         int winner) {
  const int deficit = replay.totals.greatest_leads[1 - winner];
  if (!material_comebacks_.qualifies(deficit) || deficit < kMinComebackDeficit) return;
  const auto is_worst = [&](const TracedPly& ply) {
    return ply.material[1 - winner] - ply.material[winner] == deficit;
  };
  const auto worst_ply =
      std::ranges::find_if(replay.trace.plies, is_worst) - replay.trace.plies.begin() + 1;
  material_comebacks_.offer(deficit, record,
                            fmt::format("{} after being {} behind at ply {}",
                                        win_text(record, winner), deficit, worst_ply));
}

void NotableGames::report(const std::vector<NotableGame>& blunders, bool names_rule_sets,
                          Report& report) const {
  for (const auto& [kind, games] : {std::pair("blunder", &blunders),
                                    {"upset", &upsets_.games()},
                                    {"comeback", &material_comebacks_.games()},
                                    {"comeback", &hole_comebacks_.games()}}) {
    for (const NotableGame& game : *games) {
      report.add(
          "notable_games",
          {{"id", game.id}, {"game", game.game}, {"kind", kind}, {"description", game.text}});
      const bool detail = &game != &games->front();
      report.section("Games worth a look (pitlab replay DIR ID)", Section::Order::kAside)
          .findings.push_back({fmt::format("Game {}{}: {}.", game.id,
                                           names_rule_sets ? ", of " + game.game : "", game.text),
                               detail});
    }
  }
}

}  // namespace pitlab::internal
