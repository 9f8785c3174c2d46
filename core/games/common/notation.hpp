// Internal. Reading and writing the parts of position notation that the games share.
#pragma once

#include <pitlab/core/capabilities/sowing_display.hpp>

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
  // Reads a field `a,b`: player 1's number and player 2's, each from 0 to `max`.
  std::vector<int> number_per_player(std::string_view what, int max);
  // Reads a mancala board, `a,b,c/d,e,f`, with `holes` per row and at most `max` counters in all.
  std::vector<int> rows(int holes, int max);
  // Reads who is to move: 1, 2 or, in a game with chance moves, "lot".
  Mover mover(bool lot_allowed = false);
  // An optional field, `key=N` or a flag's bare name, is consumed only if it comes next.
  std::optional<int> setting(std::string_view key, int min, int max);
  bool flag(std::string_view name);
  // Fails if a field is still unread, and says that only `optional_fields` may follow the mover.
  void finish(std::string_view optional_fields) const;

 private:
  [[nodiscard]] int number(std::string_view text, int min, int max, std::string_view what) const;
  // Parses `count` comma-separated numbers, each from 0 to `max`.
  std::vector<int> numbers(std::string_view text, std::size_t count, int max,
                           std::string_view what) const;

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
// Writes the rows, captures and mover that begin a mancala position, as in `4,4,4/0,5,5 0,2 1`.
std::string sowing_position_text(const SowingBoard& board, Mover mover);

}  // namespace pitlab::internal
