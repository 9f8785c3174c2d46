#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/store/archive.hpp>

#include <fmt/format.h>

#include <list>

namespace pitlab::internal {
namespace {

// Each line is an author, a digest and a name. Python's Run reads the names too.
constexpr const char* kRecordName = ".pitlab-files";
constexpr const char* kRecordLockName = ".pitlab-files.lock";
constexpr std::array<std::string_view, 6> kAuthorWords{"run", "report", "grade",
                                                       "fit", "plot",   "solver"};

// An edit nearly always changes a file's size or its start, and games.csv is slow to read whole.
std::string quick_digest(const std::filesystem::path& path) { return file_digest(path, 256 << 10); }

bool is_taken(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

// A folder may come from a stranger, whose record must not reach outside it.
bool stays_inside(const std::filesystem::path& name) {
  return name.is_relative() && std::ranges::count(name, "..") == 0;
}

}  // namespace

WrittenFiles::WrittenFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (!is_taken(folder_ / kRecordName) && has_archive_header(folder_ / kArchiveName)) {
    entries_ = recognise_files(folder_);
    for (Entry& entry : entries_) {
      if (entry.digest.empty()) entry.digest = quick_digest(folder_ / entry.name);
    }
  }
  const std::string record = file_bytes(folder_ / kRecordName);
  for (const std::string_view line : split(record, '\n')) {
    const auto fields = words(line);
    if (fields.size() != 3) continue;
    const auto* word = std::ranges::find(kAuthorWords, fields[0]);
    if (word == kAuthorWords.end()) continue;
    entries_.push_back({static_cast<Author>(word - kAuthorWords.begin()), std::string(fields[2]),
                        std::string(fields[1])});
  }
  std::erase_if(entries_, [](const Entry& entry) { return !stays_inside(entry.name); });
}

bool WrittenFiles::has(const std::string& name) const {
  return std::ranges::count(entries_, name, &Entry::name) > 0 && is_taken(folder_ / name);
}

std::string WrittenFiles::any_name() const {
  for (const Entry& entry : entries_) {
    if (entry.author != Author::kRun && has(entry.name)) return entry.name;
  }
  return {};
}

void WrittenFiles::check_free(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (!is_taken(folder_ / name) || has(name)) continue;
    throw InputError(
        fmt::format("{} is in the way: pitlab did not write it, and so will not replace it. Move "
                    "it, or use another folder",
                    (folder_ / name).string()));
  }
}

void WrittenFiles::save() const {
  std::string record;
  for (const Entry& entry : entries_) {
    record += fmt::format("{} {} {}\n", kAuthorWords.at(static_cast<std::size_t>(entry.author)),
                          entry.digest, entry.name);
  }
  replace_file(folder_ / kRecordName, record);
}

void WrittenFiles::rescue_if_edited(const std::string& name) {
  if (!is_taken(folder_ / name)) return;
  const std::string digest = quick_digest(folder_ / name);
  const auto matches = [&](const Entry& entry) {
    return entry.name == name && entry.digest == digest;
  };
  if (std::ranges::any_of(entries_, matches)) return;
  for (int number = 1; rescue_folder_.empty(); ++number) {
    const std::filesystem::path candidate = folder_ / fmt::format("edited-{}", number);
    if (!is_taken(candidate)) rescue_folder_ = candidate;
  }
  create_directories((rescue_folder_ / name).parent_path());
  rename(folder_ / name, rescue_folder_ / name);
  log_info(fmt::format("{} may hold changes of yours, so it is now in {}", name,
                       rescue_folder_.string()));
}

void WrittenFiles::remove_file(const std::string& name) {
  rescue_if_edited(name);
  std::filesystem::remove(folder_ / name);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
}

void WrittenFiles::commit(const std::filesystem::path& folder, Author author,
                          const Drafts& drafts) {
  // Flushing every file first reveals a full disk before any file is replaced.
  for (const auto& entry : drafts) entry.second->flush();
  FileLock lock(folder / kRecordLockName);
  lock.lock();
  WrittenFiles files(folder);
  std::vector<Entry> added;
  for (const auto& [name, draft] : drafts) {
    files.check_free({name});
    added.push_back({author, name, quick_digest(draft->draft())});
  }
  for (const Entry& entry : added) files.rescue_if_edited(entry.name);
  // Until the files are in place the record has both versions, so that a kill leaves neither
  // unknown.
  const std::vector<Entry> earlier = files.entries_;
  files.entries_.insert(files.entries_.end(), added.begin(), added.end());
  files.save();
  for (const auto& entry : drafts) entry.second->commit();
  for (const Entry& entry : earlier) {
    if (entry.author == author && author != Author::kRun && !drafts.contains(entry.name))
      files.remove_file(entry.name);
  }
  std::erase_if(files.entries_, [&](const Entry& entry) { return drafts.contains(entry.name); });
  files.entries_.insert(files.entries_.end(), added.begin(), added.end());
  files.save();
}

void WrittenFiles::commit_contents(const std::filesystem::path& folder, Author author,
                                   const std::map<std::string, std::string>& contents) {
  std::list<AtomicFile> files;
  Drafts drafts;
  for (const auto& [name, content] : contents) {
    create_directories((folder / name).parent_path());
    drafts[name] = &files.emplace_back(folder / name);
    files.back().write(content);
  }
  commit(folder, author, drafts);
}

void WrittenFiles::remove(const std::filesystem::path& folder, const std::vector<Author>& authors) {
  FileLock lock(folder / kRecordLockName);
  lock.lock();
  WrittenFiles files(folder);
  files.save();  // Files that were only recognised stay known, whatever goes first.
  for (const Entry& entry : std::vector(files.entries_)) {
    if (std::ranges::count(authors, entry.author) > 0) files.remove_file(entry.name);
  }
  files.save();
}

}  // namespace pitlab::internal
