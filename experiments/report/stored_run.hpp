// Internal. A run, opened for reading.
#pragma once

#include <pitlab/experiments/runner/store.hpp>

#include <filesystem>

namespace pitlab::internal {

class StoredRun {
 public:
  using Pair = std::array<GameRecord, 2>;

  StoredRun(const Registry& registry, const std::filesystem::path& folder);

  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  [[nodiscard]] const Config& config() const { return configs_.back(); }
  [[nodiscard]] std::int64_t planned_games() const;
  Store& store() { return store_; }

  [[nodiscard]] std::size_t game_index(const std::string& text) const;
  // Null if this program lacks the game, as it may for a run of someone else's program.
  [[nodiscard]] const AnyGame* game(std::size_t index) const { return games_[index].get(); }
  // Throws InputError instead.
  [[nodiscard]] const AnyGame& game_of(const GameRecord& record) const;

  // In order, up to the first game that is missing or until `visit` returns false. Games that
  // finished ahead of their turn are left out: they are the quick ones, and so no fair sample.
  void scan_pairs(const std::function<bool(const Pair&)>& visit);

  // Hands over the first `most_games` of those in batches of bounded size, to share among threads.
  void scan_batches(std::int64_t most_games,
                    const std::function<void(const std::vector<GameRecord>&)>& visit);

 private:
  Store store_;
  std::vector<Stage> stages_;
  std::vector<Config> configs_;
  GameList games_;
};

}  // namespace pitlab::internal
