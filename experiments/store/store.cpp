#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/store/store.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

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

Batch Store::read(Series series, const Journal::Frame& frame) const {
  Batch batch = journal_.read(frame);
  if (archive_.is_of_older_format()) return batch_from_format_2(series, batch);
  return batch;
}

void Store::scan(Series series, std::int64_t begin, std::int64_t end,
                 const Archive::Visitor& visit) {
  bool wants_more = true;
  const auto take = [&](Batch batch) {
    if (batch.begin > begin) return false;
    throw_if_stopped();
    begin = batch.end;
    wants_more = visit(std::move(batch));
    return wants_more && begin < end;
  };
  const auto& frames = journal_.frames(series);
  while (wants_more && begin < end) {
    const std::int64_t reached = begin;
    const auto frame = std::ranges::upper_bound(frames, reached, {}, &Journal::Frame::end);
    if (frame != frames.end() && frame->begin <= reached) {
      take(read(series, *frame));
    } else {
      archive_.scan(series, reached, take);
    }
    if (begin == reached) break;  // Neither file has the next id.
  }
}

std::unique_ptr<UnpackedGames> Store::batch_of_game(std::int64_t id) {
  std::unique_ptr<UnpackedGames> found;
  scan(Series::kGames, id, id + 1, [&](Batch batch) {
    found = std::make_unique<UnpackedGames>(std::move(batch));
    return false;
  });
  return found;
}

std::int64_t Store::scan_games(std::int64_t begin, std::int64_t end,
                               const std::function<bool(std::span<const GameRecord>)>& visit) {
  // Small batches are visited together, so that a visitor has enough games to keep threads busy.
  constexpr std::size_t kMinGames = 256;
  std::deque<UnpackedGames> batches;
  std::vector<GameRecord> records;
  bool wants_more = true;
  const auto visit_pairs = [&] {
    const auto paired = std::ssize(records) / 2 * 2;
    if (paired > 0) wants_more = visit(std::span(records).first(paired));
    records.erase(records.begin(), records.begin() + paired);
    while (batches.size() > records.size()) batches.pop_front();
  };
  scan(Series::kGames, begin, end, [&](Batch batch) {
    const std::int64_t skipped = begin - batch.begin;
    const auto unpacked = batches.emplace_back(std::move(batch)).records().subspan(skipped);
    const auto count = std::min(std::ssize(unpacked), end - begin);
    records.insert(records.end(), unpacked.begin(), unpacked.begin() + count);
    begin += count;
    if (records.size() >= kMinGames) visit_pairs();
    return wants_more;
  });
  if (wants_more) visit_pairs();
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
      batch.for_each_note([&](std::int64_t own_id, std::string_view note) {
        if (own_id >= id) notes_.emplace_back(note);
      });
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
