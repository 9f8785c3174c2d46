// Internal. run.sqlite. It is never changed in place, only replaced whole, so reading it takes no
// lock.
#pragma once

#include <pitlab/core/system/files.hpp>
#include <pitlab/experiments/store/database.hpp>
#include <pitlab/experiments/store/record.hpp>

#include <functional>

namespace pitlab::internal {

inline constexpr int kFormat = 2;
inline constexpr std::string_view kArchiveName = "run.sqlite";

// What the file must hold, by which a loss shows.
struct Seal {
  std::uint64_t token = 0;  // It changes with the content.
  std::int64_t stages = 0;
  // By series: all the entries with ids below this.
  std::array<std::int64_t, 2> unbroken{};

  [[nodiscard]] std::uint64_t checksum() const {
    return combine(combine(token, stages), combine(unbroken[0], unbroken[1]));
  }
};

class Archive {
 public:
  // Returns false to hear no more.
  using Visitor = std::function<bool(const Entry&)>;

  // Throws InputError for a file that is not a run or is of a newer format, and Damage.
  explicit Archive(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // 0 for a file with nothing in it, which format 1 left if it was killed as it began.
  [[nodiscard]] int format() const { return format_; }
  [[nodiscard]] const Seal& seal() const { return seal_; }
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  std::int64_t game_count() { return database_->integer("SELECT count(*) FROM games"); }

  // In order of id, from `begin`. Throws Damage at an entry that is not as it was written.
  void scan(Series series, std::int64_t begin, const Visitor& visit);
  // At least the greatest id, as far as a damaged file can tell.
  std::int64_t id_bound(Series series);
  // Throws Damage unless every page is in order.
  void check_structure();

  // For the run's writer. SQLite would apply a log of format 1 to any file that took this one's
  // name, so the file first takes in its log, which then goes.
  void absorb_old_log();

  // Format 1 has no checksums. This judges its games instead, and throws for a wrong one.
  std::function<void(const GameRecord&)> check_old_game;

 private:
  void open();
  void read_stages();
  void scan_format_1(Series series, std::int64_t begin, const Visitor& visit);

  std::filesystem::path path_;
  std::optional<TemporaryFolder> copy_;
  std::optional<Database> database_;
  std::uintmax_t size_ = 0;
  int format_ = 0;
  Seal seal_;
  std::vector<Stage> stages_;
};

void remove_old_log(const std::filesystem::path& archive);

// The next run.sqlite. Until the commit, nothing changes.
class ArchiveDraft {
 public:
  // It starts as a copy of `base`, or empty if that is null.
  ArchiveDraft(std::filesystem::path path, const Archive* base);
  ~ArchiveDraft();
  ArchiveDraft(const ArchiveDraft&) = delete;
  ArchiveDraft& operator=(const ArchiveDraft&) = delete;

  void add(const Stage& stage);
  void add(Series series, const Entry& entry);
  void discard_games_from(std::int64_t id);
  // Puts it safely on the disk, still as a draft.
  void seal(const std::array<std::int64_t, 2>& unbroken);
  void commit();

 private:
  std::filesystem::path path_;
  Seal seal_;
  std::optional<Database> database_;
  std::array<std::optional<Statement>, 2> inserts_;
};

}  // namespace pitlab::internal
