// Internal. A run, opened for reading, with its configs and games.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/replay.hpp>
#include <pitlab/experiments/store/store.hpp>

namespace pitlab::internal {

// Throws Damage for one that cannot be read, which only format 1 lets through.
std::vector<Config> configs_of(const std::vector<Stage>& stages,
                               const std::filesystem::path& folder);

class StoredRun {
 public:
  StoredRun(const Registry& registry, const std::filesystem::path& folder);

  Store& store() { return store_; }
  // Of each stage, oldest first.
  [[nodiscard]] const std::vector<Config>& configs() const { return configs_; }
  [[nodiscard]] const Config& config() const { return configs_.back(); }

  [[nodiscard]] std::size_t rule_set_of(const GameRecord& record) const;
  // Null where this program lacks the game, as it may for a run of someone else's program.
  [[nodiscard]] const GameList& games() const { return games_; }
  // Whether the run's game of this name came with pitlab, rather than from a user's plug-in.
  [[nodiscard]] bool played_stock(const std::string& game) const;
  // Throws InputError if this program lacks it.
  [[nodiscard]] const AnyGame& game(std::size_t rule_set) const;

  // In order, up to `end` or the first game that is missing, or until `visit` returns false. Games
  // that finished ahead of their turn are left out: they are the quick ones, and so no fair sample.
  // Returns how many games it visited.
  std::int64_t scan_pairs(std::int64_t end, const std::function<bool(const GamePair&)>& visit);
  // The same in batches, replayed on all threads.
  void scan_replays(
      std::int64_t end,
      const std::function<void(std::span<const GameRecord>, std::span<const Replay>)>& visit);
  // Throws InputError if there is no such game.
  void replay_one(std::int64_t id,
                  const std::function<void(const GameRecord&, const Replay&)>& visit);

  // Whether games that it once held are gone.
  bool has_lost_games() {
    return loss_ || store_.archive().game_count() < store_.archive().seal().unbroken[0];
  }
  // What a scan found lost that leaves the earlier games good.
  [[nodiscard]] const std::optional<Damage>& loss() const { return loss_; }

 private:
  void load(const GameRecord& record, Replay& replay);
  void note_gap(std::int64_t id);

  Store store_;
  std::vector<Config> configs_;
  GameList games_;
  std::map<std::string, std::size_t, std::less<>> rule_sets_;
  std::optional<Damage> loss_;
};

}  // namespace pitlab::internal
