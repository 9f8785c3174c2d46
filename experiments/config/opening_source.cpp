#include <pitlab/agents/resource.hpp>
#include <pitlab/experiments/config/opening_source.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

std::uint64_t seed_of_openings(const Config& config, const AnyGame& game) {
  return combine(config.seed, "opening " + game.text());
}

Opening listed_or_random(const Config& config, const AnyGame& game, std::uint64_t seed,
                         std::int64_t index) {
  if (config.opening_line_count() > 0)
    return parse_opening(game,
                         std::string(config.opening_line(index % config.opening_line_count())));
  return random_opening(game, config.random_plies, combine(seed, index));
}

}  // namespace

OpeningSource::OpeningSource(const Registry& registry, const Config& config, const AnyGame& game)
    : config_(config), game_(game), seed_(seed_of_openings(config, game)) {
  if (config.first_moves_plies > 0)
    first_moves_ = first_move_lines(registry, game, config.first_moves_plies, config.balanced);
  // Fixed openings have been filtered already, so only random ones need the filter.
  if (config.balanced && line_count() == 0) filter_.emplace(registry, game, config.random_plies);
}

Opening OpeningSource::at(std::int64_t index) {
  if (first_moves_) return (*first_moves_)[index % line_count()];
  if (!filter_) return listed_or_random(config_, game_, seed_, index);
  Rng seeds(combine(seed_, index));
  while (true) {
    Opening opening = random_opening(game_, config_.random_plies, seeds.next());
    if (filter_->keeps(opening)) return opening;
  }
}

Opening unfiltered_opening(const Config& config, const AnyGame& game, std::int64_t index) {
  return listed_or_random(config, game, seed_of_openings(config, game), index);
}

std::shared_ptr<const std::vector<Opening>> first_move_lines(const Registry& registry,
                                                             const AnyGame& game, int plies,
                                                             bool balanced) {
  const auto find_lines = [&] {
    std::vector<Opening> lines = all_first_moves(game, plies);
    if (!balanced) return lines;
    BalanceFilter filter(registry, game);
    std::erase_if(lines, [&](const Opening& line) { return !filter.keeps(line); });
    return lines;
  };
  return pitlab::shared_resource<std::vector<Opening>>(
      fmt::format("{} {} {}", game.text(), plies, balanced), find_lines);
}

}  // namespace pitlab::internal
