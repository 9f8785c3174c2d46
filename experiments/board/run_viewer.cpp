// Reads a stored run for the web page, and never writes to it. The run is reopened for each
// request, since it may still be in progress.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/board/responses.hpp>
#include <pitlab/experiments/report/positions/endings.hpp>
#include <pitlab/experiments/store/writer.hpp>
#include <pitlab/experiments/workflow/report.hpp>

namespace pitlab::internal::board {
namespace {

constexpr std::size_t kGamesPerPage = 25;
constexpr std::size_t kMaxFindings = 3;
constexpr std::size_t kMaxRows = 200;
constexpr double kMaxGameId = 1e15;
constexpr int kAnyResult = -1;

std::size_t requested_rule_set(const Request& request, const Config& config) {
  return request.integer("rule_set", 0, 0, static_cast<double>(config.games.size() - 1));
}

Json chart_json(const Chart& chart) {
  Json series = Json::array();
  for (const auto& [name, points] : chart.series) {
    Json values = Json::array();
    for (const auto& [x, y] : points)
      values.push_back({{"x", x}, {"y", y.value}, {"low", y.low}, {"high", y.high}});
    series.push_back({{"name", name}, {"points", values}});
  }
  return {{"x_label", chart.x_label},
          {"y_label", chart.y_label},
          {"series", series},
          {"levels", chart.levels}};
}

// The sections that answer the experiment's question, and then that of one rule set.
Json sections_json(const Sections& sections, const std::string& rule_set) {
  Json shown = Json::array();
  for (const Section& section : sections) {
    if (section.order > Section::Order::kOverview && section.title != rule_set) continue;
    Json findings = Json::array();
    for (const Finding& finding : section.findings) {
      if (!finding.detail && findings.size() < kMaxFindings) findings.push_back(finding.text);
    }
    shown.push_back(
        {{"title", section.title},
         {"findings", findings},
         {"table", section.tables.empty() ? Json() : table_text_json(section.tables[0], kMaxRows)},
         {"chart", section.chart ? chart_json(*section.chart) : Json()}});
  }
  return shown;
}

Json game_summary_json(const GameRecord& record) {
  return {{"id", record.id},
          {"game", record.game},
          {"players", record.players},
          {"score", record.half_points / 2.0},
          {"ending", ending_sentence(record.end)},
          {"plies", record.plies}};
}

// Selects the games to list. An empty `agent` or `end` matches any.
struct GameFilter {
  std::string game;
  std::string budget;
  std::string agent;
  std::string end;
  std::int64_t half_points;  // The score of `agent` or else of player 1, or kAnyResult.

  [[nodiscard]] bool matches(const GameRecord& record) const {
    const auto matches_seat = [&](int seat) {
      return (agent.empty() ? seat == 0 : record.players[seat] == agent) &&
             (half_points == kAnyResult ||
              record.half_points == (seat == 0 ? half_points : 2 - half_points));
    };
    return record.game == game && record.budget == budget && (end.empty() || record.end == end) &&
           (matches_seat(0) || matches_seat(1));
  }
};

}  // namespace

Json run_overview_json(const Registry& registry, const std::filesystem::path& folder,
                       const Request& request) {
  const bool running = StoreWriter::is_writing(folder);
  OpenRun open(registry, folder);
  const Config& config = open.run.config();
  const std::size_t rule_set = requested_rule_set(request, config);
  const Preview preview = preview_report(registry, open, folder);
  Json ends = Json::array();
  for (const std::string& end : preview.ends)
    ends.push_back(Json::array({end, ending_sentence(end)}));
  Json titles = Json::array();
  while (titles.size() < config.games.size()) titles.push_back(config.title(titles.size()));
  return {{"name", canonical(folder).filename().string()},
          {"experiment", config.experiment},
          {"games", preview.games},
          {"planned", open.plan->games()},
          {"likely", preview.likely_games},
          {"complete", preview.complete},
          {"may_stop_early", open.plan->may_stop_early()},
          {"going", running},
          {"damage", open.run.loss() ? open.run.loss()->what() : ""},
          {"rule_sets", titles},
          {"agents", preview.agents},
          {"ends", ends},
          {"warnings", preview.warnings},
          {"sections", sections_json(preview.sections, config.title(rule_set))}};
}

Json run_games_json(const Registry& registry, const std::filesystem::path& folder,
                    const Request& request) {
  StoredRun run(registry, folder);
  const std::size_t rule_set = requested_rule_set(request, run.config());
  const GameFilter filter{run.config().games[rule_set], run.config().budgets[rule_set],
                          request.text("agent"), request.text("end"),
                          request.integer("result", kAnyResult, 0, 2)};
  const std::int64_t from = request.integer("from", 0, 0, kMaxGameId);
  Json found = Json::array();
  Json next;
  const auto collect = [&](std::span<const GameRecord> records) {
    throw_if_stopped();
    for (const GameRecord& record : records) {
      if (record.id < from || !filter.matches(record)) continue;
      if (found.size() == kGamesPerPage) {
        next = record.id;
        return false;
      }
      found.push_back(game_summary_json(record));
    }
    return true;
  };
  // Games are stored in pairs, so the scan starts at an even id.
  run.store().scan_games(from / 2 * 2, static_cast<std::int64_t>(kMaxGameId), collect);
  return {{"games", found}, {"next", next}};
}

Json run_game_json(const Registry& registry, const std::filesystem::path& folder,
                   const Request& request) {
  Json json;
  const auto describe = [&](const GameRecord& record, const Replay& replay) {
    json = game_summary_json(record);
    json.update({{"position", replay.game->position_text(replay.start)},
                 {"moves", record.moves},
                 {"opening_plies", record.opening_plies},
                 {"thoughts", Json::array()}});
    for (const SearchInfo& info : record.search_infos()) {
      json["thoughts"].push_back({{"ply", info.ply + 1},
                                  {"value", or_null(info.value)},
                                  {"depth", info.depth},
                                  {"nodes", info.nodes}});
    }
  };
  StoredRun(registry, folder).replay_one(request.integer("id", 0, 0, kMaxGameId), describe);
  return json;
}

}  // namespace pitlab::internal::board
