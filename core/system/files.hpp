// Internal. Reading files, and writing them so that a crash cannot leave one half written.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace pitlab::internal {

// Throws std::system_error for errno, with advice if the disk is full.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

// The hidden file, or draft, to which `path` is written before it is renamed into place. Its name
// is fixed, so that the next writer replaces what a killed one left. Writers of a file must take
// turns.
std::filesystem::path draft_of(const std::filesystem::path& path);

// Writes a draft, which `commit` renames. Readers see either the old file or the whole new one.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  [[nodiscard]] std::filesystem::path draft() const { return draft_of(path_); }
  // Appends everything that has been written to `other`.
  void append(AtomicFile& other);
  void flush();
  void commit();

 private:
  std::filesystem::path path_;
  std::FILE* file_;
};

void replace_file(const std::filesystem::path& path, std::string_view content);

// The file's content, or an empty string if the file cannot be read.
std::string file_bytes(const std::filesystem::path& path);

// A new folder, which the destructor deletes with all that it holds, except in a forked child.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
  pid_t creating_process_ = getpid();
};

}  // namespace pitlab::internal
