// Internal. The unit in which a run stores things, and in which MPI ranks send them.
#pragma once

#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/experiments/store/bytes.hpp>

namespace pitlab::internal {

// A run has two numbered series: its games, and the notes that its kind of experiment makes as it
// goes, such as the values of a tune's trials.
enum class Series : std::uint8_t { kGames, kNotes };

// The games or the notes with ids from `begin` up to `end`. packed_games.hpp writes and reads the
// bytes of games.
struct Batch {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::string bytes{};

  [[nodiscard]] std::int64_t size() const { return end - begin; }

  // The note gets the id `end`.
  void add_note(std::string_view note) {
    ByteWriter{bytes}(note);
    ++end;
  }

  // Calls visit(id, note).
  void for_each_note(auto visit) const {
    ByteReader read(bytes);
    for (std::int64_t id = begin; id < end; ++id) {
      std::string_view note;
      read(note);
      visit(id, note);
    }
  }

  static void fields(auto& self, auto& visit) { visit(self.begin, self.end, self.bytes); }
};

// The checksum of a row of run.sqlite. `detail` is the one other number that the row has, if any.
inline std::uint64_t row_checksum(std::int64_t id, std::string_view bytes,
                                  std::int64_t detail = 0) {
  return checksum_of(bytes, combine(id, detail));
}

}  // namespace pitlab::internal
