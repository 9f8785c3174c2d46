// `pitlab plot`: runs the Python package _pitlab_plot, which draws figures from a run's tables.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/process.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/workflow/report.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace pitlab::internal {
namespace {

namespace fs = std::filesystem;

constexpr int kNotStarted = -1;

// Runs the command and returns its exit status, or kNotStarted.
int run_python(const std::vector<std::string>& command) {
  pid_t child = 0;
  try {
    child = spawn(command);
  } catch (const std::system_error&) {
    return kNotStarted;
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    if (stop_requested()) kill(child, SIGTERM);
  }
  throw_if_stopped();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

void move_into_run(const fs::path& drawn, const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : fs::recursive_directory_iterator(drawn)) {
    if (entry.is_regular_file())
      contents[entry.path().lexically_relative(drawn)] = file_bytes(entry.path());
  }
  FileLock lock(folder / ".figures.lock");
  lock.lock();
  WrittenFiles::commit_contents(folder, Author::kPlot, contents);
}

std::string options_json(const FigureArguments& figure) {
  return json_text({{"figure", figure.name},
                    {"format", lower(fs::path(figure.file).extension().string())},
                    {"title", or_null(figure.title)},
                    {"width", figure.width},
                    {"names", std::map(figure.names.begin(), figure.names.end())}});
}

// The figure goes to the file that the user named, and its caption to standard output.
void deliver_figure(const fs::path& drawn, const Arguments& arguments) {
  replace_file(arguments.figure.file, file_bytes(drawn / "figure"));
  const std::string caption = file_bytes(drawn / "caption");
  if (arguments.json) return print_json({{"figure", arguments.figure.file}, {"caption", caption}});
  print(caption + '\n');
}

}  // namespace

void plot_command(const CommandContext& context) {
  const fs::path folder = context.arguments.folder;
  if (!current_report(folder)) write_report(context.registry, folder);

  // The package is in share/pitlab beside the program in a build tree, and in ../share/pitlab when
  // installed. A wheel has it on Python's own path, and names its interpreter in PITLAB_PYTHON.
  std::error_code ignored;
  const fs::path program_folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  const char* chosen = std::getenv("PITLAB_PYTHON");
  const std::vector<std::string> interpreters =
      chosen != nullptr ? std::vector<std::string>{chosen}
                        : std::vector<std::string>{program_folder / "venv/bin/python", "python3",
                                                   "/usr/bin/python3"};
  constexpr int kBadInput = 2;  // Exit statuses of the launcher script below.
  constexpr int kNoMatplotlib = 3;
  constexpr int kNoPackage = 4;
  // The launcher drops the working directory from sys.path, so that no module is loaded from it.
  const std::string launcher =
      "import importlib.util as u, sys\n"
      "sys.path[:] = [p for p in sys.path if p] + sys.argv[4:]\n"
      "if not u.find_spec('_pitlab_plot'): sys.exit(4)\n"
      "if not u.find_spec('matplotlib'): sys.exit(3)\n"
      "import _pitlab_plot; _pitlab_plot.main(*sys.argv[1:4])";
  const FigureArguments& figure = context.arguments.figure;
  const TemporaryFolder drawn;
  bool has_package = false;
  bool has_python = false;
  for (const std::string& python : interpreters) {
    const int status = run_python({python, "-c", launcher, folder, drawn.path(),
                                   options_json(figure), program_folder / "share/pitlab",
                                   program_folder / "../share/pitlab", PITLAB_INSTALLED_DATA});
    has_python |= status != kNotStarted;
    has_package |= status == kNoMatplotlib;
    if (status == kNotStarted || status == kNoMatplotlib || status == kNoPackage) continue;
    if (status == kBadInput) throw InputError(file_bytes(drawn.path() / "error"));
    if (status != 0)
      throw std::runtime_error("the figures could not be drawn; the tables are in " +
                               folder.string());
    if (!figure.name.empty()) return deliver_figure(drawn.path(), context.arguments);
    move_into_run(drawn.path(), folder);
    const std::string page = folder / "report.html";
    if (context.arguments.json)
      return print_json({{"report", page}, {"figures", folder / "figures"}});
    return print(page + '\n');
  }
  if (has_python && !has_package) {
    throw std::runtime_error(
        "figures need pitlab's Python files, which are not beside this program. Copy share/pitlab "
        "from its build or installation to " +
        (program_folder / "share/pitlab").string());
  }
  throw std::runtime_error(
      "figures need matplotlib: `apt install python3-matplotlib` or `pip install matplotlib`");
}

}  // namespace pitlab::internal
