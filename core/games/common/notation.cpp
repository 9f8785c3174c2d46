#include <pitlab/core/errors.hpp>
#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <numeric>

namespace pitlab::internal {

PositionReader::PositionReader(std::string_view text, std::string example)
    : text_(trim(text)), example_(std::move(example)) {
  const auto is_separator = [](char c) { return c == ',' || c == '/' || c == '='; };
  for (const auto word : words(text)) {
    // A stray space beside a separator does not start a new field.
    if (fields_.empty() || !(is_separator(word.front()) || is_separator(fields_.back().back()))) {
      fields_.emplace_back();
    }
    fields_.back() += lower(word);
  }
}

void PositionReader::fail(const std::string& reason) const {
  throw InputError(fmt::format("bad position {}: {}. A position looks like '{}'", quote(text_),
                               reason, example_));
}

std::string PositionReader::field(std::string_view what) {
  if (next_ == fields_.size()) fail(fmt::format("it lacks {}", what));
  return fields_[next_++];
}

int PositionReader::number(std::string_view text, int min, int max, std::string_view what) const {
  int value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || value < min || value > max) {
    fail(fmt::format("{} must be from {} to {}, not {}", what, min, max, quote(text)));
  }
  return value;
}

std::vector<int> PositionReader::numbers(std::string_view text, std::size_t count, int max,
                                         std::string_view what) const {
  const auto parts = split(text, ',');
  if (parts.size() != count) {
    fail(
        fmt::format("{} must be {} numbers with commas between, not {}", what, count, quote(text)));
  }
  std::vector<int> values;
  values.reserve(count);
  for (const auto part : parts) values.push_back(number(part, 0, max, what));
  return values;
}

std::vector<int> PositionReader::number_per_player(std::string_view what, int max) {
  return numbers(field(what), 2, max, what);
}

std::vector<int> PositionReader::rows(int holes, int max) {
  const std::string board = field("the board");
  const auto halves = split(board, '/');
  if (halves.size() != 2) fail("the board must be two rows with '/' between");
  std::vector<int> counts;
  for (const std::string_view half : halves)
    std::ranges::copy(numbers(half, holes, max, "a row's holes"), std::back_inserter(counts));
  const int total = std::accumulate(counts.begin(), counts.end(), 0);
  if (total > max) fail(fmt::format("the board holds {}, and the game has only {}", total, max));
  return counts;
}

Mover PositionReader::mover(bool lot_allowed) {
  const std::string player = field("the player to move");
  if (player == "1") return Mover::kFirst;
  if (player == "2") return Mover::kSecond;
  if (player == "lot" && lot_allowed) return Mover::kChance;
  if (player == "-") fail("the game is over, and a finished game cannot be a start");
  fail(fmt::format("the player to move must be {}, not {}", lot_allowed ? "1, 2 or lot" : "1 or 2",
                   quote(player)));
}

std::optional<int> PositionReader::setting(std::string_view key, int min, int max) {
  if (next_ == fields_.size() || !fields_[next_].starts_with(std::string(key) + '=')) return {};
  const std::string assignment = field(key);
  return number(assignment.substr(key.size() + 1), min, max, key);
}

bool PositionReader::flag(std::string_view name) {
  if (next_ == fields_.size() || fields_[next_] != name) return false;
  ++next_;
  return true;
}

void PositionReader::finish(std::string_view optional_fields) const {
  if (next_ == fields_.size()) return;
  fail(fmt::format("{} is not expected here; after the player may come {}", quote(fields_[next_]),
                   optional_fields.empty() ? "nothing" : optional_fields));
}

std::string mover_text(Mover mover) {
  constexpr std::array<const char*, 4> kTexts{"1", "2", "lot", "-"};
  return kTexts.at(static_cast<std::size_t>(mover));
}

std::vector<int> unpack_rows(const std::array<std::uint64_t, 2>& rows, int holes) {
  std::vector<int> counts(2UL * holes);
  for (int hole = 0; hole < 2 * holes; ++hole)
    counts[hole] = byte_at(rows[hole / holes], hole % holes);
  return counts;
}

std::array<std::uint64_t, 2> pack_rows(const std::vector<int>& counts) {
  const std::size_t holes = counts.size() / 2;
  std::array<std::uint64_t, 2> rows{};
  for (std::size_t hole = 0; hole < counts.size(); ++hole)
    rows[hole / holes] |= static_cast<std::uint64_t>(counts[hole]) << 8 * (hole % holes);
  return rows;
}

std::string sowing_position_text(const SowingBoard& board, Mover mover) {
  // Every opening of a run is identified by its text, and fmt::join would take five times as long.
  std::string text;
  text.reserve(4 * board.holes.size() + 32);
  const auto add = [&](int number, char after) {
    std::array<char, 12> digits;
    const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
    for (const char* digit = digits.data(); digit != end; ++digit) text += *digit;
    text += after;
  };
  const std::size_t row = board.holes.size() / 2;
  for (std::size_t i = 0; i < 2 * row; ++i) add(board.holes[i], i + 1 == row ? '/' : ',');
  text.back() = ' ';
  add(board.captured[0], ',');
  add(board.captured[1], ' ');
  text += mover_text(mover);
  return text;
}

}  // namespace pitlab::internal
