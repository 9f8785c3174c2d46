#include <pitlab/core/any_game.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/text/game_record.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab {

AnyGame::AnyGame(const Spec& spec, std::vector<std::string> move_texts)
    : name_(spec.name),
      text_(spec.text()),
      move_texts_(std::move(move_texts)),
      lookup_(std::bit_ceil(16 * move_texts_.size()), -1) {
  for (std::size_t move = 0; move < move_texts_.size(); ++move) {
    if (move_texts_[move].empty()) continue;
    all_moves_.push_back(static_cast<Move>(move));
    lookup_[lookup_slot(move_texts_[move])] = static_cast<int>(move);
  }
}

// The slot that holds the move with this text, or else the free slot where it would go.
inline std::size_t AnyGame::lookup_slot(std::string_view text) const {
  std::uint64_t packed = 0;
  for (const char c : text) packed = std::rotl(packed, 8) ^ static_cast<unsigned char>(c);
  std::size_t slot = internal::hash_to_index(packed * 0x9e3779b97f4a7c15, lookup_.size());
  // The predicate stops the library from calling memcmp, which is slower on texts this short.
  while (lookup_[slot] >= 0 && !std::ranges::equal(move_texts_[lookup_[slot]], text,
                                                   [](char a, char b) { return a == b; })) {
    slot = (slot + 1) & (lookup_.size() - 1);
  }
  return slot;
}

std::string AnyGame::moves_text(std::span<const Move> moves) const {
  std::string text;
  write_moves(moves, text);
  return text;
}

void AnyGame::write_moves(std::span<const Move> moves, std::string& text) const {
  std::size_t size = 0;
  for (const Move move : moves) size += move_texts_[move].size() + 1;
  text.assign(size - std::min<std::size_t>(size, 1), ' ');
  char* at = text.data();
  for (const Move move : moves) {
    for (const char c : move_texts_[move]) *at++ = c;
    ++at;  // The space after the move is already there.
  }
}

void AnyGame::decode_moves(std::string_view text, std::vector<Move>& moves) const {
  moves.clear();
  for (std::size_t first = 0; first < text.size();) {
    std::size_t end = first;
    while (end < text.size() && text[end] != ' ') ++end;
    const std::string_view word = text.substr(first, end - first);
    const int move = lookup_[lookup_slot(word)];
    if (move < 0)
      throw std::runtime_error(fmt::format("{} is no move of {}", internal::quote(word), text_));
    moves.push_back(static_cast<Move>(move));
    first = end + 1;
  }
}

void AnyGame::throw_illegal_move(const AnyState& state, Move move) const {
  throw std::runtime_error(
      fmt::format("the move {} is illegal in '{}'", move_text(move), position_text(state)));
}

std::vector<std::string> AnyGame::legal_texts(const AnyState& state) const {
  std::vector<std::string> texts;
  for (const Move move : legal_moves(state)) texts.push_back(move_texts_[move]);
  // Shorter first, so that 9 comes before 10.
  std::sort(texts.begin(), texts.end(), [](const auto& a, const auto& b) {
    return std::pair(a.size(), a) < std::pair(b.size(), b);
  });
  return texts;
}

Move AnyGame::parse_move(const AnyState& state, std::string_view text) const {
  const std::string typed = internal::lower(internal::trim(text));
  const MoveList legal = legal_moves(state);
  for (const Move move : legal) {
    if (internal::lower(move_texts_[move]) == typed) return move;
  }
  throw InputError(fmt::format(
      "illegal move {} in '{}'; {}", internal::quote(text), position_text(state),
      legal.empty() ? fmt::format("the game is over ({})", why_over(state))
                    : fmt::format("the legal moves are {}", fmt::join(legal_texts(state), " "))));
}

// In the records of sowing games, a letter is a move. Capitals are player 1's holes, from A.
std::vector<std::string> AnyGame::moves_in_word(std::string_view word) const {
  const std::string typed = internal::lower(word);
  const auto is_a_move = [&](const std::string& text) { return lookup_[lookup_slot(text)] >= 0; };
  int holes = 0;
  while (is_a_move(std::to_string(holes + 1))) ++holes;
  if (!is_sowing_game() || is_a_move(typed)) return {std::string(word)};
  return internal::lettered_holes(word, holes / 2).value_or(std::vector{std::string(word)});
}

std::vector<Move> AnyGame::play_moves(AnyState& state, std::string_view text) const {
  std::vector<Move> moves;
  const auto play_word = [&](std::string_view word) {
    try {
      moves.push_back(parse_move(state, word));
    } catch (const InputError& error) {
      throw InputError(fmt::format("move {}: {}", moves.size() + 1, error.what()));
    }
    play(state, moves.back());
  };
  const auto is_a_move = [&](std::string_view word) { return lookup_[lookup_slot(word)] >= 0; };
  const std::vector<std::string_view> words = internal::words(text);
  if (std::ranges::all_of(words, is_a_move)) {
    std::ranges::for_each(words, play_word);
  } else {
    for (const std::string_view word : internal::record_words(text))
      std::ranges::for_each(moves_in_word(word), play_word);
  }
  return moves;
}

}  // namespace pitlab
