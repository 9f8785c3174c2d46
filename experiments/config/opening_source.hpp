// Internal. Supplies the opening of each pair of games under one rule set, as a config asks.
#pragma once

#include <pitlab/experiments/config/balance.hpp>

namespace pitlab::internal {

// An OpeningSource is not thread-safe, and the constructor's arguments must outlive it.
class OpeningSource {
 public:
  OpeningSource(const Registry& registry, const Config& config, const AnyGame& game);

  // The number of fixed openings, or 0 if openings are drawn at random.
  [[nodiscard]] std::int64_t line_count() const {
    return first_moves_ ? std::ssize(*first_moves_) : config_.opening_line_count();
  }
  // An index gives the same opening in every pairing. Fixed openings are used in a cycle.
  Opening at(std::int64_t index);

 private:
  const Config& config_;
  const AnyGame& game_;
  std::uint64_t seed_;
  std::shared_ptr<const std::vector<Opening>> first_moves_;
  std::optional<BalanceFilter> filter_;
};

// Equals OpeningSource::at if the config lists its openings, or draws them without "balanced".
Opening unfiltered_opening(const Config& config, const AnyGame& game, std::int64_t index);

// Caches all_first_moves(), less the openings that the BalanceFilter rejects if `balanced` is set.
std::shared_ptr<const std::vector<Opening>> first_move_lines(const Registry& registry,
                                                             const AnyGame& game, int plies,
                                                             bool balanced);

}  // namespace pitlab::internal
