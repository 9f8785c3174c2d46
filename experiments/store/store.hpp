// Internal. A run's archive and journal, read as one, as they were when opened. The run may be
// going on, on any host, and nothing is written.
#pragma once

#include <pitlab/experiments/store/archive.hpp>
#include <pitlab/experiments/store/journal.hpp>

namespace pitlab::internal {

class Store {
 public:
  // Throws InputError for a folder without a run, or with one of a newer format; and Damage.
  explicit Store(const std::filesystem::path& folder);

  Archive& archive() { return archive_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  Journal& journal() { return journal_; }
  // It changes whenever the run does.
  [[nodiscard]] std::uint64_t token() const {
    return combine(archive_.seal().token, journal_.size());
  }
  std::int64_t game_count();

  // The entries from `begin` up to `end` or the first that is missing, in batches of bounded size,
  // until `visit` returns false. A batch of games from an even id splits no pair. Throws Damage.
  void scan(Series series, std::int64_t begin, std::int64_t end,
            const std::function<bool(const Batch&)>& visit);
  // The same for whole pairs of games. Returns the id at which it stopped.
  std::int64_t scan_games(std::int64_t begin, std::int64_t end,
                          const std::function<bool(std::span<const GameRecord>)>& visit);
  // Nothing if there is none. Notes that are asked for in order are quick.
  std::optional<std::string> note(std::int64_t id);

  // For an entry that is missing: whether it was once there. Throws Damage unless it was deleted.
  bool was_removed(Series series, std::int64_t id);

 private:
  Journal journal_;
  Archive archive_;
  std::int64_t first_note_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace pitlab::internal
