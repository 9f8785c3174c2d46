#include <pitlab/agents/match/match.hpp>
#include <pitlab/experiments/config/game_length.hpp>
#include <pitlab/experiments/config/presets.hpp>
#include <pitlab/experiments/config/starter.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

constexpr double kStarterMilliseconds = 8000;  // Of one core.

// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
double round_down(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  if (value >= 5 * power) return 5 * power;
  return value >= 2 * power ? 2 * power : power;
}

}  // namespace

StarterGame::StarterGame(const Registry& registry, std::shared_ptr<const AnyGame> game,
                         std::string path)
    : registry_(registry),
      game_(std::move(game)),
      path_(std::move(path)),
      preset_(strongest_preset(registry, *game_, "mcts")),
      choices_(typical_choices(*game_)) {}

std::string StarterGame::quoted(std::initializer_list<std::string_view> without) const {
  Spec spec = Spec::parse(game_->text());
  if (!path_.empty()) spec.name = path_;
  std::erase_if(spec.settings, [&](const auto& setting) {
    return std::ranges::count(without, setting.first) > 0;
  });
  return json_text(spec.text());
}

std::string StarterGame::preset_and_rival() const {
  const double exploration =
      registry_.agent_options(game_->name(), {"mcts", {{"preset", preset_.value()}}})
          .real("exploration");
  return fmt::format(R"(    // A preset is a set of options that were tuned for this game.
    {{"name": "mcts", "type": "mcts", "preset": "{0}"}},
    // Any other option overrides the preset, whose exploration is {1:g}.
    {{"name": "mcts-explorer", "type": "mcts", "preset": "{0}", "exploration": {2:.2g}}})",
                     *preset_, exploration, std::min(10 * exploration, exploration + 0.5));
}

double StarterGame::milliseconds_for(int games) const {
  return std::clamp(round_down(kStarterMilliseconds / games / choices_), 0.05, 1.0);
}

// The figures are fixed, and not measured, so that every machine gets the same starter.
double StarterGame::affordable_nodes() const {
  return kStarterMilliseconds * (registry_.is_stock_game(game_->name()) ? 1500 : 500);
}

int StarterGame::iterations_for(int games) const {
  // MCTS tries each move once before it searches at all.
  const double least = std::max(20.0, 1.8 * game_->legal_moves(game_->start()).size());
  const double playout_cost = (20 + choices_) / 60;
  const double affordable = affordable_nodes() / games / choices_ / playout_cost;
  return static_cast<int>(round_down(std::max(std::min(affordable, 500.0), least)));
}

int StarterGame::games_for(int nodes, int most) const {
  return static_cast<int>(
      std::clamp<double>(round_down(affordable_nodes() / nodes / choices_), 100, most));
}

std::vector<double> StarterGame::sample_margins(int iterations) const {
  const AnyGame& game = game_->plain();
  const auto agent =
      registry_.make_agent(game, {"mcts", {{"iterations", std::to_string(iterations)}}});
  std::vector<double> margins(200);
  for (std::size_t seed = 0; seed < margins.size(); ++seed) {
    agent->new_game(seed);
    Match match(game, game_->start(), {Match::Seat{agent.get()}, Match::Seat{agent.get()}}, seed);
    match.finish();
    margins[seed] = game.margin(match.state()).value();
  }
  std::ranges::sort(margins);
  return margins;
}

std::optional<std::pair<std::string, std::string>> StarterGame::handicap() const {
  const AnyGame& game = game_->plain();
  const AnyState start = game_->start();
  if (game.mover(start) != Mover::kFirst || game.legal_moves(start).size() < 2) return {};
  std::optional<std::pair<std::string, std::string>> worst;
  int least = std::numeric_limits<int>::max();
  std::vector<int> margins(1000);
  for (const Move move : game.legal_moves(start)) {
    AnyState next = start;
    game.play(next, move);
    if (!is_player(game.mover(next))) continue;
    game.playouts({&next, 1}, /*seed=*/1, Playouts::kBatched, margins);
    const int total = std::accumulate(margins.begin(), margins.end(), 0);
    if (total >= least) continue;
    least = total;
    worst = {game.move_text(move), json_text(game.position_text(next))};
  }
  return worst;
}

}  // namespace pitlab::internal
