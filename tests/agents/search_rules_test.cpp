// Each rule of MCTS against its formula, and the rules together with the rest of the search.
#include <pitlab/agents/search/mcts/rules/decisive.hpp>
#include <pitlab/agents/search/mcts/rules/final_move.hpp>
#include <pitlab/agents/search/mcts/rules/gumbel.hpp>
#include <pitlab/agents/search/mcts/rules/last_good_reply.hpp>
#include <pitlab/agents/search/mcts/rules/mast.hpp>
#include <pitlab/agents/search/mcts/rules/puct.hpp>
#include <pitlab/agents/search/mcts/rules/ucb1_tuned.hpp>
#include <pitlab/agents/stock.hpp>

#include <gmock/gmock.h>

#include "agents/players.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Player 1 picks one of seven arms, which ends the game with a fixed margin. With `dice` there are
// two. Arm 0 gives 2. Arm 1 loses 10 one time in four, and otherwise player 2 concedes 8 or 10.
class Bandit {
 public:
  static constexpr int kMoveCodes = 7;
  static constexpr std::array kMargins{1, 5, -3, 8, 2, -6, 4};
  struct State {
    Mover mover;
    int margin;
  };

  static Description describe() { return {"bandit", "", {Option::boolean("dice", false, "")}}; }
  explicit Bandit(const Options& options) : dice_(options.boolean("dice")) {}

  static State start() { return {Mover::kFirst, 0}; }
  static Mover mover(State state) { return state.mover; }
  void legal_moves(State /*state*/, MoveList& moves) const {
    for (int move = 0; move < (dice_ ? 2 : kMoveCodes); ++move) moves.push_back(move);
  }
  static Move chance_move(State /*state*/, Rng& rng) { return rng.below(4) == 0 ? 0 : 1; }
  void play(State& state, Move move) const {
    constexpr Mover kOver = Mover::kNobody;
    constexpr std::array<std::array<State, 2>, 3> kNext{{{{{kOver, 2}, {Mover::kChance, 0}}},
                                                         {{{kOver, 10}, {kOver, 8}}},
                                                         {{{kOver, -10}, {Mover::kSecond, 0}}}}};
    state = dice_ ? kNext[static_cast<int>(state.mover)][move] : State{kOver, kMargins[move]};
  }
  static int margin(State state) { return state.margin; }
  static int max_margin() { return 10; }
  static std::uint64_t hash(State state) { return combine(seat_of(state.mover), state.margin); }
  static Outcome outcome(State state) { return {winner_by(state.margin), "end"}; }
  static std::string move_text(Move move) { return std::to_string(move); }
  static std::string position_text(State state) { return std::to_string(seat_of(state.mover)); }
  static State parse_position(std::string_view /*text*/) { return start(); }
  static std::string draw(State /*state*/) { return "\n"; }

 private:
  bool dice_;
};

// UCT as a user would add it, so that the search cannot take its short cuts.
struct OwnUct : internal::Uct {
  using Uct::Uct;
  static Description describe() { return {"own_uct", "", Uct::describe().options}; }
};

// Checks what it is told, in a game whose rewards are 0 and 1.
struct Auditor {
  static Description describe() { return {"auditor", "", {}}; }
  explicit Auditor(const Options& /*options*/) {}
  static double score(const NodeStatistics& parent, const NodeStatistics& child) {
    EXPECT_NEAR(child.variance, child.mean * (1 - child.mean), 1e-6);
    EXPECT_NEAR(parent.variance, parent.mean * (1 - parent.mean), 1e-6);
    EXPECT_TRUE(child.visits >= 1 && child.visits <= parent.visits);
    return child.visits < 40 ? -child.visits : NAN;
  }
};

struct FirstMove final : PlayoutPolicy {
  static Description describe() { return {"first", "", {Option::integer("code", 0, 0, 99, "")}}; }
  FirstMove(const AnyGame& /*game*/, const Options& options) : code(options.integer("code")) {}
  Move choose(const SearchPosition& position, std::span<const PlayerMove> /*moves*/,
              Rng& /*rng*/) override {
    return code == 0 ? position.legal_moves()[0] : code;
  }
  Move code;
};

// Values every position as level, and favours the later moves.
struct RisingPriors final : Evaluator {
  void evaluate(std::span<Leaf> leaves) override {
    for (Leaf& leaf : leaves) std::iota(leaf.priors.begin(), leaf.priors.end(), 1);
  }
};

const Registry& with_own_rules() {
  static const Registry registry = [] {
    Registry made = stock_registry();
    made.add_selection<OwnUct>().add_selection<Auditor>().add_playout<FirstMove>();
    made.add_game<Bandit>();
    made.add_evaluator("rising", [](const AnyGame&) { return std::make_unique<RisingPriors>(); });
    return made;
  }();
  return registry;
}

Decision search_start(const std::string& game_text, const std::string& options, int seed = 1) {
  const auto game = with_own_rules().load_game(Spec::parse(game_text));
  const auto agent = with_own_rules().make_agent(*game, Spec::parse("mcts:" + options));
  agent->new_game(seed);
  return decide(*agent, game->start());
}

std::vector<int> visits_by_arm(const std::string& options) {
  std::vector<int> visits(Bandit::kMoveCodes);
  for (const auto& [arm, count] : search_start("bandit", "reward=margin," + options).visits)
    visits[arm] = static_cast<int>(count);
  return visits;
}

// Pulls the arm with the highest score(Q, n, N, arm), 200 times.
std::vector<int> visits_by_formula(const std::function<double(double, int, int, int)>& score) {
  std::vector<int> visits(Bandit::kMoveCodes);
  for (int total = 0; total < 200; ++total) {
    std::vector<double> scores(visits.size());
    for (int arm = 0; arm < Bandit::kMoveCodes; ++arm)
      scores[arm] = score(0.5 + Bandit::kMargins[arm] / 20.0, visits[arm], total, arm);
    ++visits[std::ranges::max_element(scores) - scores.begin()];
  }
  return visits;
}

template <class Rule>
Options options_for(const Settings& settings = {}) {
  return {Rule::describe(), settings};
}

TEST(SearchRules, ScoresAreThoseWorkedByHand) {
  // ln 100 = 4.60517. For UCB1-Tuned, V = 0.01 + sqrt(2 ln N / n) is 0.617 at n = 25, which is
  // capped at 1/4, and with N = 10000 (ln N = 9.21034) and n = 2500 it is 0.09584.
  const NodeStatistics parent{0.5, 0.1, 100, 1};
  const NodeStatistics child{0.6, 0.01, 25, 0.2};
  const auto score = [&]<class Rule>(std::type_identity<Rule>, const Settings& settings = {}) {
    return Rule(options_for<Rule>(settings)).score(parent, child);
  };
  using std::type_identity;
  EXPECT_NEAR(score(type_identity<internal::Uct>()), 0.6 + 1.41421 * 0.42919, 1e-4);
  EXPECT_NEAR(score(type_identity<internal::Ucb1Tuned>()), 0.6 + 0.42919 * 0.5, 1e-4);
  EXPECT_NEAR(internal::Ucb1Tuned(options_for<internal::Ucb1Tuned>())
                  .score({0.5, 0.1, 10000, 1}, {0.6, 0.01, 2500, 0.2}),
              0.6 + std::sqrt(0.0036841 * 0.09584), 1e-5);
  EXPECT_NEAR(score(type_identity<internal::Puct>(), {{"exploration", "2"}}), 0.6 + 4.0 / 26, 1e-6);
  EXPECT_NEAR(score(type_identity<internal::SecureChild>(), {{"secure_weight", "2"}}), 0.2, 1e-9);
}

TEST(SearchRules, SelectionSharesVisitsAsItsFormulaDoes) {
  EXPECT_EQ(visits_by_arm("iterations=200,exploration=0.7"),
            visits_by_formula([](double q, int n, int total, int /*arm*/) {
              return n == 0 ? HUGE_VAL : q + 0.7 * std::sqrt(std::log(total) / n);
            }));
  EXPECT_EQ(visits_by_arm("iterations=200,selection=ucb1_tuned,max_variance=0.9"),
            visits_by_formula([](double q, int n, int total, int /*arm*/) {
              if (n == 0) return HUGE_VAL;
              const double v = std::sqrt(2 * std::log(total) / n);
              return q + std::sqrt(std::log(total) / n * std::min(0.9, v));
            }));
  EXPECT_EQ(visits_by_arm("iterations=200,selection=puct,exploration=3"),
            visits_by_formula([](double q, int n, int total, int /*arm*/) {
              return n == 0 ? HUGE_VAL : q + 3 * std::sqrt(total) / 7 / (1 + n);
            }));
  EXPECT_EQ(visits_by_arm("iterations=200,evaluator=rising,exploration=3"),
            visits_by_formula([](double q, int n, int total, int arm) {
              return (n == 0 ? 0.5 : q) +
                     3 * std::sqrt(std::max(total, 1)) * (arm + 1) / 28 / (1 + n);
            }));
}

TEST(SearchRules, FirstPlayUrgencyIsTheValueOfAnUntriedMove) {
  // Without exploration, arms are tried until one beats 0.72, as only those of 0.75 and 0.9 do.
  for (const std::string rule : {"uct", "ucb1_tuned", "puct"}) {
    const std::vector<int> visits =
        visits_by_arm("iterations=50,exploration=0,first_play_urgency=0.72,selection=" + rule);
    EXPECT_EQ(visits[1] * visits[3], 0) << rule;
    EXPECT_GE(visits[1] + visits[3], 45) << rule;
  }
  EXPECT_THAT(visits_by_arm("iterations=50,exploration=0,first_play_urgency=0.95"),
              ElementsAre(1, 1, 1, 44, 1, 1, 1));
}

std::vector<double> gumbel_policy(const std::vector<NodeStatistics>& children) {
  internal::Gumbel rule(options_for<internal::Gumbel>());
  std::vector<double> policy = rule.policy(children);
  const double total = std::accumulate(policy.begin(), policy.end(), 0.0);
  for (double& share : policy) share /= total;
  return policy;
}

TEST(SearchRules, GumbelsPolicyIsTheSoftmaxOfLogitsAndCompletedValues) {
  // The untried move's v_mix is (0.2 + 10 * (0.5 * 0.4 + 0.3 * 0.8) / 0.8) / 11 = 0.518.
  const std::vector<double> found =
      gumbel_policy({{0.4, 0, 6, 0.5}, {0.8, 0, 4, 0.3}, {0.2, 0, 0, 0.2}});
  EXPECT_NEAR(std::log(found[1] / found[0]), std::log(0.3 / 0.5) + 5.6, 1e-9);
  EXPECT_NEAR(std::log(found[2] / found[0]), std::log(0.2 / 0.5) + 5.6 * (5.7 / 11 - 0.4) / 0.4,
              1e-9);
}

TEST(SearchRules, GumbelSamplesMovesByTheirPriorsAndKeepsTheBest) {
  internal::Gumbel rule(options_for<internal::Gumbel>({{"gumbel_moves", "1"}}));
  const std::vector<NodeStatistics> children{{0.5, 0, 0, 0.6}, {0.5, 0, 0, 0.3}, {0.5, 0, 0, 0.1}};
  std::array<double, 3> shares{};
  for (int seed = 0; seed < 4000; ++seed) {
    rule.new_search(3, seed);
    shares[rule.select(children, /*budget=*/8)] += 1.0 / 4000;
  }
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(shares[i], children[i].prior, 0.03);

  const std::string options = "reward=margin,iterations=168,root=gumbel,gumbel_noise=0";
  EXPECT_EQ(visits_by_arm(options.substr(options.find("iterations"))),
            visits_by_arm("iterations=168,root=sequential_halving"));
  const Decision decision = search_start("bandit", options);
  EXPECT_EQ(decision.move, 3);
  EXPECT_EQ(std::ranges::max(decision.policy, {}, &std::pair<Move, double>::second).first, 3);
}

TEST(SearchRules, SequentialHalvingGivesEachRoundAnEqualBudget) {
  // Three rounds of 56: seven arms get 8 each, the best four 14 more, and the best two 28 more.
  EXPECT_THAT(visits_by_arm("iterations=168,root=sequential_halving"),
              ElementsAre(8, 50, 8, 50, 22, 8, 22));
  // 100 / 21 is 4 and 100 / 12 is 8, which leaves 40 for the last two.
  EXPECT_THAT(visits_by_arm("iterations=100,root=sequential_halving"),
              ElementsAre(4, 32, 4, 32, 12, 4, 12));
  for (const std::string budget : {"iterations=7", "iterations=101", "time_ms=2"}) {
    for (int seed = 0; seed < 5; ++seed)
      EXPECT_EQ(
          search_start("bandit", "reward=margin,root=sequential_halving," + budget, seed).move, 3);
  }
}

TEST(SearchRules, TheFinalMoveIsTheOneThatItsRuleScoresHighest) {
  // Under these priors the last arm, of 0.7, gets 13 visits, and the best, of 0.9, gets 7.
  const std::string search = "evaluator=rising,exploration=1000,iterations=49,";
  EXPECT_THAT(visits_by_arm(search), ElementsAre(1, 3, 5, 7, 9, 11, 13));
  EXPECT_EQ(search_start("bandit", search + "reward=margin,final_move=visits").move, 6);
  EXPECT_EQ(search_start("bandit", search + "reward=margin,final_move=mean").move, 3);
  // 0.9 - A / sqrt(7) and 0.7 - A / sqrt(13) are equal where A is 1.99.
  EXPECT_EQ(
      search_start("bandit", search + "reward=margin,final_move=secure,secure_weight=1.9").move, 3);
  EXPECT_EQ(
      search_start("bandit", search + "reward=margin,final_move=secure,secure_weight=2.1").move, 6);
}

// Asks playout policies for moves in Connect Four.
class Policies : public testing::Test {
 protected:
  // The columns, from 1, that a policy plays after the `moves`.
  std::set<int> choices(PlayoutPolicy& policy, const std::string& moves,
                        const std::vector<PlayerMove>& made = {}) {
    AnyState state = game_->start();
    game_->play_moves(state, moves);
    internal::PositionIn<ConnectFour> position(internal::concrete<ConnectFour>(*game_), {});
    position.set(state.as<ConnectFour::State>());
    std::set<int> columns;
    for (int i = 0; i < 200; ++i) columns.insert(policy.choose(position, made, rng_) + 1);
    return columns;
  }

  template <class Policy>
  Policy make(const Settings& settings = {}) {
    return Policy(*game_, options_for<Policy>(settings));
  }

  static constexpr Mover kFirst = Mover::kFirst;
  static constexpr Mover kSecond = Mover::kSecond;
  std::shared_ptr<const AnyGame> game_ = game_of("connect_four");
  Rng rng_{1};
};

TEST_F(Policies, DecisiveTakesAWinAndMayStopOne) {
  auto decisive = make<internal::Decisive>();
  auto anti_decisive = make<internal::Decisive>({{"anti_decisive", "true"}});
  EXPECT_THAT(choices(decisive, "1 2 1 2 1 2"), ElementsAre(1));
  EXPECT_THAT(choices(anti_decisive, "1 2 1 2 1 2"), ElementsAre(1));
  EXPECT_EQ(choices(decisive, "1 2 1 2 1").size(), 7U);
  EXPECT_THAT(choices(anti_decisive, "1 2 1 2 1"), ElementsAre(1));
}

TEST_F(Policies, LastGoodReplyRepeatsTheWinnersReplyUntilItLoses) {
  const std::vector<PlayerMove> playout{{3, kFirst}, {5, kSecond}, {0, kFirst}};
  const std::vector<PlayerMove> first_move{playout[0]};
  for (const bool forgets : {false, true}) {
    auto policy = make<internal::LastGoodReply>({{"forget_replies", forgets ? "true" : "false"}});
    policy.update(playout, /*first_player_reward=*/0);
    EXPECT_THAT(choices(policy, "4", first_move), ElementsAre(6));
    EXPECT_EQ(choices(policy, "4 6", {playout[0], playout[1]}).size(), 7U);
    EXPECT_EQ(choices(policy, "6 6 6 6 6 6 4", first_move).size(), 6U);
    policy.update(playout, 0.5);
    EXPECT_THAT(choices(policy, "4", first_move), ElementsAre(6));
    policy.update(playout, 1);
    EXPECT_EQ(choices(policy, "4", first_move).size(), forgets ? 7U : 1U);
  }
}

TEST_F(Policies, MastPlaysTheMoveWithTheMoversBestMean) {
  auto mast = make<internal::Mast>({{"mast_epsilon", "0"}});
  for (Move column = 0; column < 7; ++column) {
    const float reward = column == 2 ? 0.9F : 0.1F * static_cast<float>(column);
    mast.update(std::vector<PlayerMove>{{column, kFirst}, {column, kSecond}}, reward);
  }
  EXPECT_THAT(choices(mast, ""), ElementsAre(3));
  EXPECT_THAT(choices(mast, "4"), ElementsAre(1));
}

TEST(SearchRules, AUsersUctPlaysTheGamesOfTheBuiltInOne) {
  Rng rng(1);
  for (int trial = 0; trial < 30; ++trial) {
    const auto game = game_of(trial % 2 == 0 ? "kalah" : "connect_four");
    const std::string agent =
        "mcts:iterations=150" +
        some_of({"reuse=true", "solver=true", "minimax_weight=0.3", "batch_leaves=4"}, rng) +
        (trial % 3 > 0 ? "" : some_of({"grave=true", "mast=true", "root=sequential_halving"}, rng));
    const auto moves = [&](const std::string& text) {
      const auto player = with_own_rules().make_unchecked_agent(*game, Spec::parse(text));
      return play_game(*game, game->start(), *player, *player).moves;
    };
    EXPECT_EQ(moves(agent + ",selection=own_uct"), moves(agent)) << agent;
  }
}

TEST(SearchRules, AFaultyRuleIsNamedWithThePosition) {
  EXPECT_THAT(error_of([] { return search_start("hex:size=3", "selection=auditor"); }),
              testing::AllOf(HasSubstr("NaN"), HasSubstr("40 of"), HasSubstr("'.../.../... 1'")));
  EXPECT_EQ(search_start("kalah", "playout=first,iterations=20").nodes, 20U);
  EXPECT_THAT(error_of([] { return search_start("kalah", "playout=first,code=77"); }),
              HasSubstr("the illegal move 77"));
}

TEST(SearchRules, ACombinationThatMakesNoSenseIsRefused) {
  for (const auto& [options, need] : std::map<std::string, std::string>{
           {"root=sequential_halving,final_move=mean", "root=same"},
           {"mast=true,playout=decisive", "playout=mast"},
           {"playout=decisive,batch_leaves=8", "playout=random"},
           {"playout=decisive,network=strong-2", "cutoff_plies other than 0"},
           {"playout=last_good_reply,evaluator=rising", "no evaluator"},
           {"first_play_urgency=1,grave=true", "grave=false"},
           {"max_variance=0.1", "selection=ucb1_tuned"},
           {"secure_weight=2,final_move=mean", "final_move=secure"},
           {"selection=auditor,exploration=1", "selection other than auditor"}}) {
    EXPECT_THAT(error_of([&, text = options] { return search_start("kalah", text); }),
                HasSubstr(need));
  }
}

TEST(Chance, MctsWeighsOutcomesByTheirTrueOdds) {
  // Arm 1 is worth 3.5 with the true odds, but -1 if both outcomes were equally likely.
  for (const std::string options :
       {"", "solver=true", "grave=true", "minimax_weight=0.5", "cutoff=true,cutoff_plies=0",
        "selection=ucb1_tuned", "root=sequential_halving", "playout=decisive", "batch_leaves=8",
        "evaluator=rising,batch_leaves=4,solver=true"}) {
    const Decision decision =
        search_start("bandit:dice=true", "reward=margin,iterations=2e4," + options);
    EXPECT_EQ(decision.nodes, 20000U) << options;
    EXPECT_THAT(decision.line, ElementsAre(1)) << options;
    EXPECT_NEAR(decision.value.value(), 0.5 + 3.5 / 20, 0.025) << options;
  }
}

TEST(Chance, AlphaBetaSaysThatItCannotPlay) {
  const auto game = with_own_rules().load_game(Spec::parse("bandit"));
  EXPECT_THAT(
      error_of([&] { return with_own_rules().make_agent(*game, Spec::parse("alphabeta")); }),
      HasSubstr("which has chance; mcts can"));
}

}  // namespace
}  // namespace pitlab::test
