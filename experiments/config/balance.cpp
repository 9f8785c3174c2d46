#include <pitlab/agents/match/match.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/config/balance.hpp>

#include <cmath>

namespace pitlab::internal {
namespace {

constexpr Budget kJudgingBudget{.nodes = 2000};
constexpr int kSampledOpenings = 320;
// One opening in 5 is kept if games are mostly decisive, and one in 16 if they are mostly drawn.
constexpr int kKeepOneInIfDecisive = 5;
constexpr int kKeepOneInIfDrawn = 16;
// Alpha-beta reports a value above this only if it has found a forced win.
constexpr double kForcedWinValue = 1e5;

}  // namespace

Spec judge_spec(const Registry& registry, const AnyGame& game) {
  if (!registry.plays("alphabeta", game.name()))
    throw InputError("balanced needs a game that alphabeta can search, unlike " + game.name());
  Spec spec = Spec::parse("alphabeta:table_mb=0");
  for (const Option& option : registry.describe_agent(spec.name, game.name()).options) {
    if (option.name == kEndgameTablesOption) spec.set(option.name, "0");
    if (std::ranges::count(option.choices, "strong-1") > 0) spec.set(option.name, "strong-1");
  }
  return spec;
}

BalanceFilter::BalanceFilter(const Registry& registry, const AnyGame& game, int plies)
    : game_(game), search_(registry.make_agent(game, judge_spec(registry, game))) {
  accepted_ = *pitlab::shared_resource<ImbalanceRange>(game.text() + ' ' + std::to_string(plies),
                                                       [&] { return calibrate(plies); });
}

bool BalanceFilter::keeps(const Opening& opening) {
  const double value = imbalance(opening);
  return value >= accepted_.min && value <= accepted_.max;
}

double BalanceFilter::imbalance(const Opening& opening) {
  const AnyState& state = opening.state;
  if (!is_player(game_.mover(state))) return 0;
  search_->new_game(/*seed=*/0);
  const Decision decision = search_->choose({state, state, {}, kJudgingBudget});
  throw_if_stopped();
  return std::abs(decision.value.value_or(0));
}

bool BalanceFilter::mostly_drawn(int plies) {
  constexpr int kGames = 40;
  // A game that is scored by a margin is seldom drawn, and its matches may be slow to play.
  if (game_.margin(game_.start())) return false;
  const Match::Seat seat{search_.get(), Budget{.nodes = 500}};
  int draws = 0;
  for (int i = 0; i < kGames; ++i) {
    search_->new_game(i);
    Match match(game_, random_opening(game_, plies, i).state, {seat, seat}, i);
    match.finish();
    if (match.result().winner == 0) ++draws;
  }
  return 2 * draws > kGames;
}

BalanceFilter::ImbalanceRange BalanceFilter::calibrate(int plies) {
  std::vector<double> values(kSampledOpenings);
  for (int i = 0; i < kSampledOpenings; ++i) values[i] = imbalance(random_opening(game_, plies, i));
  std::erase_if(values, [](double value) { return value > kForcedWinValue; });
  if (values.size() < kSampledOpenings / 20)
    throw InputError("nearly every opening of " + game_.text() +
                     " is a forced win, so none is balanced");
  std::ranges::sort(values);
  if (!mostly_drawn(plies)) return {0, values[values.size() / kKeepOneInIfDecisive]};
  return {values[values.size() - 1 - values.size() / kKeepOneInIfDrawn], kForcedWinValue};
}

}  // namespace pitlab::internal
