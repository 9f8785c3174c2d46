#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/game_record.hpp>
#include <pitlab/core/text/text.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::string_view kDigits = "0123456789";

void check_tag(std::string_view tag) {
  constexpr std::string_view kOwareStart = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
  if (!lower(tag).starts_with("[fen ") || tag.find(kOwareStart) != std::string_view::npos) return;
  throw InputError("the tag " + quote(tag) +
                   " starts the record from another position; give that position instead");
}

// The length of the tag or comment that starts `text`, or 0 if none does.
std::size_t annotation_length(std::string_view text) {
  if (text.starts_with('{')) return text.find('}') + 1;
  if (!text.starts_with('[')) return 0;
  const std::size_t value = text.find('"');
  if (value > text.find(']')) return 0;
  return text.find(']', text.find('"', value + 1)) + 1;
}

// Such as "25-23", "1/2-1/2", or "*" for an unfinished game.
bool is_result(std::string_view word) {
  return word == "*" || (std::ranges::count(word, '-') == 1 && word.size() > 2 &&
                         word.find_first_not_of("0123456789/-") == std::string_view::npos);
}

}  // namespace

std::optional<int> leading_move_number(std::string_view text) {
  text = trim(text);
  const std::size_t end = text.find_first_not_of(kDigits);
  if (end == 0 || end > 6 || text[end] != '.') return {};
  // A digit after the point makes it a decimal number, as a spreadsheet may write a hole.
  if (end + 1 < text.size() && kDigits.find(text[end + 1]) != std::string_view::npos) return {};
  return std::stoi(std::string(text.substr(0, end)));
}

std::vector<std::string_view> record_words(std::string_view record) {
  std::vector<std::string_view> found;
  std::optional<int> last_number;
  for (record = trim(record); !record.empty(); record = trim(record)) {
    if (const std::size_t length = annotation_length(record); length > 0) {
      check_tag(record.substr(0, length));
      record.remove_prefix(length);
      continue;
    }
    // A number that is out of sequence may be a mistyped hole, so it is left to be refused.
    const std::optional<int> number = leading_move_number(record);
    if (number &&
        (last_number ? *number == *last_number || *number == *last_number + 1 : found.empty())) {
      last_number = number;
      record.remove_prefix(
          std::min(record.find_first_not_of('.', record.find('.')), record.size()));
      continue;
    }
    found.push_back(record.substr(0, record.find_first_of(kSpaces)));
    record.remove_prefix(found.back().size());
  }
  if (last_number && !found.empty() && is_result(found.back())) found.pop_back();
  return found;
}

std::optional<std::vector<std::string>> lettered_holes(std::string_view word, int holes) {
  std::vector<std::string> numbers;
  while (!word.empty()) {
    const bool in_first_row = word[0] < 'a';
    const int column = word[0] - (in_first_row ? 'A' : 'a');
    if (column < 0 || column >= holes) return {};
    numbers.push_back(std::to_string(column + 1 + (in_first_row ? 0 : holes)));
    word.remove_prefix(1);
    if (word.starts_with('+'))
      word.remove_prefix(std::min(word.find_first_not_of(kDigits, 1), word.size()));
  }
  return numbers;
}

}  // namespace pitlab::internal
