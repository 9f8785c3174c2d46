// Internal. The one writer of a run. Games go to the journal as they finish, and from time to time
// into a new run.sqlite, which takes the old one's name. So no kill can harm what is stored.
#pragma once

#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/store/store.hpp>

namespace pitlab::internal {

class StoreWriter {
 public:
  // Takes the folder's lock, calls any `when_locked`, and then opens the store. Changes nothing
  // else. Throws InputError if the lock is taken.
  explicit StoreWriter(const std::filesystem::path& folder,
                       const std::function<void()>& when_locked = {});
  // Whether any writer holds the lock. This stays true for a few seconds after a writer is killed.
  static bool is_writing(const std::filesystem::path& folder);

  // An id above that of every stored game.
  [[nodiscard]] std::int64_t end_of_games();
  // The stages that are stored. A new run has none.
  [[nodiscard]] std::vector<Stage> stages();
  // The reference is valid until the next write. A new run has no store before `begin`.
  Store& store() { return *store_; }
  // Checks all that is stored, and drops what is damaged; migrates an older format; and adds any
  // stage. Damage is noted in a stage too. Call this before the methods below.
  void begin(std::optional<Stage> stage);

  [[nodiscard]] std::int64_t game_count() const;
  // The first range of ids from `begin` on that the series lacks. It may run to the largest id.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> first_gap(Series series,
                                                                std::int64_t begin) const;

  void add(Series series, const Batch& batch);
  void discard_games_from(std::int64_t id);
  // Leaves the whole run in run.sqlite.
  void finish();
  // For a run that was cut short. Calls `finish` unless the run is so large that copying it would
  // delay the exit. The games are as safe in the journal.
  void finish_if_small() noexcept;

 private:
  // Maps the first id of each range to the id after its last.
  using IdRanges = std::map<std::int64_t, std::int64_t>;

  void mark_stored(Series series, std::int64_t begin, std::int64_t end);
  // Calls `keep` for each intact batch of the archive. Returns the first damage that it finds.
  std::optional<Damage> salvage(const std::function<void(Series, const Batch&)>& keep);
  void copy_journal(ArchiveDraft& draft);
  // Puts the draft in the archive's place, and deletes the journal.
  void replace_archive(ArchiveDraft& draft);
  // Moves the journal into a new archive, without any games from the id `discard_from` on.
  void checkpoint(std::optional<std::int64_t> discard_from = {});
  void check_lock();

  std::filesystem::path folder_;
  FileLock lock_;
  std::optional<Store> store_;
  std::array<IdRanges, 2> stored_;  // By Series.
  Stopwatch clock_;
  double next_checkpoint_ = 0.25;  // Both times are in seconds on `clock_`.
  double next_lock_check_ = 0;
};

}  // namespace pitlab::internal
