// Fits by ridge regression: least squares on the final margin or, in a game without margins,
// logistic regression on the score, as in Texel tuning.
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/core/variant/variant_game.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/fit.hpp>
#include <pitlab/experiments/statistics/regression.hpp>

#include <fmt/format.h>

#include <set>

namespace pitlab::internal {
namespace {

struct Example {
  std::vector<int> features;
  double label;  // The first player's final margin, or score in a game without margins.
};

struct Examples {
  std::vector<Example> training;
  std::vector<Example> held_out;
};

// Samples each position after the opening with the given probability.
std::vector<Example> examples_from(const GameRecord& record, const Replay& replay,
                                   double probability, Solver* solver) {
  const AnyGame& game = *replay.game;
  const Trace& trace = replay.trace;
  const std::vector<AnyState> positions = replay.positions();
  const bool has_margin = game.margin(replay.start).has_value();

  Rng rng(record.id);
  std::vector<std::pair<int, double>> samples;  // Each is a ply, and the result that was played.
  auto round = trace.rounds.begin();
  for (int ply = 0; ply < record.plies; ++ply) {
    const double margin =
        round != trace.rounds.end() ? round->margin() : game.margin(replay.last).value_or(0);
    if (trace.plies[ply].ends_round) ++round;
    if (ply >= record.opening_plies && is_player(trace.plies[ply].mover) &&
        rng.uniform() < probability)
      samples.emplace_back(ply, has_margin ? margin : record.half_points - 1);
  }
  std::vector<Example> examples;
  std::ranges::reverse(samples);  // The solver's budget may reach only the last ones.
  for (const auto& [ply, played] : samples) {
    const AnyState& state = positions[ply];
    // Before player 2's choice, the features do not say whose the lead will be.
    if (state.pie == Pie::kOpen) continue;
    const std::optional<double> value = solver != nullptr ? solver->value(state) : played;
    // A search subtracts the komi itself, so the weights must leave it out.
    if (value)
      examples.push_back({game.features(state),
                          has_margin ? *value + swap_sign(state) * game.komi() : (*value + 1) / 2});
  }
  std::ranges::reverse(examples);
  return examples;
}

// Holds out a fifth of the games. Games that share an opening or, if openings are few, that repeat
// each other stay on one side of the split, or the held-out error would be too optimistic.
Examples collect_examples(StoredRun& run, const std::string& rule_set, std::int64_t max_positions,
                          SolverPool* solvers) {
  constexpr std::size_t kManyOpenings = 40;
  std::set<std::uint64_t> openings;
  std::int64_t plies = 1;
  const std::int64_t games =
      run.scan_pairs(std::numeric_limits<std::int64_t>::max(), [&](const GamePair& pair) {
        if (pair[0].game != rule_set) return true;
        plies += pair[0].plies + pair[1].plies;
        if (openings.size() < kManyOpenings) openings.insert(pair[0].opening_key);
        return true;
      });
  const double probability = static_cast<double>(max_positions) / static_cast<double>(plies);
  const bool few_openings = openings.size() < kManyOpenings;
  Examples examples;
  Progress progress("fit", "games", games);
  const auto add_batch = [&](std::span<const GameRecord> records, std::span<const Replay> replays) {
    std::vector<std::vector<Example>> found(records.size());
    parallel_for(records.size(), [&](std::size_t i, int thread) {
      if (records[i].game != rule_set || records[i].ending == Ending::kByForfeit) return;
      // A proof tells who wins, but its margin is not stored.
      if (!records[i].was_played_out() && replays[i].game->margin(replays[i].start)) return;
      Solver* solver =
          solvers != nullptr ? &solvers->for_one_game(thread, *replays[i].game) : nullptr;
      found[i] = examples_from(records[i], replays[i], probability, solver);
      if (thread == 0) progress.update(records[i].id);
    });
    for (std::size_t i = 0; i < records.size(); ++i) {
      const bool held_out =
          (few_openings ? combine(0, records[i].moves) : records[i].opening_key) % 5 == 0;
      std::ranges::move(found[i],
                        std::back_inserter(held_out ? examples.held_out : examples.training));
    }
  };
  run.scan_replays(games, add_batch);
  return examples;
}

struct FittedModel {
  Eigen::VectorXd weights;
  double training_error;  // Both errors are root mean squares.
  double held_out_error;
};

// Fits the weights of the first `features` features. Feature 0 is material.
FittedModel fit_features(const Examples& examples, int features, bool has_margin) {
  constexpr double kRidge = 1;
  const auto to_matrices = [&](const std::vector<Example>& list) {
    std::pair matrices{Eigen::MatrixXd(list.size(), features), Eigen::VectorXd(list.size())};
    for (int row = 0; row < std::ssize(list); ++row) {
      for (int i = 0; i < features; ++i) matrices.first(row, i) = list[row].features[i];
      matrices.second[row] = list[row].label;
    }
    return matrices;
  };
  const auto training = to_matrices(examples.training);
  const auto& [terms, labels] = training;
  const Eigen::VectorXd weights =
      has_margin ? least_squares(terms, labels, kRidge)
                 : logistic_regression(terms, labels, Eigen::VectorXd::Ones(labels.size()), kRidge);
  const auto error = [&](const std::pair<Eigen::MatrixXd, Eigen::VectorXd>& set) {
    const Eigen::VectorXd sums = set.first * weights;
    return std::sqrt(
        ((has_margin ? sums.array().eval() : logistic(sums)) - set.second.array()).square().mean());
  };
  return {weights, error(training), error(to_matrices(examples.held_out))};
}

}  // namespace

Summary fit_run(StoredRun& run, std::int64_t max_positions, SolverPool* solvers, Report& report) {
  constexpr std::size_t kMinExamples = 50;
  Json fits = Json::array();
  std::string text;
  for (std::size_t index = 0; index < run.config().games.size(); ++index) {
    const std::string& rule_set = run.config().games[index];
    if (run.config().budgets[index] != run.config().budgets[0]) break;  // A fit pools the budgets.
    const AnyGame* game = &run.game(index);
    if (game->feature_list().empty()) throw InputError(rule_set + " names no features to fit");
    const Examples examples = collect_examples(run, rule_set, max_positions, solvers);
    if (std::min(examples.training.size(), examples.held_out.size()) < kMinExamples) {
      throw InputError(fmt::format(
          "{} gives {} labelled positions to fit and {} to hold out, and each must be at least {}; "
          "play more games",
          rule_set, examples.training.size(), examples.held_out.size(), kMinExamples));
    }
    const auto features = game->feature_list();
    const bool has_margin = game->margin(game->start()).has_value();
    const FittedModel model = fit_features(examples, static_cast<int>(features.size()), has_margin);
    const double material_only_error = fit_features(examples, 1, has_margin).held_out_error;
    const char* labelled_by = solvers != nullptr ? "solver" : "result";
    // A match's rounds have no chance, so `alphabeta` plays it.
    const bool needs_mcts = game->has_chance() && game->max_rounds() == 0;
    Spec agent = Spec::parse(needs_mcts ? "mcts:cutoff=true" : "alphabeta");
    Json weights;
    const Row errors{{"training_error", model.training_error},
                     {"held_out_error", model.held_out_error},
                     {"material_only_error", material_only_error}};
    for (int i = 0; i < std::ssize(features); ++i) {
      const double weight =
          std::round(std::clamp(model.weights[i], -100.0, 100.0) * kEvalPerPoint) / kEvalPerPoint;
      agent.set(weight_option(features[i]), number_text(weight));
      weights[weight_option(features[i])] = weight;
      report.add("weights", {{"game", rule_set},
                             {"label", labelled_by},
                             {"option", weight_option(features[i])},
                             {"weight", weight},
                             {"positions", examples.training.size()},
                             {"held_out_positions", examples.held_out.size()},
                             errors});
    }
    fits.push_back({{"game", rule_set}, {"label", labelled_by}, {"weights", weights}});
    fits.back().update(row_json(errors));
    text += fmt::format(
        "{}: {} positions, labelled by the {}\n  {}\n  The error of the predicted {} (root mean "
        "square) on {} positions from held-out games is {:.4f}; {} alone gives {:.4f}.\n",
        rule_set, examples.training.size(), labelled_by, agent.text(),
        has_margin ? "margin" : "score", examples.held_out.size(), model.held_out_error,
        features[0].name, material_only_error);
  }
  return {text, json_text({{"fits", fits}}) + '\n'};
}

}  // namespace pitlab::internal
