// Internal. SQLite, with exceptions and destructors. It takes no locks and maps no shared memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace pitlab::internal {

class Database {
 public:
  enum class Access {
    kRead,     // A file that nobody changes. Nothing is written, and any log beside it is ignored.
    kPrivate,  // A file that nobody else uses. It is made if need be.
  };

  // Error messages call the file `name`. A failure of the disk throws std::system_error, a file
  // that is no database throws InputError, and any other failure throws Damage.
  Database(const std::filesystem::path& path, Access access, std::filesystem::path name);

  void execute(const std::string& sql);
  // Runs a query, and returns the first column of its first row.
  std::int64_t integer(const std::string& sql);

 private:
  friend class Statement;
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  Access access_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  struct Blob {
    std::string_view bytes;
  };

  Statement(Database& database, const std::string& sql);

  // Binds the next parameters. Text is not copied, so it must outlive the step.
  template <class... Values>
  Statement& bind(const Values&... values) {
    (bind_one(values), ...);
    return *this;
  }

  // Reads the next columns. A string_view is valid until the next step.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  // Moves to the next row. Returns false if there is none, and the statement can then be reused.
  bool step();

 private:
  void bind_one(std::int64_t value);
  void bind_one(std::string_view text);
  void bind_one(Blob blob);
  std::int64_t next_integer();
  std::string_view next_bytes();

  template <class T>
  void read_one(T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(next_integer());
    } else {
      value = next_bytes();
    }
  }

  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int parameter_ = 0;
  int column_ = 0;
};

}  // namespace pitlab::internal
