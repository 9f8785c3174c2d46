#include <pitlab/agents/network/encoding.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <charconv>
#include <limits>

namespace pitlab::internal {
namespace {

constexpr int kBitsOfFraction = 8;
// The runs of values follow, as in "observation-2:84b,2f" for 84 binary ones and 2 fractions.
constexpr std::string_view kListedRuns = "observation-2:";
// The grid follows, as in "patterns-1:7x6,dropped_discs".
constexpr std::string_view kPatterns = "patterns-1:";

struct NameParts {
  std::string_view source;
  std::string_view patterns;

  explicit NameParts(std::string_view name) {
    for (const std::string_view part : split(name, '+'))
      (part.starts_with(kPatterns) ? patterns : source) = part;
  }
};

// Takes the digits off the front of the text. Returns 0 if there are none, or too many.
int take_count(std::string_view& text) {
  std::uint16_t count = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), count).ptr -
                     text.data());
  return count;
}

std::string patterns_name(const Grid& grid) {
  return fmt::format("{}{}x{},{}", kPatterns, grid.columns, grid.rows,
                     Diagram{.places = {}, .style = grid.style}.style_name());
}

std::optional<Grid> grid_named(std::string_view name) {
  std::string_view rest = name.substr(kPatterns.size());
  const int columns = take_count(rest);
  if (rest.starts_with('x')) rest.remove_prefix(1);
  const int rows = take_count(rest);
  if (columns == 0 || rows == 0 || columns > kMaxGridCells / rows) return {};
  for (int style = 0; style <= static_cast<int>(Diagram::Style::kHexagons); ++style) {
    const Grid grid{columns, rows, static_cast<Diagram::Style>(style)};
    if (patterns_name(grid) == name) return grid;
  }
  return {};
}

// Nothing declares which observed values are binary, so the same random games always show it. A
// value counts as binary only if it has been 1, since it might otherwise be a rare fraction.
std::string observation_name(const AnyGame& game) {
  constexpr int kSampledPlies = 5000;
  std::vector<float> values(game.observation_size());
  std::vector<bool> was_one(values.size());
  std::vector<bool> was_fraction(values.size());
  Rng rng;
  AnyState state = game.start();
  for (int ply = 0; ply < kSampledPlies; ++ply) {
    if (is_player(game.mover(state))) {
      game.observe(state, seat_of(game.mover(state)), values.data());
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] > 0) (values[i] < 1 ? was_fraction : was_one)[i] = true;
      }
    }
    game.play(state, game.random_move(state, rng));
    if (game.mover(state) == Mover::kNobody) state = game.start();
  }
  const auto letter = [&](std::size_t i) { return was_one[i] && !was_fraction[i] ? 'b' : 'f'; };
  std::string name(kListedRuns);
  for (std::size_t first = 0, end = 1; end <= values.size(); ++end) {
    if (end < values.size() && letter(end) == letter(first)) continue;
    name += fmt::format("{}{}{}", first > 0 ? "," : "", end - first, letter(first));
    first = end;
  }
  return name;
}

InputLayout with_patterns(InputLayout layout, const Grid& grid) {
  layout.count += Patterns(grid, /*has_other_inputs=*/!layout.name.empty()).input_count();
  layout.name += (layout.name.empty() ? "" : "+") + patterns_name(grid);
  return layout;
}

}  // namespace

InputLayout Encoding::for_new_network(const AnyGame& game) {
  InputLayout layout = game.input_layout();
  if (layout.name.empty() && game.observation_size() > 0 && !game.is_only_grid()) {
    layout.name = observation_name(game.plain());
    layout.count = Encoding(layout).observation_input_count(game.observation_size());
  }
  if (const auto grid = game.grid()) return with_patterns(layout, *grid);
  if (!layout.name.empty()) return layout;
  throw InputError(game.name() +
                   " has neither `observe` nor a `grid`, so a network could see nothing of it");
}

InputLayout Encoding::counterpart(const AnyGame& game, std::string_view name) {
  const NameParts parts(name);
  const Encoding encoding({std::string(parts.source)});
  const auto observed = static_cast<std::size_t>(game.observation_size());
  InputLayout layout;
  if (encoding.source_ == Source::kOwnInputs) layout = game.input_layout();
  // The searches may see only part of a game that has inputs of its own, and not its observation.
  const bool may_observe = game.input_layout().name.empty() || game.is_only_grid();
  if (encoding.source_ == Source::kObservation && may_observe) {
    std::size_t listed = 0;
    for (const ObservedRun& run : encoding.observed_) listed += run.values;
    if (observed > 0 && (parts.source == kAllFractions || listed == observed))
      layout = {std::string(parts.source), encoding.observation_input_count(observed)};
  }
  const auto grid = game.grid();
  if (!parts.patterns.empty() && grid) layout = with_patterns(layout, *grid);
  return layout.name == name && !name.empty() ? layout : for_new_network(game);
}

Encoding::Encoding(const InputLayout& layout) {
  const NameParts parts(layout.name);
  if (parts.source == kAllFractions) {
    source_ = Source::kObservation;
    observed_.push_back({std::numeric_limits<std::size_t>::max(), kBitsOfFraction});
  } else if (parts.source.starts_with(kListedRuns)) {
    source_ = Source::kObservation;
    for (std::string_view run : split(parts.source.substr(kListedRuns.size()), ',')) {
      const std::size_t values = take_count(run);
      observed_.push_back({values, run == "b" ? 1 : kBitsOfFraction});
    }
  } else if (!parts.source.empty()) {
    source_ = Source::kOwnInputs;
  }
  if (const auto grid = parts.patterns.empty() ? std::nullopt : grid_named(parts.patterns)) {
    patterns_.emplace(*grid, /*has_other_inputs=*/source_ != Source::kNone);
    patterns_->put_last_of(layout.count);
  }
}

int Encoding::observation_input_count(std::size_t values) const {
  std::size_t count = 0;
  for (const ObservedRun& run : observed_) count += run.bits * std::min(run.values, values);
  return static_cast<int>(count);
}

Input* Encoding::observation_inputs(std::span<const float> observation, Input* next) const {
  int input = 0;
  for (const ObservedRun& run : observed_) {
    const std::size_t count = std::min(run.values, observation.size());
    for (const float value : observation.first(count)) {
      int level = value > 0 ? (static_cast<int>(256 * std::min(value, 1.0F)) + 1) / 2 : 0;
      if (run.bits == 1) level = static_cast<int>(level >= 64);
      for_each_bit(level, [&](int bit) { *next++ = static_cast<Input>(input + bit); });
      input += run.bits;
    }
    observation = observation.subspan(count);
  }
  return next;
}

Input* Encoding::all_inputs(const AnyGame& any_game, const AnyState& state, Input* next) const {
  const AnyGame& game = any_game.plain();
  const int seat = seat_of(game.mover(state));
  if (source_ == Source::kOwnInputs) next = game.network_inputs(state, next);
  if (source_ == Source::kObservation) {
    std::vector<float> observation(game.observation_size());
    game.observe(state, seat, observation.data());
    next = observation_inputs(observation, next);
  }
  if (!patterns_) return next;
  Patterns::View view(*patterns_, seat);
  std::array<Piece, kMaxGridCells> pieces;
  for (const Piece& piece : std::span(pieces.data(), game.pieces(state, pieces.data())))
    view.set(piece.cell, piece.owner);
  view.take_changes([&](std::size_t /*tuple*/, int input) { *next++ = static_cast<Input>(input); });
  return next;
}

}  // namespace pitlab::internal
