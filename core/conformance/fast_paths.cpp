// Checks a game's own `random_move`, `playout` and `batch_playouts` against choosing from the legal
// moves. They may use random numbers as they like, so only distributions are compared. Each limit
// is so wide that a right game fails a whole check less than once in a million.
#include <pitlab/core/conformance/explorer.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>

namespace pitlab::internal {
namespace {

// Returns the number of moves that it drew.
int check_random_move(Explorer& explorer, const Explorer::Position& position) {
  constexpr int kDrawsAMove = 400;
  constexpr double kMaxDeviations = 7.5;
  const AnyGame& game = explorer.game;
  explorer.look_at(position);
  const MoveList legal = game.legal_moves(position.state);
  const int draws = kDrawsAMove * legal.size();
  std::map<Move, int> counts;
  for (int i = 0; i < draws; ++i) ++counts[game.random_move(position.state, explorer.rng)];
  for (const auto& [move, count] : counts) {
    if (!legal.contains(move))
      explorer.fail(position, fmt::format("`random_move` gives move {}, which is not legal", move));
  }
  for (const Move move : legal) {
    if (std::abs(counts[move] - kDrawsAMove) <= kMaxDeviations * std::sqrt(kDrawsAMove)) continue;
    explorer.fail(position, fmt::format("`random_move` is not uniform: it gives {} in {} of {} "
                                        "draws, and about {} are due",
                                        game.move_text(move), counts[move], draws, kDrawsAMove));
  }
  return draws;
}

// The two-sample Kolmogorov-Smirnov test, for samples of one size, at a level of 1e-10.
bool differ_in_distribution(std::span<const int> one, std::span<const int> other) {
  std::map<int, int> surplus;
  for (const int value : one) ++surplus[value];
  for (const int value : other) --surplus[value];
  int running = 0;
  int widest = 0;
  for (const auto& [value, count] : surplus) widest = std::max(widest, std::abs(running += count));
  return widest > std::sqrt(std::log(2e10) * static_cast<double>(one.size()));
}

std::string sample_text(std::span<const int> margins) {
  const auto wins = std::ranges::count_if(margins, [](int margin) { return margin > 0; });
  const auto draws = std::ranges::count(margins, 0);
  return fmt::format("{} wins for player 1, {} draws and a mean of {:.2f}", wins, draws,
                     std::accumulate(margins.begin(), margins.end(), 0.0) / std::ssize(margins));
}

void check_playouts(Explorer& explorer, const std::vector<Explorer::Position>& positions,
                    std::size_t games) {
  const AnyGame& game = explorer.game;
  std::vector<AnyState> starts;
  std::vector<int> plain(games * positions.size());
  std::vector<int> single(plain.size());
  std::vector<int> batched(plain.size());
  for (const Explorer::Position& position : positions) {
    throw_if_stopped();
    explorer.look_at(position);
    const std::size_t first = games * starts.size();
    game.playouts({&position.state, 1}, explorer.rng.next(), Playouts::kPlain,
                  std::span(plain).subspan(first, games));
    game.playouts({&position.state, 1}, explorer.rng.next(), Playouts::kSingle,
                  std::span(single).subspan(first, games));
    starts.push_back(position.state);
  }
  game.playouts(starts, explorer.rng.next(), Playouts::kBatched, batched);
  for (const auto& [name, all] : {std::pair("playout", &single), {"batch_playouts", &batched}}) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const auto expected = std::span<const int>(plain).subspan(i * games, games);
      const auto found = std::span<const int>(*all).subspan(i * games, games);
      if (!differ_in_distribution(expected, found)) continue;
      explorer.fail(positions[i],
                    fmt::format("`{}` does not play uniformly random games. Of {}, it gives {}, "
                                "whereas `legal_moves` and `play` give {}",
                                name, games, sample_text(found), sample_text(expected)));
    }
  }
}

}  // namespace

void check_fast_paths(Explorer& explorer, std::int64_t moves) {
  constexpr std::int64_t kMinGames = 100;
  constexpr std::int64_t kRounds = 4;
  std::int64_t draws = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Explorer::Position> game = explorer.random_game();
    std::erase_if(game, [&](const auto& at) { return !is_player(explorer.game.mover(at.state)); });
    if (game.empty()) continue;
    const int plies = static_cast<int>(game.size());
    for (int i = 0; i < plies && draws < moves * (round + 1) / kRounds / 2; ++i)
      draws += check_random_move(explorer, game[explorer.rng.below(plies)]);

    // Near the end a fault changes the results most, and games are short enough to play many.
    const auto from_end = [&](int back) { return game[std::max(plies - back, 0)]; };
    const std::int64_t share = moves / kRounds;
    check_playouts(explorer, {from_end(1), from_end(2), from_end(5)},
                   std::max(kMinGames, share / 16));
    check_playouts(explorer, {game[round == 0 ? 0 : explorer.rng.below(plies)]},
                   std::max(kMinGames, share / plies));
  }
}

}  // namespace pitlab::internal
