// Implements pitlab.export_arrays, which turns a run's games into NumPy arrays for training.
#include <pitlab/experiments/workflow/open_run.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arrays.hpp"
#include "long_call.hpp"

#include <cmath>

namespace pitlab::python {
namespace {

// The exported arrays. Each has a row for each move that an agent chose. The observation, value,
// result and margin are from the side of the player who chose it.
struct TrainingColumns {
  std::vector<std::int64_t> id;
  std::vector<std::int32_t> ply;
  std::vector<std::int8_t> to_move;
  std::vector<float> observation;
  std::vector<std::uint8_t> legal_mask;
  std::vector<std::int64_t> action;
  std::vector<float> value;
  std::vector<float> result;
  std::vector<float> margin;

  void add(const internal::GameRecord& record, const internal::Replay& replay) {
    const AnyGame& game = *replay.game;
    const std::vector<AnyState> states = replay.positions();
    std::vector<double> values(record.plies, NAN);
    for (const internal::SearchInfo& info : record.search_infos())
      values.at(info.ply) = info.value.value_or(NAN);
    std::vector<float> margins;  // Player 1's lead in each round, and then in the last position.
    margins.reserve(replay.trace.rounds.size() + 1);
    for (const auto& round : replay.trace.rounds)
      margins.push_back(static_cast<float>(round.margin()));
    const auto last_margin = game.margin(states.back());
    const bool has_margin = last_margin && record.was_played_out();
    margins.push_back(has_margin ? static_cast<float>(*last_margin) : NAN);
    int round = 0;
    for (int index = 0; index < record.plies; ++index) {
      const internal::TracedPly& traced = replay.trace.plies[index];
      const int round_of_ply = round;
      if (traced.ends_round) ++round;
      if (index < record.opening_plies || !is_player(traced.mover) || traced.choices < 2) continue;
      id.push_back(record.id);
      ply.push_back(index + 1);
      to_move.push_back(static_cast<std::int8_t>(seat_of(traced.mover) + 1));
      append_observation(game, states[index], seat_of(traced.mover), observation);
      append_mask(game, states[index], legal_mask);
      action.push_back(action_index(game, replay.moves[index]));
      value.push_back(static_cast<float>(values[index]));
      result.push_back(static_cast<float>(sign_of(traced.mover) * (record.half_points - 1)));
      margin.push_back(static_cast<float>(sign_of(traced.mover)) * margins[round_of_ply]);
    }
  }
};

std::size_t chosen_rule_set(const internal::Config& config, const std::optional<GameHandle>& game) {
  if (!game && std::ranges::count(config.games, config.games[0]) == std::ssize(config.games))
    return 0;
  const auto found = std::ranges::find(config.games, game ? game->rules->text() : "");
  if (found == config.games.end())
    throw InputError(fmt::format("give `game` as one of the run's rule sets: {}",
                                 fmt::join(config.games, "; ")));
  return found - config.games.begin();
}

nb::dict export_arrays(const std::filesystem::path& folder, const std::optional<GameHandle>& game,
                       std::optional<std::int64_t> max_games, bool trust_code) {
  if (max_games) checked_count("max_games", *max_games, 1e15);
  TrainingColumns columns;
  std::shared_ptr<const AnyGame> rules;
  LongCall().run([&] {
    internal::OpenRun open(registry_for_run(folder, trust_code), folder);
    const std::size_t rule_set = chosen_rule_set(open.run.config(), game);
    static_cast<void>(open.run.game(rule_set));  // Throws if this program lacks the game.
    rules = open.run.games()[rule_set];
    const std::int64_t end = std::min(max_games.value_or(INT64_MAX), open.plan->games());
    // Games are read in pairs, so the scan ends at an even id.
    open.run.scan_replays(end + end % 2, [&](auto records, auto replays) {
      for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].game == rules->text() && records[i].id < end)
          columns.add(records[i], replays[i]);
      }
    });
  });
  nb::dict arrays;
  arrays["id"] = to_array(std::move(columns.id));
  arrays["ply"] = to_array(std::move(columns.ply));
  arrays["to_move"] = to_array(std::move(columns.to_move));
  arrays["observation"] = to_array(std::move(columns.observation), rules->observation_size());
  arrays["legal_mask"] =
      to_array(std::move(columns.legal_mask), rules->all_moves().size()).attr("view")("bool");
  arrays["action"] = to_array(std::move(columns.action));
  arrays["value"] = to_array(std::move(columns.value));
  arrays["result"] = to_array(std::move(columns.result));
  arrays["margin"] = to_array(std::move(columns.margin));
  return arrays;
}

}  // namespace

void bind_export(nb::module_& scope) {
  scope.def("export_arrays", export_arrays, nb::arg("folder"), nb::arg("game").none(),
            nb::arg("max_games").none(), nb::arg("trust_code"));
}

}  // namespace pitlab::python
