// Internal. The file run.sqlite, which holds all of a run but its latest games (see Journal). It is
// never changed in place, only replaced whole, so reading it takes no lock.
#pragma once

#include <pitlab/core/system/files.hpp>
#include <pitlab/experiments/store/batch.hpp>
#include <pitlab/experiments/store/database.hpp>
#include <pitlab/experiments/store/record.hpp>

#include <functional>

namespace pitlab::internal {

inline constexpr std::string_view kArchiveName = "run.sqlite";

// The table `seal`: a checksummed record of how much the file holds, so that lost rows are noticed.
struct Seal {
  // A hash of the content. A Journal stores the token of the archive that it extends.
  std::uint64_t token = 0;
  std::int64_t stages = 0;
  // For each Series, the number of entries from id 0 on that are there without a gap.
  std::array<std::int64_t, 2> contiguous{};

  [[nodiscard]] std::int64_t count(Series series) const {
    return contiguous[static_cast<int>(series)];
  }
  [[nodiscard]] std::uint64_t checksum() const {
    return combine(combine(token, stages), combine(contiguous[0], contiguous[1]));
  }
};

class Archive {
 public:
  // Returns false to end the scan.
  using Visitor = std::function<bool(Batch)>;

  // Throws InputError for a file that is not a run or is of a newer format, and Damage.
  explicit Archive(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Release 1.0.0 left an empty file if it was killed as it began.
  [[nodiscard]] bool empty() const { return format_ == 0; }
  // Format 1 is that of release 1.0.0. It has no checksums, no seal and no journal.
  [[nodiscard]] bool is_format_1() const { return format_ == 1; }
  [[nodiscard]] bool is_of_older_format() const;
  [[nodiscard]] const Seal& seal() const { return seal_; }
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  std::int64_t game_count();
  std::int64_t end_of_games();
  // Visits the batches in order of id, from the first that ends after `begin`. Throws Damage at a
  // row that is not as it was written.
  void scan(Series series, std::int64_t begin, const Visitor& visit);
  // An upper bound on the ids in the file, which holds even if the file is damaged.
  std::int64_t id_bound(Series series);
  // Throws Damage unless every page is in order.
  void check_structure();

  // Merges the write-ahead log that format 1 may have left into the file, and deletes the log. The
  // writer must do this first, or SQLite would apply the log to the file that replaces this one.
  void merge_sqlite_log();

  // Optional. A scan of format 1 calls this for each game, and it throws if the game is wrong.
  std::function<void(const GameRecord&)> check_format_1_game;

 private:
  void open();
  void read_stages();
  void scan_notes(std::int64_t begin, const Visitor& visit);
  void scan_games(std::int64_t begin, const Visitor& visit);
  void scan_older_games(std::int64_t begin, const Visitor& visit);
  GameRecord read_older_game(Statement& row, std::int64_t least_id);

  std::filesystem::path path_;
  std::optional<TemporaryFolder> copy_;  // Where a file of format 1 is read with its log.
  std::optional<Database> database_;
  std::uintmax_t bytes_ = 0;
  std::int64_t format_ = 0;
  Seal seal_;
  std::vector<Stage> stages_;
};

// Converts a frame of the journal beside an archive of format 2.
Batch batch_from_format_2(Series series, const Batch& frame);

// Throws InputError if the file exists, but may not be changed.
void check_writable(const std::filesystem::path& archive);
// Whether the file begins as a run does, however damaged the rest may be.
bool has_archive_header(const std::filesystem::path& path);

// Deletes the files that SQLite kept beside an archive of format 1.
void remove_sqlite_log(const std::filesystem::path& archive);

// The next run.sqlite. Until the commit, nothing changes.
class ArchiveDraft {
 public:
  // The draft starts as a copy of `base`, or empty if that is null.
  ArchiveDraft(std::filesystem::path path, const Archive* base);
  ~ArchiveDraft();
  ArchiveDraft(const ArchiveDraft&) = delete;
  ArchiveDraft& operator=(const ArchiveDraft&) = delete;

  void add(const Stage& stage);
  void add(Series series, const Batch& batch);
  void discard_games_from(std::int64_t id);
  // Writes the Seal, and flushes the draft to the disk. The counts are those of Seal::contiguous.
  void seal(std::int64_t games, std::int64_t notes);
  void commit();

 private:
  std::filesystem::path path_;
  Seal seal_;
  std::optional<Database> database_;
  std::optional<Statement> insert_games_;
  std::optional<Statement> insert_note_;
};

}  // namespace pitlab::internal
