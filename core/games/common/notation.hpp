// Internal. The parts of position notation that the games share.
#pragma once

#include <pitlab/core/game.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitlab::internal {

// Reads a position's fields from left to right. Every error shows the text and an example.
class PositionReader {
 public:
  PositionReader(std::string_view text, std::string example);

  [[noreturn]] void fail(const std::string& reason) const;

  std::string field(std::string_view what);
  std::vector<int> numbers(std::string_view text, std::size_t count, int max,
                           std::string_view what) const;
  // The holes of a mancala board, `a,b,c/d,e,f`.
  std::vector<int> rows(int holes, int max);
  Mover mover(bool lot_allowed);

  // These take the next field only if it is `key=N`, or the flag.
  std::optional<int> setting(std::string_view key, int min, int max);
  bool flag(std::string_view name);
  void finish(std::string_view optional_fields) const;

 private:
  [[nodiscard]] int number(std::string_view text, int min, int max, std::string_view what) const;

  std::string text_;
  std::string example_;
  std::vector<std::string> fields_;
  std::size_t next_ = 0;
};

// `1`, `2`, `lot` or `-`.
std::string mover_text(Mover mover);

// Between a count for each hole, and two rows with a byte for each.
std::vector<int> unpacked(const std::array<std::uint64_t, 2>& rows, int holes);
std::array<std::uint64_t, 2> packed(const std::vector<int>& counts);

std::string rows_text(const std::vector<int>& counts);

}  // namespace pitlab::internal
