#include <pitlab/core/kernels/isa.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/tables/table.hpp>
#include <pitlab/experiments/runner/signature.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// `work` returns how much it did.
template <class Work>
std::int64_t rate_of(double seconds, Work work) {
  double done = 0;
  const Stopwatch clock;
  for (std::uint64_t seed = 0; done == 0 || clock.seconds() < seconds; ++seed) {
    done += static_cast<double>(work(seed));
    throw_if_stopped();
  }
  return std::llround(done / clock.seconds());
}

// Everything starts at the first free move.
void measure_game(const Registry& registry, const std::string& rules, double seconds, Json& rates) {
  const auto game = registry.load_game(Spec::parse(rules));
  const AnyState any = first_choice(*game).first;
  std::vector<int> margins(10000);
  for (const bool batched : {false, true}) {
    rates[rules + (batched ? ".batch_playouts" : ".playouts")] =
        rate_of(seconds, [&](std::uint64_t seed) {
          game->playouts(any, seed, batched, margins);
          return margins.size();
        });
  }
  for (const auto& [name, text] :
       {std::pair(".mcts_iterations", "mcts:iterations=10000"),
        std::pair(".alphabeta_nodes", "alphabeta:nodes=1000000,table_mb=1")}) {
    rates[rules + name] = rate_of(
        seconds, [&, agent = registry.make_agent(*game, Spec::parse(text))](std::uint64_t seed) {
          agent->new_game(seed);
          return agent->choose({any, any, {}}).nodes;
        });
  }
}

}  // namespace

void bench_command(const Invocation& call) {
  const std::string& isa = current_isa();
  std::vector<std::string> games = call.registry.game_names();
  std::erase_if(games,
                [&](const std::string& game) { return !call.registry.knowledge(game).signature; });
  if (!call.arguments.rule_sets.empty()) games = call.arguments.rule_sets;
  Json rates;
  for (const std::string& game : games)
    measure_game(call.registry, game,
                 call.arguments.seconds / 4 / static_cast<double>(games.size()), rates);
  const Signatures signatures = all_signatures(call.registry);
  const std::uint64_t signature = combined_signature(signatures);
  if (call.arguments.json) {
    return print(json_text({{"version", program_version()},
                            {"signature", signature},
                            {"signatures", signatures},
                            {"isa", isa},
                            {"rates", rates}}) +
                 '\n');
  }
  Table table;
  for (const auto& [name, rate] : rates.items())
    table.push_back({{"rate", name}, {"a second", rate.get<std::int64_t>()}});
  print(fmt::format("{}\nsignature {}, instruction set {}\n", plain_text(table), signature, isa));
}

}  // namespace pitlab::internal
