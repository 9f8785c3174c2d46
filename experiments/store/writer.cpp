#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/experiments/store/writer.hpp>

#include <fmt/format.h>

#include <limits>

namespace pitlab::internal {
namespace {

constexpr std::array kAllSeries{Series::kNotes, Series::kGames};
constexpr std::int64_t kEndless = std::numeric_limits<std::int64_t>::max();

constexpr const char* kLockName = ".writer.lock";

std::filesystem::path back_up_damaged_files(const std::filesystem::path& folder) {
  std::filesystem::path kept;
  for (int number = 1;; ++number) {
    kept = folder / fmt::format("damaged-{}", number);
    if (create_directory(kept)) break;
  }
  for (const char* suffix : {"", "-recent", "-wal", "-journal"}) {
    const std::string name = std::string(kArchiveName) + suffix;
    if (exists(folder / name)) copy_file(folder / name, kept / name);
  }
  return kept;
}

}  // namespace

StoreWriter::StoreWriter(const std::filesystem::path& folder,
                         const std::function<void()>& when_locked)
    : folder_(folder), lock_(folder / kLockName) {
  if (!lock_.try_lock())
    throw InputError("another pitlab is already writing to " + folder.string());
  if (when_locked) when_locked();
  if (exists(folder / kArchiveName)) store_.emplace(folder);
  if (store_ && store_->archive().empty()) store_.reset();
}

std::vector<Stage> StoreWriter::stages() {
  return store_ ? store_->archive().stages() : std::vector<Stage>();
}

std::int64_t StoreWriter::end_of_games() {
  if (!store_) return 0;
  std::int64_t end = store_->archive().end_of_games();
  for (const Journal::Frame& frame : store_->journal().frames(Series::kGames))
    end = std::max(end, frame.end);
  return end;
}

void StoreWriter::mark_stored(Series series, std::int64_t begin, std::int64_t end) {
  IdRanges& ranges = stored_[static_cast<int>(series)];
  if (const auto after = ranges.find(end); after != ranges.end()) {
    end = after->second;
    ranges.erase(after);
  }
  const auto next = ranges.upper_bound(begin);
  if (next != ranges.begin() && std::prev(next)->second == begin) begin = std::prev(next)->first;
  ranges[begin] = end;
}

std::pair<std::int64_t, std::int64_t> StoreWriter::first_gap(Series series,
                                                             std::int64_t begin) const {
  const IdRanges& ranges = stored_[static_cast<int>(series)];
  const auto next = ranges.upper_bound(begin);
  return {next == ranges.begin() ? begin : std::max(begin, std::prev(next)->second),
          next == ranges.end() ? kEndless : next->first};
}

std::int64_t StoreWriter::game_count() const {
  std::int64_t count = 0;
  for (const auto& [begin, end] : stored_[static_cast<int>(Series::kGames)]) count += end - begin;
  return count;
}

std::optional<Damage> StoreWriter::salvage(const std::function<void(Series, const Batch&)>& keep) {
  Archive& archive = store_->archive();
  std::optional<Damage> damage;
  stored_ = {};
  for (const Series series : kAllSeries) {
    // After a damaged row, the scan starts again at the next id. Each note builds on those before
    // it, so none after a damaged one is kept.
    for (std::int64_t next = 0; next <= archive.id_bound(series); ++next) {
      bool in_callback = false;
      try {
        throw_if_stopped();
        archive.scan(series, next, [&](const Batch& batch) {
          if (series == Series::kNotes && batch.begin != next)
            throw Damage(archive.path(), "a note is missing");
          in_callback = true;
          keep(series, batch);
          in_callback = false;
          next = batch.end;
          mark_stored(series, batch.begin, next);
          return true;
        });
        break;
      } catch (const Damage& found) {
        if (in_callback) throw;
        if (!damage) damage = found;
        if (series == Series::kNotes) break;
      }
    }
  }
  try {
    archive.check_structure();
  } catch (const Damage& found) {
    if (!damage) damage = found;
  }
  if (!damage && first_gap(Series::kNotes, 0).first < archive.seal().count(Series::kNotes))
    damage.emplace(archive.path(), "a note is missing");
  return damage;
}

void StoreWriter::begin(std::optional<Stage> stage) {
  std::optional<Damage> damage;
  if (store_) {
    damage = salvage([](Series /*series*/, const Batch& /*batch*/) {});
    if (const auto& found = damage ? damage : store_->journal().damage()) {
      check_writable(folder_ / kArchiveName);
      const std::filesystem::path kept = back_up_damaged_files(folder_);
      log_warning(
          fmt::format("{}. The games that were lost will be played again. The files are kept as "
                      "they were in {}",
                      found->what(), kept.string()));
      if (!stage) {
        stage = stages().back();
        stage->provenance.changes.clear();
      }
      stage->provenance.warnings.push_back(
          fmt::format("the store was damaged, and the games that it had lost were played again. {} "
                      "has the files as they were.",
                      kept.filename().string()));
    }
    if (!damage) store_->archive().merge_sqlite_log();
  }
  const bool rebuild = !store_ || damage || store_->archive().is_of_older_format();
  if (!rebuild && !stage && !exists(folder_ / kJournalName)) return;

  ArchiveDraft draft(folder_ / kArchiveName, rebuild ? nullptr : &store_->archive());
  if (rebuild && store_) {
    for (const Stage& earlier : stages()) draft.add(earlier);
    salvage([&](Series series, const Batch& batch) { draft.add(series, batch); });
  }
  if (stage) draft.add(*stage);
  if (!store_) return replace_archive(draft);
  for (const Series series : kAllSeries) {
    for (const Journal::Frame& frame : store_->journal().frames(series))
      mark_stored(series, frame.begin, frame.end);
  }
  copy_journal(draft);
  replace_archive(draft);
}

bool StoreWriter::is_writing(const std::filesystem::path& folder) {
  std::error_code missing;
  // The holder of a FileLock rewrites the file every second.
  const auto last_heartbeat = last_write_time(folder / kLockName, missing);
  return !missing && std::chrono::file_clock::now() - last_heartbeat < std::chrono::seconds(5);
}

void StoreWriter::check_lock() {
  if (!lock_.held()) {
    throw std::runtime_error("another pitlab took over " + folder_.string() +
                             " while this one was suspended");
  }
}

void StoreWriter::add(Series series, const Batch& batch) {
  const double now = clock_.seconds();
  if (now >= next_lock_check_) {
    check_lock();
    next_lock_check_ = now + 0.1;
  }
  if (store_->journal().bytes() == 0) check_writable(folder_ / kArchiveName);
  store_->journal().append(series, batch);
  mark_stored(series, batch.begin, batch.end);
  if (now < next_checkpoint_) return;
  // Each checkpoint copies the whole archive, so the time between them keeps growing.
  checkpoint();
  next_checkpoint_ = 4 * clock_.seconds();
}

void StoreWriter::discard_games_from(std::int64_t id) {
  if (first_gap(Series::kGames, id) != std::pair(id, kEndless)) checkpoint(id);
}

void StoreWriter::finish() {
  if (store_ && store_->journal().bytes() > 0) checkpoint();
}

void StoreWriter::finish_if_small() noexcept {
  constexpr std::uintmax_t kSmallBytes = 64 << 20;
  try {
    const StopsIgnored even_after_ctrl_c;
    if (store_ && store_->journal().bytes() + file_size(folder_ / kArchiveName) < kSmallBytes)
      finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run's error matters more.
  }
}

void StoreWriter::checkpoint(std::optional<std::int64_t> discard_from) {
  check_lock();
  ArchiveDraft draft(folder_ / kArchiveName, &store_->archive());
  copy_journal(draft);
  if (discard_from) {
    draft.discard_games_from(*discard_from);
    IdRanges& games = stored_[static_cast<int>(Series::kGames)];
    games.erase(games.lower_bound(*discard_from), games.end());
    if (!games.empty()) games.rbegin()->second = std::min(games.rbegin()->second, *discard_from);
  }
  replace_archive(draft);
}

void StoreWriter::copy_journal(ArchiveDraft& draft) {
  for (const Series series : kAllSeries) {
    for (const Journal::Frame& frame : store_->journal().frames(series)) {
      // Notes beyond one that was lost mean nothing.
      if (series == Series::kNotes && frame.begin > first_gap(series, 0).first) break;
      throw_if_stopped();
      draft.add(series, store_->read(series, frame));
    }
  }
  IdRanges& notes = stored_[static_cast<int>(Series::kNotes)];
  notes.erase(notes.upper_bound(0), notes.end());
}

void StoreWriter::replace_archive(ArchiveDraft& draft) {
  draft.seal(first_gap(Series::kGames, 0).first, first_gap(Series::kNotes, 0).first);
  check_lock();
  draft.commit();
  store_.reset();
  remove(folder_ / kJournalName);
  remove_sqlite_log(folder_ / kArchiveName);
  store_.emplace(folder_);
}

}  // namespace pitlab::internal
