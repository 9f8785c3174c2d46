// Internal. The openings that a config gives one rule set.
#pragma once

#include <pitlab/experiments/config/balance.hpp>

namespace pitlab::internal {

// One thread uses it at a time. What it is made from must outlive it.
class OpeningSource {
 public:
  OpeningSource(const Registry& registry, const Config& config, const AnyGame& game);

  // 0 if they are drawn at random.
  [[nodiscard]] std::int64_t lines() const {
    return first_moves_ ? std::ssize(*first_moves_) : config_.opening_lines();
  }
  // The opening of the pairs with this index, in every pairing. Lines are used in order, and again
  // from the top when they run out.
  Opening at(std::int64_t index);

 private:
  const Config& config_;
  const AnyGame& game_;
  std::shared_ptr<const std::vector<Opening>> first_moves_;
  std::optional<BalanceJudge> judge_;
};

// As `at`, for a list or for random plies that are not judged.
Opening plain_opening(const Config& config, const AnyGame& game, std::int64_t index);

std::shared_ptr<const std::vector<Opening>> first_move_lines(const Registry& registry,
                                                             const AnyGame& game, int plies,
                                                             bool balanced);

}  // namespace pitlab::internal
