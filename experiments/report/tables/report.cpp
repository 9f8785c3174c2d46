#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxShownRows = 200;

void write_indented(std::string_view json, std::string_view indent, AtomicFile& file) {
  for (auto end = json.find('\n'); end != std::string_view::npos; end = json.find('\n')) {
    file.write(json.substr(0, end + 1));
    file.write(indent);
    json.remove_prefix(end + 1);
  }
  file.write(json);
}

}  // namespace

Json table_text_json(const CaptionedTable& captioned, std::size_t max_rows) {
  const auto shown = static_cast<std::ptrdiff_t>(std::min(captioned.table.size(), max_rows));
  const TextGrid grid = cell_texts({captioned.table.begin(), captioned.table.begin() + shown});
  std::vector<bool> numeric(grid[0].size());
  for (std::size_t i = 0; i < numeric.size(); ++i) numeric[i] = aligns_right(grid, i);
  return {{"caption", captioned.caption},
          {"columns", grid[0]},
          {"numeric", numeric},
          {"rows", TextGrid(grid.begin() + 1, grid.end())},
          {"left_out", std::ssize(captioned.table) - shown}};
}

TableFolder::TableFolder(const std::filesystem::path& run, const std::string& lock_name)
    : path_(run) {
  if (access(run.c_str(), W_OK) == 0) {
    lock_.emplace(run / lock_name).lock();
  } else {
    warning_ = run.string() + " is read-only, so its tables stay as they are.";
    log_warning(*warning_);
    use_temporary_folder();
  }
}

CsvWriter& Report::table(const std::string& name) {
  return tables_.try_emplace(name, folder_ / (name + ".csv")).first->second;
}

void Report::add(const std::string& name, const Row& row) {
  throw_if_stopped();
  table(name).add(row).end_row();
  if (const auto found = json_tables_.find(name); found != json_tables_.end()) {
    JsonRows& rows = found->second;
    rows.file.write(rows.empty ? "\n    " : ",\n    ");
    rows.file.write(json_text(row_json(row), /*indent=*/-1));
    rows.empty = false;
  }
}

void Report::declare(const std::string& name, const Row& example, bool in_json) {
  table(name).add(example).end_header_only();
  if (in_json) json_tables_.emplace(name, folder_ / (name + ".json"));
}

Section& Report::section(const std::string& title, Section::Order order) {
  const auto found = std::ranges::find(sections_, title, &Section::title);
  return found != sections_.end() ? *found : sections_.emplace_back(Section{title, order});
}

void Report::add_json_field(const std::string& key, const Json& value) {
  const std::string object = json_text({{key, value}});
  json_fields_ += object.substr(1, object.size() - 3) + ',';  // Drops the object's braces.
}

void Report::add_json_fields(const Row& row) {
  const Json values = row_json(row);
  for (const auto& [key, value] : values.items()) add_json_field(key, value);
}

AtomicFile& Report::file(const std::string& name) {
  return files_.try_emplace(name, folder_ / name).first->second;
}

// The JSON is written in pieces, because the tables and the config may be too large for memory.
void Report::write_json(std::string_view config) {
  Json findings = Json::array();
  for (const Section& section : sections_) {
    for (const Finding& finding : section.findings)
      findings.push_back(
          {{"topic", section.title},
           {"text", finding.text},
           {"detail", finding.detail},
           {"conditions", finding.conditions.empty() ? conditions : finding.conditions}});
  }
  add_json_field("findings", findings);
  Json tables = Json::object();
  std::size_t rows_left = kMaxShownRows;
  Json topics = Json::array();
  for (const Section& section : sections_) {
    topics.push_back(section.title);
    if (section.tables.empty() || rows_left == 0) continue;
    // Equal games give equal summaries, so the times stay in effort.csv.
    CaptionedTable main = section.tables[0];
    for (Row& row : main.table)
      std::erase_if(row, [](const auto& cell) { return cell.first == kTimeColumn; });
    tables[section.title] = table_text_json(main, rows_left);
    rows_left -= std::min(rows_left, section.tables[0].table.size());
  }
  add_json_field("topics", topics);
  add_json_field("shown_tables", tables);
  add_json_field("warnings", warnings);
  AtomicFile& json = file("summary.json");
  json.write('{' + json_fields_);
  for (auto& [name, rows] : json_tables_) {
    json.write(fmt::format("\n  \"{}\": [", name));
    json.append(rows.file);
    json.write(rows.empty ? "]," : "\n  ],");
  }
  json.write("\n  \"config\": ");
  write_indented(config, "  ", json);
  json.write("\n}\n");
}

void Report::write_markdown(const std::string& experiment, const std::string& played_by) {
  AtomicFile& page = file("summary.md");
  page.write(fmt::format("# pitlab {}\n\nGames were played {}. Brackets hold 95% intervals.\n",
                         experiment, markdown_escaped(conditions)));
  for (const std::string& warning : warnings)
    page.write("\n**Warning:** " + markdown_escaped(warning) + '\n');
  for (const Section& section : sections_) {
    page.write("\n## " + markdown_escaped(section.title) + "\n\n");
    for (const Finding& finding : section.findings)
      page.write("- " + markdown_escaped(finding.text) + '\n');
    for (const CaptionedTable& captioned : section.tables) {
      if (!captioned.caption.empty())
        page.write('\n' + markdown_escaped(captioned.caption) + ":\n");
      page.write('\n' + markdown(captioned.table));
    }
  }
  page.write(fmt::format("\nPlayed by {}. summary.json has the config.\n", played_by));
}

void Report::write_latex() {
  file("standings.tex");  // Creates the file even if no table goes into it.
  AtomicFile& floats = file("tables.tex");
  int count = 0;
  for (const Section& section : sections_) {
    for (const CaptionedTable& captioned : section.tables) {
      const std::string& title = captioned.caption.empty() ? section.title : captioned.caption;
      floats.write(latex_floats(captioned.table, title, count, captioned.rows_per_entry));
      if (captioned.tex_file.empty()) continue;
      file(captioned.tex_file + ".tex")
          .write(fmt::format(
              "% {}\n{}\n", title,
              fmt::join(latex_tabulars(captioned.table, title, captioned.rows_per_entry), "\n")));
    }
  }
}

const Sections& Report::sorted_sections() {
  std::ranges::stable_sort(sections_, {}, &Section::order);
  return sections_;
}

std::string Report::summarise(const std::string& experiment, const std::string& played_by,
                              std::string_view config) {
  sorted_sections();
  write_json(config);
  write_markdown(experiment, played_by);
  write_latex();
  return screen_summary(sections_, warnings);
}

std::vector<std::string> Report::commit(Author author) {
  Drafts drafts;
  for (auto& [name, writer] : tables_) drafts[name + ".csv"] = &writer.flush();
  for (auto& [name, output] : files_) drafts[name] = &output;
  WrittenFiles::commit(folder_, author, drafts);
  std::vector<std::string> names;
  for (const auto& entry : drafts) names.push_back(entry.first);
  json_tables_.clear();  // Removes their temporary files before another writer may start.
  return names;
}

}  // namespace pitlab::internal
