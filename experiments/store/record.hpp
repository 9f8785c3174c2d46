// Internal. What a run stores, and its form as bytes. docs/runs.md describes the format.
#pragma once

#include <pitlab/agents/match/match.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/experiments/store/bytes.hpp>

#include <filesystem>
#include <map>

namespace pitlab::internal {

// A stored file is not as it was written. The command line exits 1.
class Damage : public std::runtime_error {
 public:
  Damage(const std::filesystem::path& file, const std::string& what)
      : std::runtime_error(file.string() + " is damaged: " + what) {}
};

// By "GAME.AGENT".
using Signatures = std::map<std::string, std::string>;

// A run gains a stage when it is started, extended, or taken over by another build.
struct Stage {
  std::string config;  // Resolved JSON.
  std::string version;
  std::uint64_t signature = 0;  // Stands for the build in reports. Up to 1.1.0, a count of nodes.
  std::optional<Signatures> signatures{};  // Format 1 had none.
  std::string started{};

  // How the agents of a later stage play differently, if they do.
  [[nodiscard]] std::optional<std::string> change_of_play(const Stage& later) const;
};

// A run has two numbered series: its games, and the notes that its kind of experiment makes as it
// goes, such as the values of a tune's trials.
enum class Series : std::uint8_t { kGames, kNotes };

struct Entry {
  std::int64_t id = 0;
  int half_points = 0;  // A game's, for the first player: 2, 1 or 0.
  std::string_view bytes;
  std::uint64_t checksum = 0;

  [[nodiscard]] std::uint64_t right_checksum() const {
    return checksum_of(bytes, combine(id, half_points));
  }
};

// Entries with ids in a row.
struct Batch {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::string bytes{};

  void add(const Entry& entry) {
    ByteWriter{bytes}(entry.half_points, entry.bytes, entry.checksum);
    ++end;
  }

  void add_new(std::string_view content, int half_points = 0) {
    Entry entry{end, half_points, content};
    entry.checksum = entry.right_checksum();
    add(entry);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    ByteReader read(bytes);
    for (Entry entry{begin, 0, {}}; entry.id < end; ++entry.id) {
      read(entry.half_points, entry.bytes, entry.checksum);
      visit(entry);
    }
  }

  static void fields(auto& self, auto& visit) { visit(self.begin, self.end, self.bytes); }
};

// Games 2n and 2n + 1 are a pair. The texts are views, of an entry or of whatever played the game.
struct GameRecord {
  std::int64_t id = 0;
  int half_points = 0;
  std::string_view game;
  std::array<std::string_view, 2> players;
  std::string_view start;
  std::uint64_t opening_key = 0;
  int opening_plies = 0;
  Ending ending = Ending::kByRules;
  std::string_view end;
  int plies = 0;
  std::string_view moves;
  std::array<Effort, 2> effort;
  std::string_view search_info_bytes;

  static GameRecord of(const Entry& entry);
  static void write_search_infos(std::span<const SearchInfo> search_infos, std::string& bytes);
  // Replaces `bytes` with the entry's.
  void write(std::string& bytes) const;
  [[nodiscard]] std::vector<SearchInfo> search_infos() const;
  // Equal for games that are the same move for move.
  [[nodiscard]] std::uint64_t fingerprint() const { return checksum_of(moves, opening_key); }
};

constexpr int half_points_for(int winner) { return winner == 0 ? 1 : 4 - 2 * winner; }

// Views of two records.
struct GamePair : std::span<const GameRecord, 2> {
  using span::span;

  [[nodiscard]] std::int64_t number() const { return front().id / 2; }
  // Of the agent who started the first game: 0 to 4.
  [[nodiscard]] int half_points() const { return front().half_points + 2 - back().half_points; }
  [[nodiscard]] double score() const { return half_points() / 4.0; }
  [[nodiscard]] std::uint64_t fingerprint() const {
    return combine(front().fingerprint(), back().fingerprint());
  }
};

}  // namespace pitlab::internal
