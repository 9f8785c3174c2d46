#include <pitlab/core/any_game.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/game_record.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace pitlab {
namespace {

// Players write b2-c3, b2xc3 and b2c3 for one move, and some put a dash between moves. Such a mark
// is left out only between a square and the next.
std::string without_separators(std::string_view text) {
  const std::string typed = internal::lower(text);
  std::string plain;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    const bool between_squares = i > 0 && i + 1 < typed.size() && typed[i - 1] >= '0' &&
                                 typed[i - 1] <= '9' && typed[i + 1] >= 'a' && typed[i + 1] <= 'z';
    if (!between_squares || (typed[i] != '-' && typed[i] != 'x')) plain += typed[i];
  }
  return plain;
}

// Sorts moves as people would list them: short ones first, and 9 before 10.
std::pair<int, std::string> listing_key(std::string_view text) {
  std::pair<int, std::string> key;
  for (; !text.empty(); ++key.first) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    key.second +=
        digits > 0 ? fmt::format("{:0>9}", text.substr(0, digits)) : std::string(1, text[0]);
    text.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

}  // namespace

void AnyState::assign_bytes(std::span<const std::byte> bytes) {
  if (bytes.size() <= kInlineBytes) {
    std::ranges::copy(bytes, small_.begin());
    return;
  }
  const auto large = std::make_shared<LargeBytes>();
  std::ranges::copy(bytes, large->begin());
  large_ = large;
}

AnyGame::AnyGame(const Spec& spec, std::vector<std::string> move_texts)
    : name_(spec.name), text_(spec.text()), move_texts_(std::move(move_texts)) {
  for (std::size_t move = 0; move < move_texts_.size(); ++move) {
    if (move_texts_[move].empty()) continue;
    all_moves_.push_back(static_cast<Move>(move));
    moves_by_text_[move_texts_[move]] = static_cast<Move>(move);
  }
  std::vector<std::pair<std::pair<int, std::string>, Move>> listed;
  listed.reserve(all_moves_.size());
  for (const Move move : all_moves_) listed.emplace_back(listing_key(move_texts_[move]), move);
  std::ranges::sort(listed);
  listing_ranks_.resize(move_texts_.size());
  for (int rank = 0; rank < std::ssize(listed); ++rank) listing_ranks_[listed[rank].second] = rank;
}

int AnyGame::code_of(std::string_view text) const {
  const auto found = moves_by_text_.find(text);
  return found != moves_by_text_.end() ? found->second : -1;
}

std::string AnyGame::moves_text(std::span<const Move> moves) const {
  std::string text;
  for (const Move move : moves) text.append(text.empty() ? "" : " ").append(move_texts_[move]);
  return text;
}

std::vector<int> AnyGame::codes_of(std::span<const std::string_view> texts) const {
  std::vector<int> codes;
  codes.reserve(texts.size());
  for (const std::string_view text : texts) codes.push_back(code_of(text));
  return codes;
}

void AnyGame::legal_move_bits(const AnyState& state, std::span<std::uint64_t> words) const {
  const MoveList moves = legal_moves(state);
  if (words.size() == 1) {  // Then the word can stay in a register.
    std::uint64_t word = 0;
    for (const Move move : moves) word |= std::uint64_t{1} << move;
    words[0] = word;
    return;
  }
  std::ranges::fill(words, 0);
  for (const Move move : moves) words[move / 64] |= std::uint64_t{1} << move % 64;
}

void AnyGame::throw_illegal_move(const AnyState& state, Move move) const {
  throw std::runtime_error(
      fmt::format("the move {} is illegal in '{}'", move_text(move), position_text(state)));
}

std::vector<std::string> AnyGame::legal_texts(const AnyState& state) const {
  MoveList legal = legal_moves(state);
  std::ranges::sort(legal, {}, [&](Move move) { return listing_rank(move); });
  std::vector<std::string> texts;
  for (const Move move : legal) texts.push_back(move_texts_[move]);
  return texts;
}

Move AnyGame::parse_move(const AnyState& state, std::string_view text) const {
  const MoveList legal = legal_moves(state);
  // The exact text comes first, since a user's game may have moves that differ only in case.
  const int exact = code_of(internal::trim(text));
  if (exact >= 0 && legal.contains(static_cast<Move>(exact))) return static_cast<Move>(exact);
  const bool compact = has_compact_move_lists();
  const auto plain = [&](std::string_view word) {
    return compact ? without_separators(word) : internal::lower(word);
  };
  const std::string typed = plain(internal::trim(text));
  for (const Move move : legal) {
    if ((exact < 0 || compact) && plain(move_texts_[move]) == typed) return move;
  }
  throw InputError(fmt::format(
      "illegal move {} in '{}'; {}", internal::quote(text), position_text(state),
      legal.empty() ? fmt::format("the game is over ({})", why_over(state))
                    : fmt::format("the legal moves are {}", fmt::join(legal_texts(state), " "))));
}

// Takes the longest move each time, so "a10a1" is a10 and a1. What is no move is left whole, to be
// refused when its turn comes.
std::vector<std::string> AnyGame::split_compact_list(std::string_view word) const {
  std::set<std::string, std::less<>> known;
  std::size_t longest = 0;
  for (const Move move : all_moves_)
    longest = std::max(longest, known.insert(without_separators(move_texts_[move])).first->size());
  const std::string list = without_separators(word);
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::vector<std::string> moves;
  for (std::string_view rest = list; !rest.empty(); rest.remove_prefix(moves.back().size())) {
    std::size_t length = std::min(rest.size(), longest);
    while (length > 0 && !known.contains(rest.substr(0, length))) --length;
    // What follows a square's name is never a digit: "a12" is not a1 and 2.
    if (length < rest.size() && !is_digit(rest[0]) && is_digit(rest[length])) length = 0;
    moves.emplace_back(length > 0 ? rest.substr(0, length) : rest);
    // On a wide board, the digits 12 may be one column or two.
    if (length == 2 && known.contains(rest.substr(0, 1)) && known.contains(rest.substr(1, 1))) {
      throw InputError(fmt::format("{} can be read in more than one way; put spaces between moves",
                                   internal::quote(word)));
    }
  }
  return moves;
}

// In the records of sowing games, a letter is a move. Capitals are player 1's holes, from A.
std::vector<std::string> AnyGame::moves_in_word(std::string_view word) const {
  if (is_move_text(internal::lower(word))) return {std::string(word)};
  if (has_compact_move_lists()) return split_compact_list(word);
  if (!is_sowing_game()) return {std::string(word)};
  int holes = 0;
  while (is_move_text(std::to_string(holes + 1))) ++holes;
  return internal::lettered_holes(word, holes / 2).value_or(std::vector{std::string(word)});
}

std::vector<Move> AnyGame::play_moves(AnyState& state, std::string_view text) const {
  std::vector<Move> moves;
  int typed = 0;
  const bool passes_may_be_left_out = has_compact_move_lists() && is_move_text("pass");
  const auto play_word = [&](std::string_view word) {
    ++typed;
    if (passes_may_be_left_out && internal::lower(word) != "pass") {
      const MoveList legal = legal_moves(state);
      if (!legal.empty() && move_text(legal[0]) == "pass")
        play(state, moves.emplace_back(legal[0]));
    }
    try {
      moves.push_back(parse_move(state, word));
    } catch (const InputError& error) {
      throw InputError(fmt::format("move {}: {}", typed, error.what()));
    }
    play(state, moves.back());
  };
  const std::vector<std::string_view> words = internal::words(text);
  if (std::ranges::all_of(words, [&](std::string_view word) { return is_move_text(word); })) {
    std::ranges::for_each(words, play_word);
    return moves;
  }
  std::string record(text);
  if (has_compact_move_lists()) std::ranges::replace(record, ',', ' ');
  for (const std::string_view word : internal::record_words(record))
    std::ranges::for_each(moves_in_word(word), play_word);
  return moves;
}

}  // namespace pitlab
