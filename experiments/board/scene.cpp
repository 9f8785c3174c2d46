// Describes games and positions in JSON, for the web page to draw.
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/board/responses.hpp>
#include <pitlab/experiments/report/positions/endings.hpp>

namespace pitlab::internal::board {
namespace {

Json option_json(const Option& option) {
  return {
      {"name", option.name},
      {"help", option.help},
      {"choices", option.kind == Option::Kind::kBoolean ? std::vector<std::string>{"false", "true"}
                                                        : option.choices},
      {"range", option.range()},
      {"sets_defaults", !option.defaults_by_choice.empty()}};
}

// Returns 1 or 2 for a player, and 0 for chance or at the end of the game.
int player_number(Mover mover) { return is_player(mover) ? seat_of(mover) + 1 : 0; }

Json diagram_json(const AnyGame& game, const AnyState& state) {
  const auto diagram = game.diagram(state);
  if (!diagram) return {};
  Json places = Json::array();
  for (const Diagram::Place& place : diagram->places) {
    places.push_back({{"name", place.name},
                      {"x", place.x},
                      {"y", place.y},
                      {"count", place.count},
                      {"owner", place.owner},
                      {"is_store", place.is_store},
                      {"width", place.width},
                      {"height", place.height}});
  }
  return {{"places", places},
          {"style", diagram->style_name()},
          {"pieces_have_owners", diagram->pieces_have_owners},
          {"caption", diagram->caption}};
}

// A lap is the sowing of one hole's counters. Its counts are the holes' and then the stores'.
Json last_move_json(const Line& line) {
  if (line.ply == 0) return {};
  const AnyState& before = line.states[line.ply - 1];
  const Move move = line.moves[line.ply - 1];
  Json laps = Json::array();
  for (const auto& [caption, board] : line.game->laps(before, move)) {
    std::vector<int> counts = board.holes;
    if (!counts.empty()) counts.insert(counts.end(), board.captured.begin(), board.captured.end());
    laps.push_back({{"caption", caption}, {"counts", counts}, {"place", board.marked_hole}});
  }
  return {{"places", line.game->places_of(move)},
          {"before", diagram_json(*line.game, before)},
          {"laps", laps}};
}

std::string round_result(const RoundRecord& round) {
  const auto [fewer, more] = std::minmax(round.captured1, round.captured2);
  const std::string result =
      round.lead() == 0 ? fmt::format("Round {} ends level, {}–{}.", round.number, more, fewer)
                        : fmt::format("Round {} ends {}–{} for player {}.", round.number, more,
                                      fewer, round.lead() > 0 ? 1 : 2);
  return round.end == "played_out" ? result : result + ' ' + ending_sentence(round.end);
}

Json plies_json(const Line& line) {
  Trace trace;
  line.game->trace(line.states[0], line.moves, trace);
  Json plies = Json::array();
  auto round = trace.rounds.begin();
  for (const TracedPly& ply : trace.plies) {
    plies.push_back({{"move", line.game->move_text(line.moves[plies.size()])},
                     {"player", player_number(ply.mover)},
                     {"forced", ply.choices == 1},
                     {"round_end", ply.ends_round ? round_result(*round) : ""}});
    if (ply.ends_round) ++round;
  }
  return plies;
}

Json legal_moves_json(const AnyGame& game, const AnyState& state) {
  Json moves = Json::array();
  for (const std::string& text : game.legal_texts(state))
    moves.push_back({{"move", text}, {"places", game.places_of(game.parse_move(state, text))}});
  return moves;
}

}  // namespace

Json games_json(const Registry& registry) {
  Json games = Json::array();
  for (const std::string& name : registry.game_names()) {
    const Description& game = registry.describe_game(name);
    Json options = Json::array();
    for (const Option& option : game.options) {
      if (!is_free_text(option)) options.push_back(option_json(option));
    }
    games.push_back({{"name", name},
                     {"summary", game.summary},
                     {"options", options},
                     {"opponents", opponents_json(registry, name)}});
  }
  return games;
}

Json scene_json(const Registry& registry, const Line& line) {
  const AnyGame& game = *line.game;
  const AnyState& state = line.state();
  const Description& description = registry.describe_game(game.name());
  const Options options(description, Spec::parse(game.text()).settings);
  Json settings = Json::object();
  for (const Option& option : description.options)
    settings[option.name] = options.has(option.name) ? options.text(option.name) : "";
  Json outcome;
  if (game.mover(state) == Mover::kNobody) {
    outcome = {{"winner", game.outcome(state).winner},
               {"margin", margin_json(game.max_rounds() > 1 ? std::nullopt : game.margin(state))},
               {"ending", ending_sentence(game.outcome(state).end)}};
  }
  return {{"game", game.text()},
          {"name", game.name()},
          {"settings", settings},
          {"rules", game.rules_in_words()},
          {"has_margin", game.margin(state).has_value()},
          {"has_rounds", game.max_rounds() > 0},
          {"plies", plies_json(line)},
          {"ply", line.ply},
          {"position", game.position_text(state)},
          {"player", player_number(game.mover(state))},
          {"outcome", outcome},
          {"diagram", diagram_json(game, state)},
          {"drawing", game.draw(state)},
          {"moves", legal_moves_json(game, state)},
          {"last", last_move_json(line)}};
}

}  // namespace pitlab::internal::board
