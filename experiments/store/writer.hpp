// Internal. The one writer of a run. Games go to the journal as they finish, and from time to time
// into a new run.sqlite, which takes the old one's name. So no kill can harm what is stored.
#pragma once

#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/store/store.hpp>

namespace pitlab::internal {

class StoreWriter {
 public:
  // Takes the folder's lock, and changes nothing else. Throws InputError if another has it.
  explicit StoreWriter(const std::filesystem::path& folder);
  // Whether any writer has the folder. One that was killed seems to for a few seconds more.
  static bool is_writing(const std::filesystem::path& folder);

  // The stages that are stored. A new run has none.
  [[nodiscard]] std::vector<Stage> stages();
  // Checks all that is stored, and drops what is damaged; migrates an older format; and adds any
  // stage. `prepare` is called first, with any existing store. Call this before the methods below.
  void begin(const std::optional<Stage>& stage, const std::function<void(Store&)>& prepare);

  // The reference is valid until the next write.
  Store& store() { return *store_; }
  [[nodiscard]] std::int64_t game_count() const;
  // The first range of ids from `begin` on that the series lacks. It may run to the largest id.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> first_gap(Series series,
                                                                std::int64_t begin) const;

  void add(Series series, const Batch& batch);
  void discard_games_from(std::int64_t id);
  // Leaves the whole run in run.sqlite.
  void finish();
  // Calls `finish` for a run that is cut short, unless that would be slow. The games are as safe in
  // the journal.
  void tidy_if_quick() noexcept;

 private:
  // Maps the first id of each range to the id after its last.
  using IdRanges = std::map<std::int64_t, std::int64_t>;

  void mark_stored(Series series, std::int64_t begin, std::int64_t end);
  // Calls `keep` for each intact entry of the archive. Returns the first damage that it finds.
  std::optional<Damage> salvage(const std::function<void(Series, const Entry&)>& keep);
  void replace_archive(ArchiveDraft& draft, std::optional<std::int64_t> discard_from = {});
  // Moves the journal into a new archive.
  void checkpoint(std::optional<std::int64_t> discard_from = {});
  void check_lock();

  std::filesystem::path folder_;
  FileLock lock_;
  std::optional<Store> store_;
  std::array<IdRanges, 2> stored_;
  Stopwatch clock_;
  double next_checkpoint_ = 0.25;
  double next_lock_check_ = 0;
};

}  // namespace pitlab::internal
