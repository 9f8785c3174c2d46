// `pitlab cache`: lists the disk space that the solvers' cached tables take.
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <map>

namespace pitlab::internal {

void cache_command(const CommandContext& context) {
  namespace fs = std::filesystem;
  struct DiskUsage {
    std::int64_t tables = 0;
    std::uintmax_t bytes = 0;
  };
  const fs::path folder = table_folder();
  std::map<std::string, DiskUsage> usage_by_name;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(folder, error)) {
    const std::uintmax_t bytes = entry.file_size(error);
    if (error) continue;  // The entry is a folder, or another process has just renamed it.
    DiskUsage& usage = usage_by_name[entry.path().lexically_relative(folder).begin()->string()];
    usage.tables += static_cast<int>(entry.path().extension() == ".table");
    usage.bytes += bytes;
  }
  Table rows;
  std::uintmax_t total = 0;
  for (const auto& [name, usage] : usage_by_name) {
    total += usage.bytes;
    rows.push_back({{"name", name},
                    {"tables", usage.tables},
                    context.arguments.json
                        ? Row("bytes", usage.bytes)
                        : Row("size", bytes_text(static_cast<double>(usage.bytes)))});
  }
  if (context.arguments.json) {
    return print_json(
        {{"folder", folder.string()}, {"bytes", total}, {"entries", table_json(rows)}});
  }
  if (rows.empty()) return print(folder.string() + " holds no tables.\n");
  print(fmt::format(
      "{}\n{} holds {}.\nTo free the space, delete any of these, or the folder. No run is lost: "
      "small tables are built\nagain as they are needed, and large ones by `pitlab solve`.\n",
      plain_text(rows), folder.string(), bytes_text(static_cast<double>(total))));
}

}  // namespace pitlab::internal
