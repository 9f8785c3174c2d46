#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace pitlab::internal {

void fail_to_write(const std::filesystem::path& path) {
  const int error = errno;
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw std::system_error(error, std::generic_category(),
                          "cannot write " + path.string() +
                              (full ? ". Make room on the disk, and repeat the command" : ""));
}

std::filesystem::path draft_of(const std::filesystem::path& path) {
  return path.parent_path() / ('.' + path.filename().string() + ".pitlab-draft");
}

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  unlink(draft_of(path_).c_str());
  file_ = std::fopen(draft_of(path_).c_str(), "w+bxe");  // Exclusive, and closed on exec.
  if (file_ == nullptr) fail_to_write(path_);
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!path_.empty()) unlink(draft_of(path_).c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_to_write(path_);
}

void AtomicFile::append(AtomicFile& other) {
  if (std::fseek(other.file_, 0, SEEK_SET) != 0) fail_to_write(other.path_);
  std::array<char, 65536> chunk{};
  while (std::feof(other.file_) == 0) {
    throw_if_stopped();
    write({chunk.data(), std::fread(chunk.data(), 1, chunk.size(), other.file_)});
    if (std::ferror(other.file_) != 0) fail_to_write(path_);
  }
}

void AtomicFile::flush() {
  if (std::fflush(file_) != 0) fail_to_write(path_);
}

void AtomicFile::commit() {
  if (struct stat old{}; stat(path_.c_str(), &old) == 0)
    fchmod(fileno(file_), old.st_mode & 0777);  // A private file stays private.
  // A network file system may report a failed write only when the file is closed.
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(draft_of(path_).c_str(), path_.c_str()) != 0)
    fail_to_write(path_);
  path_.clear();
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  AtomicFile file(path);
  file.write(content);
  file.commit();
}

std::string file_bytes(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(content).str();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "pitlab-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_to_write(name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (creating_process_ == getpid()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace pitlab::internal
