#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/store/store.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Small enough for the games, and their replays, to stay in the processor's cache.
constexpr std::size_t kBatchBytes = 128 << 10;

std::filesystem::path archive_in(const std::filesystem::path& folder) {
  if (std::error_code error; !is_regular_file(folder / kArchiveName, error)) {
    throw InputError(
        fmt::format("{} is not a run's folder: it has no {}", folder.string(), kArchiveName));
  }
  return folder / kArchiveName;
}

}  // namespace

Store::Store(const std::filesystem::path& folder)
    : journal_(folder / kJournalName), archive_(archive_in(folder)) {
  journal_.load(archive_.seal().token);
}

std::int64_t Store::game_count() {
  std::int64_t count = archive_.game_count();
  for (const Journal::Frame& frame : journal_.frames(Series::kGames))
    count += frame.end - frame.begin;
  return count;
}

void Store::scan(Series series, std::int64_t begin, std::int64_t end,
                 const std::function<bool(const Batch&)>& visit) {
  Batch batch{begin, begin};
  bool wants_more = true;
  const auto take = [&](const Entry& entry) {
    if (!wants_more || entry.id != batch.end || entry.id >= end) return false;
    batch.add(entry);
    if (batch.bytes.size() >= kBatchBytes && batch.end % 2 == 0) {
      throw_if_stopped();
      wants_more = visit(batch);
      batch.begin = batch.end;
      batch.bytes.clear();
    }
    return wants_more;
  };
  const auto& frames = journal_.frames(series);
  while (wants_more && batch.end < end) {
    const std::int64_t reached = batch.end;
    const auto frame = std::ranges::upper_bound(frames, reached, {}, &Journal::Frame::end);
    if (frame != frames.end() && frame->begin <= reached) {
      journal_.read(*frame).for_each(take);
    } else {
      archive_.scan(series, reached, take);
    }
    if (batch.end == reached) break;  // Neither file has the next entry.
  }
  if (wants_more && batch.end > batch.begin) visit(batch);
}

std::int64_t Store::scan_games(std::int64_t begin, std::int64_t end,
                               const std::function<bool(std::span<const GameRecord>)>& visit) {
  std::vector<GameRecord> records;
  scan(Series::kGames, begin, end, [&](const Batch& batch) {
    records.clear();
    batch.for_each([&](const Entry& entry) { records.push_back(GameRecord::read(entry)); });
    begin = batch.end;
    return visit(std::span(records).first(records.size() / 2 * 2));
  });
  return begin;
}

Store::ScanEnd Store::scan_pairs(std::int64_t begin, std::int64_t end,
                                 const std::function<bool(const GamePair&)>& visit) {
  std::optional<std::int64_t> stopped_at;
  const std::int64_t reached = scan_games(begin, end, [&](std::span<const GameRecord> records) {
    for (std::size_t i = 0; i < records.size(); i += 2) {
      if (visit(GamePair(&records[i], 2))) continue;
      stopped_at = records[i].id + 2;
      return false;
    }
    return true;
  });
  return {stopped_at.value_or(reached), stopped_at.has_value()};
}

std::optional<std::string> Store::note(std::int64_t id) {
  constexpr int kReadAhead = 1024;
  if (id < first_note_ || id >= first_note_ + std::ssize(notes_)) {
    first_note_ = id;
    notes_.clear();
    scan(Series::kNotes, id, id + kReadAhead, [&](const Batch& batch) {
      batch.for_each([&](const Entry& entry) { notes_.emplace_back(entry.bytes); });
      return true;
    });
  }
  if (!notes_.empty()) return notes_[id - first_note_];
  if (was_removed(Series::kNotes, id))
    throw Damage(archive_.path(), fmt::format("note {} is missing", id));
  return {};
}

bool Store::was_removed(Series series, std::int64_t id) {
  const bool sealed = id < archive_.seal().count(series);
  if (sealed || archive_.is_format_1()) archive_.check_structure();
  return sealed;
}

}  // namespace pitlab::internal
