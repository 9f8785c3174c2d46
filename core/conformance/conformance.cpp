#include <pitlab/core/conformance/conformance.hpp>
#include <pitlab/core/conformance/explorer.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <deque>
#include <unordered_map>

namespace pitlab::internal {
namespace {

// Checks what must hold of each position: its moves, texts, hash and symmetries.
class PositionChecks {
  using Position = Explorer::Position;

 public:
  explicit PositionChecks(Explorer& explorer) : explorer_(explorer), game_(explorer.game) {}

  [[nodiscard]] std::int64_t positions() const { return std::ssize(seen_); }

  // Each game is played again with two of its moves exchanged. That reaches the same position by
  // another route, or one that differs only a little, and a weak hash confuses those.
  void check_random_games(std::int64_t moves) {
    const std::int64_t end = explorer_.moves_played() + moves;
    for (int games = 0; games < moves && explorer_.moves_played() < end; ++games) {
      const std::vector<Position> first = explorer_.random_game();
      for (const Position& position : first) check(position);
      std::vector<Move> line = explorer_.moves_to(first.back());
      const int plies = static_cast<int>(line.size());
      if (plies < 2) continue;
      const int ply = explorer_.rng.below(plies - 1);
      std::swap(line[ply], line[std::min(ply + 1 + explorer_.rng.below(2), plies - 1)]);
      for (const Position& position : explorer_.random_game(line)) check(position);
    }
  }

  // Near the start, every transposition is met.
  void check_breadth_first(std::int64_t moves) {
    const std::int64_t end = explorer_.moves_played() + moves;
    std::deque<Position> queue{{game_.start()}};
    for (; !queue.empty() && explorer_.moves_played() < end; queue.pop_front()) {
      for (const Move move : game_.legal_moves(queue.front().state)) {
        queue.push_back(explorer_.after(queue.front(), move));
        check(queue.back());
      }
    }
  }

 private:
  void check(const Position& position) {
    explorer_.look_at(position);
    if (explorer_.is_over(position)) return check_result(position);
    const auto [first, is_new] = seen_.try_emplace(game_.hash(position.state), position);
    if (is_new) {
      check_moves(position);
      check_text(position);
      check_symmetries(position);
    } else if (const auto difference = difference_in_play(position, first->second.state)) {
      explorer_.fail(position, fmt::format("it has the same hash as {}, but {}",
                                           explorer_.describe(first->second), *difference));
    }
  }

  void check_result(const Position& position) const {
    const int winner = game_.outcome(position.state).winner;
    if (winner < 0 || winner > 2) explorer_.fail(position, "the winner is not 1, 2 or 0");
    // In a match, the margin is only the last round's.
    const std::optional<double> margin = game_.margin(position.state);
    if (!margin || game_.max_rounds() > 1) return;
    if (std::abs(*margin) > game_.max_margin())
      explorer_.fail(position, fmt::format("the margin {} is beyond `max_margin`", *margin));
    if (winner_by(*margin) != winner) {
      explorer_.fail(position, fmt::format("the margin is {}, but `outcome` gives the winner {}",
                                           *margin, winner));
    }
  }

  void check_moves(const Position& position) const {
    const AnyState& state = position.state;
    const MoveList legal = sorted(game_.legal_moves(state));
    if (game_.mover(state) == Mover::kChance && !game_.has_chance())
      explorer_.fail(position, "chance is to move, but the game has no `chance_move`");
    if (const Move* twice = std::ranges::adjacent_find(legal); twice != legal.end())
      explorer_.fail(position, "the move " + quote(game_.move_text(*twice)) + " is listed twice");
    for (const Move move : legal) {
      const std::string& text = game_.move_text(move);
      if (text.empty() || text.find_first_of(kSpaces) != std::string::npos) {
        explorer_.fail(position, fmt::format("the text of move {} is empty or has a space: {}",
                                             move, quote(text)));
      }
      if (const int other = game_.code_of(text); other != move) {
        explorer_.fail(position, fmt::format("moves {} and {} have the same text, {}", move, other,
                                             quote(text)));
      }
    }
    std::array twice_played{state, state};
    for (AnyState& next : twice_played) game_.play(next, legal[0]);
    if (difference_now(twice_played[0], twice_played[1]) != nullptr)
      explorer_.fail(position, "the move " + game_.move_text(legal[0]) +
                                   " does not always lead to the same position");
    if (!is_player(game_.mover(state))) return;
    for (const Move move : game_.noisy_moves(state)) {
      if (!legal.contains(move))
        explorer_.fail(position, fmt::format("the noisy move numbered {} is not legal", move));
    }
    const std::vector<int> features = game_.features(state);
    if (!features.empty() && features[0] != game_.material_lead(state))
      explorer_.fail(position, "the first feature is not `material_lead`");
  }

  void check_text(const Position& position) {
    const std::string text = game_.position_text(position.state);
    AnyState read;
    try {
      read = game_.parse_position(text);
    } catch (const InputError& error) {
      explorer_.fail(position, std::string("`parse_position` refuses its text: ") + error.what());
    }
    if (game_.position_text(read) != text)
      explorer_.fail(position, "its text reads back as " + quote(game_.position_text(read)));
    if (game_.hash(read) != game_.hash(position.state))
      explorer_.fail(position, "its text reads back as a state with another hash");
    if (const auto difference = difference_in_play(position, read))
      explorer_.fail(position, "its text reads back as another state, for " + *difference);
  }

  // A symmetry may exchange the players, so results are compared for the mover.
  void check_symmetries(const Position& position) {
    const AnyState& state = position.state;
    if (game_.symmetry_count() == 1 || !is_player(game_.mover(state))) return;
    const int symmetry = explorer_.rng.below(game_.symmetry_count());
    const auto fail = [&](const std::string& breach) {
      explorer_.fail(position, fmt::format("under symmetry {}, {}", symmetry, breach));
    };
    AnyState image = game_.symmetric_state(state, symmetry);
    if (symmetry == 0 && game_.hash(image) != game_.hash(state)) fail("the position changes");
    MoveList moves = game_.legal_moves(state);
    for (Move& move : moves) move = game_.symmetric_move(move, symmetry);
    if (!std::ranges::equal(sorted(moves), sorted(game_.legal_moves(image)))) {
      fail("the images of its moves are not the legal moves of its image, " +
           quote(game_.position_text(image)));
    }
    const int sign = sign_of(game_.mover(state)) * sign_of(game_.mover(image));
    const Move move = explorer_.random_move(position);
    const AnyState next = explorer_.after(position, move).state;
    game_.play(image, game_.symmetric_move(move, symmetry));
    const bool over = game_.mover(next) == Mover::kNobody;
    const bool commutes =
        over ? game_.mover(image) == Mover::kNobody &&
                   explorer_.final_value(image) == sign * explorer_.final_value(next)
             : game_.hash(image) == game_.hash(game_.symmetric_state(next, symmetry));
    if (!commutes) {
      fail(fmt::format("the image of the move {} leads to {}, which is not the image of {}",
                       game_.move_text(move), quote(game_.position_text(image)),
                       quote(game_.position_text(next))));
    }
  }

  // Plays the same random moves from two states that should be one position. Their difference may
  // show only at the end of the game, and only in some games.
  std::optional<std::string> difference_in_play(const Position& position, const AnyState& other) {
    constexpr int kGamesIfTextsDiffer = 20;
    if (std::ranges::equal(position.state.bytes(), other.bytes())) return std::nullopt;
    const bool same_text = game_.position_text(position.state) == game_.position_text(other);
    // States with one text mostly differ in padding alone, so few of those are played on.
    const int max_plies = same_text && explorer_.rng.below(16) > 0 ? 0 : 1000;
    for (int game = 0; game < (same_text ? 1 : kGamesIfTextsDiffer); ++game) {
      Position one = position;
      AnyState two = other;
      std::vector<Move> line;
      for (int ply = 0;; ++ply) {
        if (const char* what = difference_now(one.state, two)) {
          if (line.empty()) return fmt::format("their {} differ", what);
          return fmt::format("their {} differ after '{}'", what, game_.moves_text(line));
        }
        if (explorer_.is_over(one) || ply == max_plies) break;
        line.push_back(explorer_.random_move(one));
        one = explorer_.after(one, line.back());
        game_.play(two, line.back());
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] const char* difference_now(const AnyState& one, const AnyState& two) const {
    const bool over = game_.mover(one) == Mover::kNobody;
    if (over != (game_.mover(two) == Mover::kNobody)) return "results";
    if (over) return explorer_.final_value(one) != explorer_.final_value(two) ? "results" : nullptr;
    if (game_.mover(one) != game_.mover(two)) return "movers";
    if (!std::ranges::equal(sorted(game_.legal_moves(one)), sorted(game_.legal_moves(two))))
      return "legal moves";
    return game_.hash(one) != game_.hash(two) ? "hashes" : nullptr;
  }

  static MoveList sorted(MoveList moves) {
    std::ranges::sort(moves);
    return moves;
  }

  Explorer& explorer_;
  const AnyGame& game_;
  std::unordered_map<std::uint64_t, Position> seen_;  // The first position with each hash.
};

}  // namespace

std::int64_t check_conformance(const AnyGame& game, const CheckScope& scope, std::uint64_t seed) {
  if (!game.is_plain()) return check_conformance(game.plain(), scope, seed);
  const std::int64_t moves = scope.moves;
  Explorer explorer(game, seed);
  try {
    if (explorer.is_over(explorer.current()))
      explorer.fail(explorer.current(), "the game is over before it has begun");
    PositionChecks checks(explorer);
    checks.check_random_games(moves);
    checks.check_breadth_first(moves / 4);
    if (game.has_fast_paths()) check_fast_paths(explorer, 4 * moves);
    if (game.has_solver_hints()) check_solver_hints(explorer, moves);
    if (scope.presentation) check_presentation(explorer, moves / 20);
    return checks.positions();
  } catch (const Explorer::Breach& breach) {
    throw InputError(breach.what());
  } catch (const ContractBreach& breach) {
    // The game's adapter has named the position already.
    const bool at_current = breach.position == game.position_text(explorer.current().state);
    throw InputError(fmt::format("{}. That is {}{}", breach.what(),
                                 at_current ? "" : "in a playout from ",
                                 explorer.route_to(explorer.current())));
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("the game's code is at fault in {}: it throws {}",
                                 explorer.describe(explorer.current()), quote(error.what())));
  }
}

}  // namespace pitlab::internal
