// Internal. What is derived from a run's games. Rows go to the disk as they come, and no file is
// replaced before the commit.
#pragma once

#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/experiments/report/tables/csv.hpp>
#include <pitlab/experiments/report/tables/section.hpp>

#include <map>

namespace pitlab::internal {

// Where a run's tables are written: its own folder, where writers take turns so that an older view
// of the run cannot replace a newer one. If that is read-only or to be left alone, a temporary one.
class TableFolder {
 public:
  TableFolder(const std::filesystem::path& run, const std::string& lock_name);

  void leave_alone() { path_ = scratch_.emplace().path(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_temporary() const { return scratch_.has_value(); }
  void unlock() { lock_.reset(); }

 private:
  std::filesystem::path path_;
  std::optional<TemporaryFolder> scratch_;
  std::optional<FileLock> lock_;
};

class Report {
 public:
  explicit Report(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // These make NAME.csv, or the section, on first use.
  CsvWriter& table(const std::string& name);
  void add(const std::string& name, const Row& row);
  Section& section(const std::string& title, Section::Place place = Section::Place::kBody);
  void find(const std::string& title, std::string text) {
    section(title).findings.push_back({std::move(text)});
  }

  // The table is written even if it stays empty. One that is `summarised` is in summary.json too.
  void declare(const std::string& name, const Row& example, bool summarised = false);
  // Further keys of summary.json, and further files.
  void fact(const std::string& key, const nlohmann::ordered_json& value);
  void facts(const Row& row);
  AtomicFile& file(const std::string& name);

  // Adds summary.json, summary.md and the LaTeX files, and returns the summary for a terminal.
  std::string summarise(const std::string& experiment, const std::string& played_by,
                        std::string_view config);
  // Returns the names of all its files.
  std::vector<std::string> commit();

  std::vector<std::string> warnings;

 private:
  struct JsonRows {
    explicit JsonRows(const std::filesystem::path& path) : draft(path) {}

    AtomicFile draft;
    bool empty = true;
  };

  void write_json(std::string_view config);
  void write_markdown(const std::string& experiment, const std::string& played_by);
  void write_latex();

  std::filesystem::path folder_;
  std::map<std::string, CsvWriter> tables_;
  std::map<std::string, JsonRows> summarised_;
  std::map<std::string, AtomicFile> files_;
  Sections sections_;
  std::string facts_;
};

// The answer of a command that prints one table.
struct Summary {
  std::string text;
  std::string json;
};

}  // namespace pitlab::internal
