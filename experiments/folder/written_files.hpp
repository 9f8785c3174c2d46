// Internal. The record of the files that pitlab has written in a run's folder, beside the store.
// No other file there is ever replaced or deleted.
#pragma once

#include <pitlab/core/system/files.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pitlab::internal {

// What wrote a file. The record has these as words, in the same order.
enum class Author { kRun, kReport, kGrade, kFit, kPlot, kSolver };

// Names are relative to the folder, as in "figures/ratings.svg".
using Drafts = std::map<std::string, AtomicFile*>;

class WrittenFiles {
 public:
  struct Entry {
    Author author;
    std::string name;
    std::string digest;  // Tells whether the user has edited the file since.
  };

  // Reads the record. For a run that has none, it works out which files pitlab wrote.
  explicit WrittenFiles(std::filesystem::path folder);

  [[nodiscard]] bool has(const std::string& name) const;
  // The name of some file that is recorded and still there, or "" if there is none.
  [[nodiscard]] std::string any_name() const;
  // Throws InputError if one of these names is taken by a file that pitlab did not write.
  void check_free(const std::vector<std::string>& names) const;

  // The functions below lock the folder. A recorded file that has been edited is not lost to them,
  // but moved to the folder edited-N.

  // Commits the drafts, or throws as check_free does before any is committed. Unless the author is
  // kRun, whose files only accumulate, its other files are deleted.
  static void commit(const std::filesystem::path& folder, Author author, const Drafts& drafts);
  static void commit_contents(const std::filesystem::path& folder, Author author,
                              const std::map<std::string, std::string>& contents);
  static void remove(const std::filesystem::path& folder, const std::vector<Author>& authors);

 private:
  void save() const;
  // Moves the file aside if it has been edited, and otherwise leaves it.
  void rescue_if_edited(const std::string& name);
  void remove_file(const std::string& name);

  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::filesystem::path rescue_folder_;
};

// Says whether a report's files are up to date. Its first line lists them, and its second has the
// size of each.
inline constexpr std::string_view kStampName = ".tables-stamp";

// The files of a run whose folder has no record: one of release 1.0.0 or 1.1.0, or a copy that was
// made without hidden files. The digest is left empty, unless the file may have been edited.
std::vector<WrittenFiles::Entry> recognise_files(const std::filesystem::path& folder);

}  // namespace pitlab::internal
