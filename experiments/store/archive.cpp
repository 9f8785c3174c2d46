#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/store/archive.hpp>
#include <pitlab/experiments/store/packed_games.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

namespace pitlab::internal {
namespace {

namespace fs = std::filesystem;

constexpr int kFormat = 3;
constexpr std::int64_t kApplicationId = 0x7069746c;  // "pitl"

constexpr const char* kTables = R"(
CREATE TABLE stages (id INTEGER PRIMARY KEY, config TEXT, version TEXT, signature INTEGER,
  signatures TEXT, started TEXT, checksum INTEGER, provenance BLOB);
CREATE TABLE seal (token INTEGER, stages INTEGER, games INTEGER, notes INTEGER, checksum INTEGER);
CREATE TABLE notes (id INTEGER PRIMARY KEY, note BLOB, checksum INTEGER);
CREATE TABLE games (first_id INTEGER, last_id INTEGER PRIMARY KEY, batch BLOB, checksum INTEGER);
)";

// "signed NAME SIGNATURE NAME SIGNATURE ...", or empty for a stage that came from format 1.
std::string signatures_text(const Stage& stage) {
  std::string text = stage.signatures ? "signed" : "";
  for (const auto& [name, value] : stage.signatures.value_or(Signatures()))
    text += fmt::format(" {} {}", name, value);
  return text;
}

// `provenance` is as it is stored, and is empty in format 2.
std::uint64_t stage_checksum(std::int64_t id, const Stage& stage, std::string_view provenance) {
  std::uint64_t sum = checksum_of(stage.config, combine(id, stage.signature));
  for (const std::string& text : {stage.version, signatures_text(stage), stage.started})
    sum = checksum_of(text, sum);
  return provenance.empty() ? sum : checksum_of(provenance, sum);
}

// Flushes the draft to the disk, or a power cut could leave the new name on a file without its
// content. The draft also takes the old file's permissions.
void sync_draft(const fs::path& path) {
  const int descriptor = ::open(draft_of(path).c_str(), O_WRONLY | O_CLOEXEC);
  const bool safe = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  if (close(descriptor) != 0 || !safe) fail_to_write(path);
  if (std::error_code ignored; fs::exists(path))
    fs::permissions(draft_of(path), fs::status(path).permissions(), ignored);
}

}  // namespace

void remove_sqlite_log(const fs::path& archive) {
  for (const char* suffix : {"-wal", "-shm", "-journal"}) fs::remove(fs::path(archive) += suffix);
}

void check_writable(const fs::path& archive) {
  if (access(archive.c_str(), W_OK) == 0 || errno != EACCES) return;
  throw InputError(archive.string() +
                   " is read-only; make it writable, or copy the run to a folder of your own");
}

bool has_archive_header(const fs::path& path) {
  constexpr std::size_t kApplicationIdOffset = 68;
  std::string header(kApplicationIdOffset + 4, '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
  return header.ends_with("pitl");
}

bool Archive::is_of_older_format() const { return format_ < kFormat; }

void Archive::merge_sqlite_log() {
  if (copy_) {
    database_->execute("PRAGMA wal_checkpoint(TRUNCATE)");
    fs::copy_file(*copy_ / std::string(kArchiveName), draft_of(path_),
                  fs::copy_options::overwrite_existing);
    sync_draft(path_);
    fs::rename(draft_of(path_), path_);
  }
  remove_sqlite_log(path_);
}

Archive::Archive(fs::path path) : path_(std::move(path)) {
  open();
  if (database_->integer("SELECT count(*) FROM sqlite_master") == 0 && empty()) return;
  if (database_->integer("PRAGMA application_id") != kApplicationId || format_ < 1)
    throw InputError(path_.string() + " is damaged, or is not a pitlab run");
  if (format_ > kFormat) {
    throw InputError(fmt::format(
        "{} has format {}, which is newer than this pitlab's {}; upgrade pitlab. If no newer one "
        "wrote it, it is damaged",
        path_.string(), format_, kFormat));
  }
  read_stages();
  if (is_format_1()) {
    seal_.token = combine(bytes_, fs::last_write_time(path_).time_since_epoch().count());
    return;
  }
  std::uint64_t checksum = 0;
  if (Statement row(*database_, "SELECT * FROM seal"); row.step())
    row.read(seal_.token, seal_.stages, seal_.contiguous[0], seal_.contiguous[1], checksum);
  if (checksum != seal_.checksum()) throw Damage(path_, "its seal fails its checksum");
  if (seal_.stages != std::ssize(stages_)) throw Damage(path_, "a config is missing");
}

void Archive::open() {
  bytes_ = fs::file_size(path_);
  database_.emplace(path_, Database::Access::kRead, path_);
  const auto beside = [&](const char* suffix) { return fs::path(path_) += suffix; };
  const bool has_log = fs::exists(beside("-wal")) || fs::exists(beside("-journal"));
  try {
    format_ = database_->integer("PRAGMA user_version");
  } catch (const Damage&) {
    if (!has_log) throw;  // With its log, the file may be whole.
  }
  if (format_ >= 2 || !has_log) return;
  // Format 1 kept its latest games in SQLite's log, which cannot be read without writing.
  copy_.emplace();
  for (const char* suffix : {"", "-wal", "-journal"}) {
    if (!fs::exists(beside(suffix))) continue;
    const fs::path copy = *copy_ / (std::string(kArchiveName) + suffix);
    fs::copy_file(beside(suffix), copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    bytes_ += fs::file_size(copy);
  }
  database_.emplace(*copy_ / std::string(kArchiveName), Database::Access::kPrivate, path_);
  format_ = database_->integer("PRAGMA user_version");
}

void Archive::read_stages() {
  // The columns that each format has, with stand-ins for those that it lacks.
  constexpr std::array kColumns{"'', 0, ''", "signatures, checksum, ''",
                                "signatures, checksum, provenance"};
  Statement rows(
      *database_,
      fmt::format("SELECT config, version, signature, started, {} FROM stages ORDER BY id",
                  kColumns.at(format_ - 1)));
  while (rows.step()) {
    Stage& stage = stages_.emplace_back();
    std::string_view signatures;
    std::uint64_t checksum = 0;
    std::string_view provenance;
    rows.read(stage.config, stage.version, stage.signature, stage.started, signatures, checksum,
              provenance);
    const auto parts = words(signatures);
    if (!parts.empty()) stage.signatures.emplace();
    for (std::size_t i = 2; i < parts.size(); i += 2)
      stage.signatures->emplace(parts[i - 1], parts[i]);
    if (!is_format_1() && checksum != stage_checksum(std::ssize(stages_), stage, provenance))
      throw Damage(path_, "a config fails its checksum");
    if (!provenance.empty()) ByteReader{provenance}(stage.provenance);
  }
  if (stages_.empty()) throw Damage(path_, "its config is missing");
}

void Archive::check_structure() {
  if (!copy_ && bytes_ % database_->integer("PRAGMA page_size") != 0)
    throw Damage(path_, "it has been cut short");
  Statement check(*database_, "PRAGMA quick_check(1)");
  std::string_view finding;
  if (check.step()) check.read(finding);
  if (finding != "ok") throw Damage(path_, quote(finding.substr(finding.rfind('\n') + 1)));
}

std::int64_t Archive::id_bound(Series series) {
  constexpr int kMinEntryBytes = 8;
  const auto max_entries = static_cast<std::int64_t>(bytes_ / kMinEntryBytes);
  if (is_format_1()) return max_entries;
  // Only games that finished out of turn lie beyond the first gap.
  return std::min(max_entries, seal_.count(series) + 100'000);
}

std::int64_t Archive::game_count() {
  return database_->integer(is_of_older_format() ? "SELECT count(*) FROM games"
                                                 : "SELECT sum(last_id + 1 - first_id) FROM games");
}

std::int64_t Archive::end_of_games() {
  return database_->integer("SELECT max(rowid) + 1 FROM games");
}

void Archive::scan(Series series, std::int64_t begin, const Visitor& visit) {
  if (series == Series::kNotes) return scan_notes(begin, visit);
  return is_of_older_format() ? scan_older_games(begin, visit) : scan_games(begin, visit);
}

void Archive::scan_notes(std::int64_t begin, const Visitor& visit) {
  Statement rows(*database_, fmt::format("SELECT * FROM {} WHERE id >= ? ORDER BY id",
                                         is_format_1() ? "trials" : "notes"));
  rows.bind(begin);
  for (std::int64_t id = 0; rows.step(); begin = id + 1) {
    std::string_view note;
    rows.read(id, note);
    if (id < begin) throw Damage(path_, "its rows are out of order");
    if (!is_format_1()) {
      std::uint64_t checksum = 0;
      rows.read(checksum);
      if (checksum != row_checksum(id, note))
        throw Damage(path_, fmt::format("note {} fails its checksum", begin));
    }
    Batch batch{id, id};
    batch.add_note(note);
    if (!visit(std::move(batch))) return;
  }
}

void Archive::scan_games(std::int64_t begin, const Visitor& visit) {
  Statement rows(*database_, "SELECT * FROM games WHERE last_id >= ? ORDER BY last_id");
  rows.bind(begin);
  for (std::int64_t last_id = 0; rows.step(); begin = last_id + 1) {
    std::int64_t first_id = 0;
    std::string_view bytes;
    std::uint64_t checksum = 0;
    rows.read(first_id, last_id, bytes, checksum);
    if (last_id < begin || checksum != row_checksum(last_id, bytes, first_id))
      throw Damage(path_, fmt::format("the batch of game {} fails its checksum", begin));
    if (!visit({first_id, last_id + 1, std::string(bytes)})) return;
  }
}

ArchiveDraft::ArchiveDraft(fs::path path, const Archive* base) : path_(std::move(path)) {
  check_writable(path_);
  const fs::path draft = draft_of(path_);
  std::error_code error;
  fs::remove(draft, error);
  try {
    if (base != nullptr && !fs::copy_file(base->path(), draft, error)) {
      errno = error.value();
      fail_to_write(path_);
    }
    database_.emplace(draft, Database::Access::kPrivate, path_);
    database_->execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    if (base != nullptr) {
      seal_ = base->seal();
    } else {
      database_->execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};{}",
                                     kApplicationId, kFormat, kTables));
    }
    insert_games_.emplace(*database_, "INSERT INTO games VALUES (?,?,?,?)");
    insert_note_.emplace(*database_, "INSERT INTO notes VALUES (?,?,?)");
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

ArchiveDraft::~ArchiveDraft() {
  if (!path_.empty()) unlink(draft_of(path_).c_str());
}

void ArchiveDraft::add(const Stage& stage) {
  ++seal_.stages;
  std::string provenance;
  ByteWriter{provenance}(stage.provenance);
  const std::uint64_t checksum = stage_checksum(seal_.stages, stage, provenance);
  const std::string signatures = signatures_text(stage);
  Statement(*database_, "INSERT INTO stages VALUES (?,?,?,?,?,?,?,?)")
      .bind(seal_.stages, stage.config, stage.version, stage.signature, signatures, stage.started,
            checksum, Statement::Blob{provenance})
      .step();
  seal_.token = combine(seal_.token, checksum);
}

void ArchiveDraft::add(Series series, const Batch& batch) {
  if (series == Series::kGames) {
    const std::uint64_t checksum = row_checksum(batch.end - 1, batch.bytes, batch.begin);
    insert_games_->bind(batch.begin, batch.end - 1, Statement::Blob{batch.bytes}, checksum).step();
    seal_.token = combine(seal_.token, checksum);
    return;
  }
  batch.for_each_note([&](std::int64_t id, std::string_view note) {
    const std::uint64_t checksum = row_checksum(id, note);
    if (note.find('\0') != std::string_view::npos) {  // As in any network, and no text.
      insert_note_->bind(id, Statement::Blob{note}, checksum).step();
    } else {
      insert_note_->bind(id, note, checksum).step();
    }
    seal_.token = combine(seal_.token, checksum);
  });
}

void ArchiveDraft::discard_games_from(std::int64_t id) {
  Batch cut;  // The batch that has games on both sides of `id`, if there is one.
  if (Statement row(*database_,
                    "SELECT first_id, batch FROM games WHERE last_id >= ? AND first_id < ?");
      row.bind(id, id).step()) {
    row.read(cut.begin, cut.bytes);
    cut.end = id;
  }
  Statement(*database_, "DELETE FROM games WHERE last_id >= ?").bind(id).step();
  seal_.token = combine(seal_.token, id);
  if (cut.size() == 0) return;
  GamePacker kept(cut.begin);
  const UnpackedGames games(cut);
  for (const GameRecord& record : games.records()) kept.add(record);
  add(Series::kGames, kept.batch());
}

void ArchiveDraft::seal(std::int64_t games, std::int64_t notes) {
  seal_.contiguous = {games, notes};
  database_->execute("DELETE FROM seal");
  Statement(*database_, "INSERT INTO seal VALUES (?,?,?,?,?)")
      .bind(seal_.token, seal_.stages, games, notes, seal_.checksum())
      .step();
  database_->execute("COMMIT");
  insert_games_.reset();
  insert_note_.reset();
  database_.reset();
  sync_draft(path_);
}

void ArchiveDraft::commit() {
  if (std::rename(draft_of(path_).c_str(), path_.c_str()) != 0) fail_to_write(path_);
  path_.clear();  // The destructor then has no draft to delete.
}

}  // namespace pitlab::internal
