#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/board/request.hpp>
#include <pitlab/experiments/config/openings.hpp>

namespace pitlab::internal::board {

Request::Request(const Registry& registry, const std::vector<std::string>& trusted_games,
                 const std::string& body)
    : registry_(registry),
      trusted_games_(trusted_games),
      fields_(Json::parse(body, nullptr, /*allow_exceptions=*/false)) {
  if (!fields_.is_object() || !std::all_of(fields_.begin(), fields_.end(),
                                           [](const Json& field) { return field.is_primitive(); }))
    throw InputError("a request must be a JSON object of texts and numbers");
}

std::string Request::text(const std::string& key) const {
  const Json field = fields_.value(key, Json());
  return field.is_null() ? "" : setting_text(field);
}

std::int64_t Request::integer(const std::string& key, double default_value, double min,
                              double max) const {
  const std::string given = text(key);
  if (given.empty()) return static_cast<std::int64_t>(default_value);
  return std::stoll(Option::integer(key, default_value, min, max, "").canonical(given));
}

std::shared_ptr<const AnyGame> Request::game() const {
  const Spec spec = Spec::parse(text("game"));
  if (std::ranges::count(trusted_games_, text("game")) == 0) {
    for (const auto& setting : spec.settings) {
      const Option& option = *find_option(registry_.describe_game(spec.name), setting.first).first;
      if (is_free_text(option))
        throw InputError("the board cannot set " + option.name + ", which might name a file");
    }
  }
  return registry_.load_game(spec);
}

Line Request::line() const {
  Line line{game(), {}, {}};
  AnyState state = start_state(*line.game, trim(text("position")));
  line.states.push_back(state);
  line.moves = line.game->play_moves(state, text("moves"));
  for (const Move move : line.moves) {
    line.states.push_back(line.states.back());
    line.game->play(line.states.back(), move);
  }
  const auto last = static_cast<double>(line.moves.size());
  line.ply = integer("ply", last, 0, last);
  return line;
}

}  // namespace pitlab::internal::board
