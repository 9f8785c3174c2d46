// Internal. Reading and writing the parts of position notation that the games share.
#pragma once

#include <pitlab/core/game.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitlab::internal {

// Reads a position's space-separated fields from left to right. Bad input throws an InputError that
// shows the text and an example. A `what` parameter names the field in that message.
class PositionReader {
 public:
  PositionReader(std::string_view text, std::string example);

  [[noreturn]] void fail(const std::string& reason) const;

  std::string field(std::string_view what);
  // Parses `count` comma-separated numbers, each from 0 to `max`.
  std::vector<int> numbers(std::string_view text, std::size_t count, int max,
                           std::string_view what) const;
  // Reads a mancala board, `a,b,c/d,e,f`, with `holes` per row and at most `max` counters in all.
  std::vector<int> rows(int holes, int max);
  Mover mover(bool lot_allowed);
  // An optional field, `key=N` or a flag's bare name, is consumed only if it comes next.
  std::optional<int> setting(std::string_view key, int min, int max);
  bool flag(std::string_view name);
  // Fails if a field is still unread, and says that only `optional_fields` may follow the mover.
  void finish(std::string_view optional_fields) const;

 private:
  [[nodiscard]] int number(std::string_view text, int min, int max, std::string_view what) const;

  std::string text_;
  std::string example_;
  std::vector<std::string> fields_;
  std::size_t next_ = 0;
};

// Returns "1" or "2" for a player, "lot" for chance, and "-" in a finished game.
std::string mover_text(Mover mover);

// Conversions between a list of counters per hole and two words that hold one byte per hole.
std::vector<int> unpack_rows(const std::array<std::uint64_t, 2>& rows, int holes);
std::array<std::uint64_t, 2> pack_rows(const std::vector<int>& counts);
// Writes a mancala board as `a,b,c/d,e,f`.
std::string rows_text(const std::vector<int>& counts);

}  // namespace pitlab::internal
