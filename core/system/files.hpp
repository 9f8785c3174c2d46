// Internal. Files that are safe against crashes.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace pitlab::internal {

// Throws std::system_error for errno, with advice if the disk is full.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

// Where a file is written before it takes its name. What a killed writer left there is replaced by
// the next, so writers of one file must take turns.
std::filesystem::path draft_of(const std::filesystem::path& path);

// Readers see the old file or the whole new one. Without a commit, nothing changes.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  // Writes all that has been written to another, which stays a draft.
  void append(AtomicFile& other);
  // Puts what was written in the draft.
  void flush();
  void commit();

 private:
  std::filesystem::path path_;
  std::FILE* file_;
};

void replace_file(const std::filesystem::path& path, std::string_view content);

// Empty if it cannot be read.
std::string file_bytes(const std::filesystem::path& path);

// It is deleted with all that it holds, though not by a forked child.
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
  pid_t maker_ = getpid();
};

}  // namespace pitlab::internal
