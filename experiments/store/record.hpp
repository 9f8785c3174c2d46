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

// Hashes of the moves played in fixed games, which tell whether two builds play alike. A key is a
// stock game and a stock agent or option, as in "choko.mcts". See agents/signature.hpp.
using Signatures = std::map<std::string, std::string>;

// Format 1 stored no signatures, but one count of the nodes in some fixed games. Release 1.0.0
// always stored this count, and the builds before it stored others.
inline constexpr std::uint64_t kNodeCountOfRelease1_0 = 59378;
// The signatures that stand in for that count when such a run is resumed.
const Signatures& signatures_of_release_1_0();

// The digest of one part of a user's code. An empty digest matches any other.
struct CodeDigest {
  std::string owner;  // Such as "agent 'mine'" or "game 'nim'".
  std::string part;   // Such as "the file engine.py".
  std::string digest;

  bool operator==(const CodeDigest&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.owner, self.part, self.digest); }
};

// What a stage knows of the code that played. Formats 1 and 2 have none of it.
struct Provenance {
  std::vector<CodeDigest> code;
  std::vector<std::string> changes;   // Since the previous stage, which the user allowed.
  std::int64_t first_game = 0;        // Games from this id on were played since any such change.
  std::vector<std::string> warnings;  // Those given as the stage began.

  static void fields(auto& self, auto& visit) {
    visit(self.code, self.changes, self.first_game, self.warnings);
  }
};

// A run gains a stage when it is started, extended, or taken over by another build.
struct Stage {
  std::string config;  // JSON, with every default filled in.
  std::string version;
  // All the signatures as one number, for reports. Up to release 1.1.0 it was a count of nodes.
  std::uint64_t signature = 0;
  std::optional<Signatures> signatures{};  // Format 1 had none.
  std::string started{};                   // The date and time, in UTC.
  Provenance provenance{};

  // If a later stage's build plays differently, returns a phrase that names the changed signature.
  [[nodiscard]] std::optional<std::string> signature_mismatch(const Stage& later) const;
};

// A run has two numbered series: its games, and the notes that its kind of experiment makes as it
// goes, such as the values of a tune's trials.
enum class Series : std::uint8_t { kGames, kNotes };

// One game or one note, as it is stored.
struct Entry {
  std::int64_t id = 0;
  int half_points = 0;  // A game's score for the first player, doubled: 2, 1 or 0.
  std::string_view bytes;
  std::uint64_t checksum = 0;

  static Entry make(std::int64_t id, std::string_view bytes, int half_points = 0) {
    return {id, half_points, bytes, checksum_of(bytes, combine(id, half_points))};
  }
  [[nodiscard]] bool intact() const { return checksum == make(id, bytes, half_points).checksum; }
};

// The serialised entries with ids from `begin` up to `end`.
struct Batch {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::string bytes{};

  // The entry must have the id `end`.
  void add(const Entry& entry) {
    ByteWriter{bytes}(entry.half_points, entry.bytes, entry.checksum);
    ++end;
  }

  void add_new(std::string_view content, int half_points = 0) {
    add(Entry::make(end, content, half_points));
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

// A finished game. Games 2n and 2n + 1 are a pair. The texts are views, into the Entry that was
// read or into the Referee that played the game.
struct GameRecord {
  std::int64_t id = 0;
  int half_points = 0;                      // The first player's score, doubled.
  std::string_view game;                    // The rule set.
  std::array<std::string_view, 2> players;  // The agents' labels, by seat.
  std::string_view start;         // The position that `moves` start from; empty for the usual one.
  std::uint64_t opening_key = 0;  // A hash of the position after the opening.
  int opening_plies = 0;
  Ending ending = Ending::kByRules;
  std::string_view end;  // Why the game ended, in the words of games.csv.
  int plies = 0;
  std::string_view moves;
  std::array<Effort, 2> effort;
  std::string_view search_info_bytes;
  std::string_view budget{};  // Empty unless the run has a list of budgets.

  static GameRecord read(const Entry& entry);
  static void write_search_infos(std::span<const SearchInfo> search_infos, std::string& bytes);
  // Serialises the record into `bytes`, replacing what was there.
  void write(std::string& bytes) const;
  [[nodiscard]] std::vector<SearchInfo> search_infos() const;
  // Equal for games with the same opening_key and the same moves.
  [[nodiscard]] std::uint64_t fingerprint() const { return checksum_of(moves, opening_key); }
};

// The first player's doubled score. `winner` is 1, 2, or 0 for a draw.
constexpr int half_points_for(int winner) { return winner == 0 ? 1 : 4 - 2 * winner; }

// The two games that are played from one opening, with the seats swapped.
struct GamePair : std::span<const GameRecord, 2> {
  using span::span;

  [[nodiscard]] std::int64_t number() const { return front().id / 2; }
  // The total of the agent who is player 1 in the first game: 0 to 4.
  [[nodiscard]] int half_points() const { return front().half_points + 2 - back().half_points; }
  [[nodiscard]] double score() const { return half_points() / 4.0; }
  [[nodiscard]] std::uint64_t fingerprint() const {
    return combine(front().fingerprint(), back().fingerprint());
  }
};

}  // namespace pitlab::internal
