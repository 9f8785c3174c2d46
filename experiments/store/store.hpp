// Internal. Reads a run's Archive and Journal as one, as they were when they were opened. It writes
// nothing, and the run may still be going, on any host.
#pragma once

#include <pitlab/experiments/store/archive.hpp>
#include <pitlab/experiments/store/journal.hpp>
#include <pitlab/experiments/store/packed_games.hpp>

namespace pitlab::internal {

class Store {
 public:
  struct ScanEnd {
    std::int64_t next_id;  // The id after the last game that was read.
    bool by_visitor;       // Whether the scan ended because `visit` returned false.
  };

  // Throws InputError for a folder without a run, or with one of a newer format; and Damage.
  explicit Store(const std::filesystem::path& folder);

  Archive& archive() { return archive_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  Journal& journal() { return journal_; }
  // A number that changes whenever anything is added to the run or removed from it.
  [[nodiscard]] std::uint64_t token() const {
    return combine(archive_.seal().token, journal_.bytes());
  }
  std::int64_t game_count();

  // A frame of the journal, in today's format.
  [[nodiscard]] Batch read(Series series, const Journal::Frame& frame) const;
  // Visits the batches that have the ids from `begin` up to `end` or the first that is missing,
  // until `visit` returns false. The first and the last may have other ids too. Throws Damage.
  void scan(Series series, std::int64_t begin, std::int64_t end, const Archive::Visitor& visit);
  // The batch that has this game, or null if the game is missing.
  std::unique_ptr<UnpackedGames> batch_of_game(std::int64_t id);
  // Scans the games from an even id as records, in whole pairs. Returns the id after the last game
  // that it read.
  std::int64_t scan_games(std::int64_t begin, std::int64_t end,
                          const std::function<bool(std::span<const GameRecord>)>& visit);
  ScanEnd scan_pairs(std::int64_t begin, std::int64_t end,
                     const std::function<bool(const GamePair&)>& visit);
  // The note with this id, if there is one. Notes are read ahead, so asking in order is quick.
  std::optional<std::string> note(std::int64_t id);

  // Whether a missing entry was once in the store. Throws Damage if it is missing because the
  // file's structure is broken.
  bool was_removed(Series series, std::int64_t id);

 private:
  Journal journal_;
  Archive archive_;
  std::int64_t first_note_ = 0;  // The id of the first of `notes_`, which were read ahead.
  std::vector<std::string> notes_;
};

}  // namespace pitlab::internal
