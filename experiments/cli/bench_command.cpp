// `pitlab bench`: measures playouts and searches per second, on one thread.
#include <pitlab/core/kernels/isa.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/tables/table.hpp>
#include <pitlab/experiments/runner/signature.hpp>

namespace pitlab::internal {
namespace {

// Repeats work(seed), which returns a count, for about `seconds`. Returns the count per second.
template <class Work>
std::int64_t measure_rate(double seconds, Work work) {
  double done = 0;
  const Stopwatch watch;
  for (std::uint64_t seed = 0; done == 0 || watch.seconds() < seconds; ++seed) {
    done += static_cast<double>(work(seed));
    throw_if_stopped();
  }
  return std::llround(done / watch.seconds());
}

// Adds four rates to `rates`, each measured from the first position in which a player has a choice.
void measure_game(const Registry& registry, const std::string& rule_set, double seconds,
                  Json& rates) {
  const auto game = registry.load_game(Spec::parse(rule_set));
  const AnyState state = first_choice(*game).first;
  std::vector<int> margins(10000);
  // Batched playouts run several at once, in vector registers, if the game can do that.
  for (const bool batched : {false, true}) {
    rates[rule_set + (batched ? ".batch_playouts"
                              : ".playouts")] = measure_rate(seconds, [&](std::uint64_t seed) {
      game->playouts({&state, 1}, seed, batched ? Playouts::kBatched : Playouts::kSingle, margins);
      return margins.size();
    });
  }
  for (const auto& [name, text] :
       {std::pair(".mcts_iterations", "mcts:iterations=10000"),
        std::pair(".alphabeta_nodes", "alphabeta:nodes=1000000,table_mb=1")}) {
    if (!registry.plays(Spec::parse(text).name, game->name())) continue;
    rates[rule_set + name] = measure_rate(
        seconds, [&, agent = registry.make_agent(*game, Spec::parse(text))](std::uint64_t seed) {
          agent->new_game(seed);
          return agent->choose({state, state, {}}).nodes;
        });
  }
}

}  // namespace

void bench_command(const CommandContext& context) {
  const std::string& isa = current_isa();
  // The default is the stock games, which alone have a signature: a checksum of how agents play.
  std::vector<std::string> games = context.registry.game_names();
  std::erase_if(
      games, [&](const std::string& game) { return !context.registry.knowledge(game).signature; });
  if (!context.arguments.rule_sets.empty()) games = context.arguments.rule_sets;
  Json rates;
  for (const std::string& game : games)
    measure_game(context.registry, game,
                 context.arguments.seconds / 4 / static_cast<double>(games.size()), rates);
  const Signatures signatures = all_signatures(context.registry);
  const std::uint64_t signature = combined_signature(signatures);
  if (context.arguments.json) {
    return print_json({{"version", program_version()},
                       {"signature", signature},
                       {"signatures", signatures},
                       {"isa", isa},
                       {"rates", rates}});
  }
  Table table;
  for (const auto& [name, rate] : rates.items())
    table.push_back({{"rate", name}, {"a second", rate.get<std::int64_t>()}});
  print(fmt::format("{}\nsignature {}, instruction set {}\n", plain_text(table), signature, isa));
}

}  // namespace pitlab::internal
