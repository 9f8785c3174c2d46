#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/text/game_record.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/openings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>

namespace pitlab::internal {
namespace {

// Rejection sampling: an attempt that ends the game is discarded whole, so that the other openings
// keep their relative probabilities.
Opening sample_opening(const AnyGame& game, int plies, std::uint64_t seed, int attempts) {
  Rng rng(seed);
  for (; attempts > 0; --attempts) {
    Opening opening{.moves = {}, .state = game.start()};
    opening.moves.reserve(2UL * plies);
    AnyState& state = opening.state;
    Mover mover = game.mover(state);
    MoveList legal = game.legal_moves(state);
    for (int free_plies = 0; free_plies < plies && mover != Mover::kNobody;) {
      if (is_player(mover) && legal.size() > 1) ++free_plies;
      game.check_length(state, std::ssize(opening.moves));
      mover = game.advance(state, opening.moves.emplace_back(game.random_move(state, rng)), legal);
    }
    if (mover == Mover::kNobody) continue;
    opening.key = opening_key(game, state);
    return opening;
  }
  throw InputError(
      fmt::format(R"({} random plies nearly always end a game of {}; lower random_plies, as in )"
                  R"("openings": {{"random_plies": 1}})",
                  plies, game.text()));
}

bool is_position(const AnyGame& game, std::string_view line) {
  if (line.find('/') != std::string_view::npos) return true;
  // A plug-in game may write its positions without a slash.
  if (game.position_text(game.start()).find('/') != std::string::npos) return false;
  try {
    return !game.position_text(game.parse_position(line)).empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Opening parse_opening(const AnyGame& game, std::string line) {
  Opening opening;
  AnyState& state = opening.state = game.start();
  if (is_position(game, line)) {
    state = game.parse_position(line);
    opening.start = game.position_text(state);
  } else {
    std::ranges::replace_if(
        line, [](char c) { return c == ',' || c == ';'; }, ' ');
    opening.moves = game.play_moves(state, line);
  }
  if (game.mover(state) == Mover::kNobody)
    throw InputError(fmt::format("this opening ends the game ({})", game.why_over(state)));
  opening.key = opening_key(game, state);
  return opening;
}

std::uint64_t opening_key(const AnyGame& game, const AnyState& state) {
  return combine(0, game.position_text(state));
}

AnyState start_state(const AnyGame& game, std::string_view start) {
  return start.empty() ? game.start() : game.parse_position(start);
}

std::vector<Opening> all_first_moves(const AnyGame& game, int plies) {
  constexpr std::size_t kMaxLines = 100'000;
  struct Line {
    AnyState state;
    std::vector<Move> moves;
    int free_plies;
  };
  std::vector<Opening> found;
  std::set<std::pair<int, std::uint64_t>> seen;
  // Breadth-first search, which visits each position once for each number of free plies.
  for (std::deque<Line> lines{{game.start(), {}, 0}}; !lines.empty(); lines.pop_front()) {
    throw_if_stopped();
    const Line& line = lines.front();
    if (line.free_plies == plies) {
      found.push_back(
          {.moves = line.moves, .key = opening_key(game, line.state), .state = line.state});
      continue;
    }
    game.check_length(line.state, std::ssize(line.moves));
    MoveList moves = game.legal_moves(line.state);
    std::sort(moves.begin(), moves.end());
    const bool free = is_player(game.mover(line.state)) && moves.size() > 1;
    for (const Move move : moves) {
      Line next{line.state, line.moves, line.free_plies + (free ? 1 : 0)};
      next.moves.push_back(move);
      game.play(next.state, move);
      if (game.mover(next.state) == Mover::kNobody) continue;
      const bool is_new = seen.emplace(next.free_plies, game.symmetric_hash(next.state)).second;
      if (is_new) lines.push_back(std::move(next));
    }
    if (lines.size() > kMaxLines) {
      throw InputError(fmt::format("{} has more than {} lines of {} plies; lower first_moves",
                                   game.text(), kMaxLines, plies));
    }
  }
  return found;
}

Opening random_opening(const AnyGame& game, int plies, std::uint64_t seed) {
  return sample_opening(game, plies, seed, /*attempts=*/100000);
}

void check_random_plies(const AnyGame& game, int plies) {
  for (int seed = 0; seed < 10; ++seed) sample_opening(game, plies, seed, /*attempts=*/200);
}

std::string_view without_comment(std::string_view line) {
  const std::size_t from = trim(line).starts_with('[') ? line.rfind(']') + 1 : 0;  // Past any tags.
  return line.substr(0, std::min(line.find('#', from), line.find("//", from)));
}

std::optional<Opening> read_opening_line(const AnyGame& game, std::string_view line) {
  std::string cells(without_comment(line));
  // A record's tags and comments may have slashes, which would make it look like a position.
  if (cells.find_first_of("[{") != std::string::npos || leading_move_number(cells)) {
    if (game.position_text(game.start()).find_first_of("[{") == std::string::npos)
      cells = fmt::to_string(fmt::join(record_words(cells), " "));
  }
  // Spreadsheets add quotes, and separators at the ends.
  std::erase(cells, '"');
  const std::string padding = std::string(kSpaces) + ",;";
  const auto first = cells.find_first_not_of(padding);
  if (first == std::string::npos) return {};
  return parse_opening(game, cells.substr(first, cells.find_last_not_of(padding) + 1 - first));
}

}  // namespace pitlab::internal
