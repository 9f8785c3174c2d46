// `pitlab suite`: counts how often an agent's move loses a draw or a win, in solved test positions.
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

namespace pitlab::internal {

void suite_command(const CommandContext& context) {
  const auto game = context.load_game();
  const auto suite = context.require_knowledge(*game, &Knowledge::tablebase, "suite")->suite(*game);
  const Spec agent = Spec::parse(context.arguments.agent);
  context.registry.check_agent(*game, agent);
  Table json_rows;
  Table text_rows;
  for (const PhaseMistakes& counts :
       grade_suite(context.registry, *game, agent, suite, context.arguments.seed)) {
    // Index 0 is for drawn positions, and index 1 for won positions.
    const std::array shares{binomial_interval(counts.mistakes[0], counts.positions[0]),
                            binomial_interval(counts.mistakes[1], counts.positions[1])};
    const auto text = [&](int index) {
      return counts.positions[index] == 0 ? "-" : percent_text(shares[index]);
    };
    json_rows.push_back({{"phase", counts.phase},
                         {"drawn", counts.positions[0]},
                         {"draws_thrown", counts.mistakes[0]},
                         {"draws_thrown_share", shares[0]},
                         {"won", counts.positions[1]},
                         {"wins_thrown", counts.mistakes[1]},
                         {"wins_thrown_share", shares[1]}});
    text_rows.push_back({{"phase", counts.phase},
                         {"drawn", counts.positions[0]},
                         {"thrown away", text(0)},
                         {"won", counts.positions[1]},
                         {"thrown away", text(1)}});
  }
  if (!context.arguments.json) return print(plain_text(text_rows));
  print_json({{"game", game->text()}, {"agent", agent.text()}, {"phases", table_json(json_rows)}});
}

}  // namespace pitlab::internal
