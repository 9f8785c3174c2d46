#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

namespace pitlab::internal {

void suite_command(const Invocation& call) {
  const auto game = call.game();
  const auto suite = call.knowledge(*game, &Knowledge::tablebase, "suite")->suite(*game);
  const Spec agent = Spec::parse(call.arguments.agent);
  Table rows;
  Table shown;
  for (const PhaseMarks& marks :
       mark_suite(call.registry, *game, agent, suite, call.arguments.seed)) {
    const std::array shares{share_of(marks.thrown[0], marks.positions[0]),
                            share_of(marks.thrown[1], marks.positions[1])};
    const auto text = [&](int value) {
      return marks.positions[value] == 0 ? "-" : percent_text(shares[value]);
    };
    rows.push_back({{"phase", marks.phase},
                    {"drawn", marks.positions[0]},
                    {"draws_thrown", marks.thrown[0]},
                    {"draws_thrown_share", shares[0]},
                    {"won", marks.positions[1]},
                    {"wins_thrown", marks.thrown[1]},
                    {"wins_thrown_share", shares[1]}});
    shown.push_back({{"phase", marks.phase},
                     {"drawn", marks.positions[0]},
                     {"thrown away", text(0)},
                     {"won", marks.positions[1]},
                     {"thrown away", text(1)}});
  }
  if (!call.arguments.json) return print(plain_text(shown));
  print(json_text({{"game", game->text()}, {"agent", agent.text()}, {"phases", table_json(rows)}}) +
        '\n');
}

}  // namespace pitlab::internal
