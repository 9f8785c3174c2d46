// Internal. What a run stores. docs/reference/formats.md describes the format.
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

// A finished game. Games 2n and 2n + 1 are a pair. The texts are views, into the UnpackedGames
// or the Referee that the record came from.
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
  std::string_view moves;  // A Referee leaves this empty, since its Match has the moves.
  std::array<Effort, 2> effort;
  std::string_view search_info_bytes;
  std::string_view budget{};  // Empty unless the run has a list of budgets.
  // Only UnpackedGames sets these: the moves as varints, and the texts that those are indices into.
  std::string_view move_numbers{};
  std::span<const std::string_view> move_texts{};

  static void write_search_infos(std::span<const SearchInfo> search_infos, std::string& bytes);
  [[nodiscard]] std::vector<SearchInfo> search_infos() const;
  // Whether its last position shows its result.
  [[nodiscard]] bool was_played_out() const {
    return ending != Ending::kByForfeit && ending != Ending::kByProof;
  }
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
