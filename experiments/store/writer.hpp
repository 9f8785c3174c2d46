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
  static bool is_at_work(const std::filesystem::path& folder);

  // Empty for a new run.
  [[nodiscard]] std::vector<Stage> stages();
  // Checks all that is stored, and drops what is damaged; migrates an older format; and adds any
  // stage. Everything below must come after this.
  void begin(const std::optional<Stage>& stage, const std::function<void(Store&)>& prepare);

  // It lasts until the next write.
  Store& store() { return *store_; }
  [[nodiscard]] std::int64_t game_count() const;
  // The first stretch of ids from `begin` that the series lacks. It may be endless.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> gap(Series series, std::int64_t begin) const;

  void add(Series series, const Batch& batch);
  void discard_games_from(std::int64_t id);
  // Leaves the whole run in run.sqlite.
  void finish();
  // The same for a run that is cut short, if it can be done in a moment. The journal is as safe.
  void tidy_if_quick() noexcept;

 private:
  // Stretches of ids, from their first to beyond their last.
  using Stretches = std::map<std::int64_t, std::int64_t>;

  void mark(Series series, std::int64_t begin, std::int64_t end);
  // Hands over the archive's entries that are whole. Returns the first damage found.
  std::optional<Damage> salvage(const std::function<void(Series, const Entry&)>& keep);
  void replace_archive(ArchiveDraft& draft, std::optional<std::int64_t> discard_from = {});
  void fold(std::optional<std::int64_t> discard_from = {});
  void check_lock();

  std::filesystem::path folder_;
  FileLock lock_;
  std::optional<Store> store_;
  std::array<Stretches, 2> stored_;
  Stopwatch clock_;
  double next_fold_ = 0.25;
  double next_check_ = 0;
};

}  // namespace pitlab::internal
