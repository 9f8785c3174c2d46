// Internal. Writes a run's report: CSV tables, summary.json, summary.md and LaTeX tables. Rows are
// streamed to temporary files, and no file is replaced before commit().
#pragma once

#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/report/tables/csv.hpp>
#include <pitlab/experiments/report/tables/section.hpp>

#include <map>

namespace pitlab::internal {

// The folder that receives a run's tables. Normally it is the run's own, locked so that an older
// report cannot replace a newer one. If that is read-only, it is a temporary folder.
class TableFolder {
 public:
  TableFolder(const std::filesystem::path& run, const std::string& lock_name);

  void use_temporary_folder() { path_ = temporary_.emplace().path(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Says that the run's folder is read-only, if it is.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  [[nodiscard]] bool is_temporary() const { return temporary_.has_value(); }
  void unlock() { lock_.reset(); }

 private:
  std::filesystem::path path_;
  std::optional<TemporaryFolder> temporary_;
  std::optional<FileLock> lock_;
  std::optional<std::string> warning_;
};

class Report {
 public:
  explicit Report(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // table() and add() create NAME.csv on first use, and section() creates the section.
  CsvWriter& table(const std::string& name);
  void add(const std::string& name, const Row& row);
  Section& section(const std::string& title, Section::Order order = Section::Order::kBody);
  void add_finding(const std::string& title, std::string text) {
    section(title).findings.push_back({std::move(text)});
  }

  // Creates NAME.csv with the columns of `example`, so that it exists even without rows. With
  // `in_json`, the table's rows are copied into summary.json too.
  void declare(const std::string& name, const Row& example, bool in_json = false);
  // Adds keys to the top level of summary.json.
  void add_json_field(const std::string& key, const nlohmann::ordered_json& value);
  void add_json_fields(const Row& row);
  AtomicFile& file(const std::string& name);

  // Puts the sections in the order in which they are shown.
  const Sections& sorted_sections();
  // Adds summary.json, summary.md and the LaTeX files, and returns the summary for a terminal.
  std::string summarise(const std::string& experiment, const std::string& played_by,
                        std::string_view config);
  // Moves the files into place, instead of the author's earlier ones, and returns their names.
  std::vector<std::string> commit(Author author);

  std::vector<std::string> warnings;
  // Where the run's games began. Every finding holds under that condition, unless it has its own.
  std::string conditions;

 private:
  struct JsonRows {
    explicit JsonRows(const std::filesystem::path& path) : file(path) {}

    AtomicFile file;
    bool empty = true;
  };

  void write_json(std::string_view config);
  void write_markdown(const std::string& experiment, const std::string& played_by);
  void write_latex();

  std::filesystem::path folder_;
  std::map<std::string, CsvWriter> tables_;
  std::map<std::string, JsonRows> json_tables_;
  std::map<std::string, AtomicFile> files_;
  Sections sections_;
  std::string json_fields_;  // The text of summary.json's first keys and values.
};

// The output of a command, for a terminal and for --json.
struct Summary {
  std::string text;
  std::string json;
};

}  // namespace pitlab::internal
