#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/report/measures/solved_positions.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {
namespace {

// The file holds a digest, and then each key with its value, as ByteWriter writes them.
constexpr const char* kSolvedPositionsName = "exact_values.bin";

}  // namespace

class SolvedPositions::Remembering final : public Solver {
 public:
  Remembering(SolvedPositions& known, const AnyGame& game, std::unique_ptr<Solver> solver)
      : known_(known), game_(game), solver_(std::move(solver)) {}

  Solution solve(const AnyState& state) override { return solver_->solve(state); }
  std::optional<double> value(const AnyState& state) override {
    return remember(state, /*move=*/"", has_given_up() ? std::nullopt : solver_->value(state));
  }
  std::optional<double> value_after(const AnyState& state, Move move) override {
    return remember(state, game_.move_text(move),
                    has_given_up() ? std::nullopt : solver_->value_after(state, move));
  }
  std::optional<bool> keeps_value(const AnyState& state, Move move, double value) override {
    // Even with its budget spent, a solver knows the move by which it proved the value.
    if (const std::optional<bool> keeps = solver_->keeps_value(state, move, value)) {
      if (*keeps) remember(state, game_.move_text(move), value);
      return keeps;
    }
    const std::optional<double> after = remember(state, game_.move_text(move), std::nullopt);
    return after ? std::optional(*after == value) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t nodes() const override { return solver_->nodes(); }
  void share_budget() override { solver_->share_budget(); }
  void forget() override { solver_->forget(); }

 private:
  // Once a budget is spent, only the easiest positions could be solved, which would bias a grade.
  [[nodiscard]] bool has_given_up() const { return !solver_->why_unsolved().empty(); }

  // Under a komi with a half, every margin has that half, so only its whole part is kept.
  std::optional<double> remember(const AnyState& state, std::string_view move,
                                 std::optional<double> found) {
    const std::uint64_t key =
        combine(combine(combine(0, game_.text()), game_.position_text(state)), move);
    const std::lock_guard lock(known_.mutex_);
    if (found) known_.found_[key] = static_cast<int>(std::floor(*found));
    const auto kept = known_.values_.find(key);
    if (found || kept == known_.values_.end()) return found;
    return kept->second + (game_.margin(state) ? std::fmod(std::abs(game_.komi()), 1) : 0);
  }

  SolvedPositions& known_;
  const AnyGame& game_;
  std::unique_ptr<Solver> solver_;
};

void SolvedPositions::load(const std::filesystem::path& folder) {
  const std::string file = file_bytes(folder / kSolvedPositionsName);
  if (file.empty()) return;
  const std::size_t digest_size = digest_of("").size();
  const std::string_view entries =
      std::string_view(file).substr(std::min(digest_size, file.size()));
  if (!file.starts_with(digest_of(entries)))
    throw Damage(folder / kSolvedPositionsName,
                 "it fails its checksum. Delete it, and the solver finds what values it can again");
  for (ByteReader read(entries); !read.done();) {
    std::uint64_t key = 0;
    std::uint16_t value = 0;
    read(key, value);
    values_.emplace(key, static_cast<std::int16_t>(value));
  }
}

void SolvedPositions::save(const std::filesystem::path& folder) {
  values_.merge(found_);
  if (values_.empty()) return;
  FileLock lock(folder / ".exact_values.lock");
  lock.lock();
  SolvedPositions stored;
  stored.load(folder);
  const std::size_t count = stored.values_.size();
  stored.values_.insert(values_.begin(), values_.end());
  if (stored.values_.size() == count) return;
  std::vector<std::pair<std::uint64_t, int>> sorted(stored.values_.begin(), stored.values_.end());
  std::ranges::sort(sorted);
  std::string entries;
  for (const auto& [key, value] : sorted)
    ByteWriter{entries}(key, static_cast<std::uint16_t>(value));
  WrittenFiles::commit_contents(folder, Author::kSolver,
                                {{kSolvedPositionsName, digest_of(entries) + entries}});
}

std::unique_ptr<Solver> SolvedPositions::make_solver(const Registry& registry, const AnyGame& game,
                                                     const SolverLimits& limits, bool may_give_up) {
  std::unique_ptr<Solver> solver = registry.make_solver(game, limits);
  if (!may_give_up && !registry.knowledge(game.name()).tablebase) return solver;
  return std::make_unique<Remembering>(*this, game, std::move(solver));
}

}  // namespace pitlab::internal
