// Internal. A run, opened for reading, with its configs and games.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/replay.hpp>
#include <pitlab/experiments/store/store.hpp>

namespace pitlab::internal {

// Parses each stage's config. Throws Damage if that fails, which only format 1's lack of checksums
// allows.
std::vector<Config> configs_of(const std::vector<Stage>& stages,
                               const std::filesystem::path& folder);

// Adds the Python files that the run holds to the registry, which runs their code.
void trust_code_of(const std::filesystem::path& folder, Registry& registry);

class StoredRun {
 public:
  StoredRun(const Registry& registry, const std::filesystem::path& folder);

  Store& store() { return store_; }
  [[nodiscard]] const std::vector<Stage>& stages() const { return store_.archive().stages(); }
  // The config of each stage, oldest first.
  [[nodiscard]] const std::vector<Config>& configs() const { return configs_; }
  [[nodiscard]] const Config& config() const { return configs_.back(); }

  [[nodiscard]] std::size_t rule_set_of(const GameRecord& record) const;
  // The rule sets. An entry is null if this program lacks its game, which may be a plug-in.
  [[nodiscard]] const GameList& games() const { return games_; }
  // Whether the run's game of this name came with pitlab, rather than from a user's plug-in.
  [[nodiscard]] bool played_stock(const std::string& game) const;
  // Says why an entry of games() is null, and what to do about it.
  [[nodiscard]] std::string why_game_is_missing(std::size_t rule_set) const;
  // Throws InputError if this program lacks the game.
  [[nodiscard]] const AnyGame& game(std::size_t rule_set) const;

  // Visits the pairs in order, up to `end` or the first game that is missing, or until `visit`
  // returns false. Games that finished ahead of their turn are left out: they are the quick ones,
  // and so no fair sample. Returns how many games it visited.
  std::int64_t scan_pairs(std::int64_t end, const std::function<bool(const GamePair&)>& visit);
  // Visits the same games as scan_pairs, in batches that are replayed on all threads.
  void scan_replays(
      std::int64_t end,
      const std::function<void(std::span<const GameRecord>, std::span<const Replay>)>& visit);
  // Throws InputError if there is no such game.
  void replay_one(std::int64_t id,
                  const std::function<void(const GameRecord&, const Replay&)>& visit);

  // Whether games that the store once held are gone.
  bool has_lost_games() {
    return loss_ || store_.archive().game_count() < store_.archive().seal().count(Series::kGames);
  }
  // Any damage found so far that cost later games, but left the earlier ones usable.
  [[nodiscard]] const std::optional<Damage>& loss() const { return loss_; }

 private:
  [[nodiscard]] bool has_signature_of(const std::string& game) const;
  void load(const GameRecord& record, const AnyGame* rules, std::span<const int> codes,
            Replay& replay) const;
  // Sets `loss_` if this game, which is missing, was once stored.
  void check_if_lost(std::int64_t id);

  Store store_;
  std::vector<Config> configs_;
  GameList games_;
  // By game and budget, which are views into the last config.
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> rule_sets_;
  std::optional<Damage> loss_;
};

}  // namespace pitlab::internal
