#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/store/database.hpp>
#include <pitlab/experiments/store/record.hpp>

#include <fmt/format.h>
#include <sqlite3.h>

namespace pitlab::internal {

Database::Database(const std::filesystem::path& path, Access access, std::filesystem::path name)
    : name_(std::move(name)), access_(access), handle_(nullptr, sqlite3_close) {
  const bool reads = access == Access::kRead;
  std::string address = "file://";
  for (const char c : std::filesystem::absolute(path).string())
    address += c == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(c));
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      (address + (reads ? "?immutable=1" : "")).c_str(), &opened,
      SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
          (reads ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE),
      "unix-none");  // This is SQLite's file layer that takes no locks.
  handle_.reset(opened);
  if (status != SQLITE_OK) fail();
  sqlite3_progress_handler(
      opened, 100'000, [](void* /*unused*/) { return stop_requested() ? 1 : 0; }, nullptr);
  // SQLite then keeps the index of a write-ahead log in its own memory.
  if (!reads) execute("PRAGMA locking_mode = EXCLUSIVE");
}

void Database::fail() const {
  const int code = sqlite3_errcode(handle_.get());
  const std::string reason = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_INTERRUPT) throw Interrupted();
  if (code == SQLITE_NOMEM) throw std::bad_alloc();
  if (code == SQLITE_NOTADB)
    throw InputError(name_.string() + " is damaged, or is not a pitlab run");
  if (code != SQLITE_FULL && code != SQLITE_IOERR && code != SQLITE_CANTOPEN)
    throw Damage(name_, quote(reason));
  const int cause = code == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(handle_.get());
  if (cause != 0) errno = cause;
  if (access_ == Access::kPrivate) fail_to_write(name_);
  throw std::system_error(
      errno, std::generic_category(),
      "cannot read " + name_.string() +
          (errno == ESTALE ? ", which its run has just replaced; try again" : ""));
}

void Database::execute(const std::string& sql) {
  if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

std::int64_t Database::integer(const std::string& sql) {
  Statement statement(*this, sql);
  std::int64_t value = 0;
  if (statement.step()) statement.read(value);
  return value;
}

Statement::Statement(Database& database, const std::string& sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    database.fail();
  handle_.reset(prepared);
}

bool Statement::step() {
  parameter_ = 0;
  column_ = 0;
  const int status = sqlite3_step(handle_.get());
  if (status == SQLITE_ROW) return true;
  if (status != SQLITE_DONE) database_.fail();
  sqlite3_reset(handle_.get());
  return false;
}

void Statement::bind_one(std::int64_t value) {
  sqlite3_bind_int64(handle_.get(), ++parameter_, value);
}

void Statement::bind_one(std::string_view text) {
  sqlite3_bind_text64(handle_.get(), ++parameter_, text.data(), text.size(), nullptr, SQLITE_UTF8);
}

void Statement::bind_one(Blob blob) {
  sqlite3_bind_blob64(handle_.get(), ++parameter_, blob.bytes.data(), blob.bytes.size(), nullptr);
}

std::int64_t Statement::next_integer() { return sqlite3_column_int64(handle_.get(), column_++); }

std::string_view Statement::next_bytes() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column_));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column_++))};
}

}  // namespace pitlab::internal
