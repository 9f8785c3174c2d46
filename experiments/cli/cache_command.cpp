#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <fmt/format.h>

#include <map>

namespace pitlab::internal {

void cache_command(const Invocation& call) {
  namespace fs = std::filesystem;
  struct Held {
    std::int64_t tables = 0;
    std::uintmax_t bytes = 0;
  };
  const fs::path folder = table_folder();
  std::map<std::string, Held> held;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    const std::uintmax_t bytes = entry.file_size(absent);
    if (absent) continue;  // A folder, or a file that another process has just renamed.
    Held& own = held[entry.path().lexically_relative(folder).begin()->string()];
    own.tables += static_cast<int>(entry.path().extension() == ".table");
    own.bytes += bytes;
  }
  Table rows;
  std::uintmax_t total = 0;
  for (const auto& [name, own] : held) {
    total += own.bytes;
    rows.push_back({{"name", name},
                    {"tables", own.tables},
                    call.arguments.json ? Row("bytes", own.bytes)
                                        : Row("size", bytes_text(static_cast<double>(own.bytes)))});
  }
  if (call.arguments.json) {
    return print(
        json_text({{"folder", folder.string()}, {"bytes", total}, {"entries", table_json(rows)}}) +
        '\n');
  }
  if (rows.empty()) return print(folder.string() + " holds no tables.\n");
  print(fmt::format(
      "{}\n{} holds {}.\nTo free the space, delete any of these, or the folder. No run is lost: "
      "small tables are built\nagain as they are needed, and large ones by `pitlab solve`.\n",
      plain_text(rows), folder.string(), bytes_text(static_cast<double>(total))));
}

}  // namespace pitlab::internal
