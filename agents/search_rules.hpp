// The rules that MCTS is handed: selection, the root's rule, the playout policy and the final move.
// A rule knows no game, so one class serves them all. docs/search-rules.md shows how to write one.
#pragma once

#include <pitlab/agents/evaluator.hpp>

#include <functional>
#include <memory>

namespace pitlab {

// The rewards seen through a node. They run from 0 to 1, and are for the player who is choosing.
struct NodeStatistics {
  double mean;      // Q. Under `grave` or `minimax_weight`, a child's is the blended value.
  double variance;  // The mean square less the squared mean.
  double visits;
  double prior;  // From an Evaluator or a network's policy, or else equal. The children's sum is 1.
};

// A selection rule or a rule for the final move. The child with the highest score is taken.
//
// The rule is asked only about children that have had a visit, unless it declares
// `kScoresUntriedMoves`. If it uses chance, that must come from an optional `new_search(seed)`.
template <class S>
concept ScoreRule = std::constructible_from<S, const Options&> &&
    requires(S& rule, const NodeStatistics& parent, const NodeStatistics& child) {
  { S::describe() } -> std::same_as<Description>;
  { rule.score(parent, child) } -> std::convertible_to<double>;
};

// Shares the iterations among the root's moves, in the selection rule's place. A derived class has
// a static `describe()`, and is made from its Options.
class RootRule {
 public:
  virtual ~RootRule() = default;

  virtual void new_search(int move_count, std::uint64_t seed) = 0;
  // The index of the move to search next, which may be untried. `budget` is the iterations of the
  // whole search. Under a limit of time it is an estimate, and changes from call to call.
  virtual int select(std::span<const NodeStatistics> children, std::uint64_t budget) = 0;
  // The index of the move to play.
  virtual int final_move(std::span<const NodeStatistics> children) = 0;
  // Optional. A weight for each move, which takes the place of the visits in the Decision's policy.
  virtual std::vector<double> policy(std::span<const NodeStatistics> /*children*/) { return {}; }
};

// A position within a search. In a game of rounds, the end of the round is the end of the game.
class SearchPosition {
 public:
  virtual ~SearchPosition() = default;

  [[nodiscard]] virtual Mover mover() const = 0;
  [[nodiscard]] virtual MoveList legal_moves() const = 0;
  virtual Move random_move(Rng& rng) const = 0;
  // Player 1's lead. In a game without margins it is 0, until it becomes 1 or -1 with a win.
  [[nodiscard]] virtual int margin() const = 0;
  // The position after a legal move. The next call on this position overwrites it.
  [[nodiscard]] virtual const SearchPosition& after(Move move) const = 0;
  // For a rule that knows its game, and reads `state().as<MyGame::State>()`.
  [[nodiscard]] virtual AnyState state() const = 0;

  [[nodiscard]] bool is_won_by(Mover player) const {
    return mover() == Mover::kNobody && sign_of(player) * (margin() - komi) > 0;
  }

  double komi = 0;  // What the rules subtract from the final margin.
};

struct PlayerMove {
  Move move;
  Mover player;

  // A number below twice the game's move_codes(), for indexing tables.
  [[nodiscard]] constexpr std::size_t index() const { return 2U * move + seat_of(player); }
};

// Chooses the players' moves in playouts. A derived class has a static `describe()`, and is made
// from the AnyGame and its Options.
class PlayoutPolicy {
 public:
  virtual ~PlayoutPolicy() = default;

  virtual void new_search(std::uint64_t /*seed*/) {}
  // `moves` are the players' moves since the root: those in the tree, and then the playout's.
  virtual Move choose(const SearchPosition& position, std::span<const PlayerMove> moves,
                      Rng& rng) = 0;
  // Is called after each playout. The reward runs from 0 to 1.
  virtual void update(std::span<const PlayerMove> /*moves*/, float /*first_player_reward*/) {}
};

namespace internal {

// A ScoreRule behind one virtual call for each node, so that its `score` is inlined.
class Scorer {
 public:
  virtual ~Scorer() = default;

  virtual void new_search(std::uint64_t seed) = 0;
  virtual void score(const NodeStatistics& parent, std::span<const NodeStatistics> children,
                     double* scores) = 0;
  [[nodiscard]] virtual bool scores_untried_moves() const = 0;
};

template <ScoreRule S>
class ScorerOf final : public Scorer {
 public:
  explicit ScorerOf(const Options& options) : rule(options) {}

  void new_search([[maybe_unused]] std::uint64_t seed) override {
    if constexpr (requires { rule.new_search(seed); }) rule.new_search(seed);
  }

  void score(const NodeStatistics& parent, std::span<const NodeStatistics> children,
             double* scores) override {
    // With a copy that `scores` cannot alias, the compiler takes ln N and the like out of the loop.
    const NodeStatistics same_parent = parent;
    for (const NodeStatistics& child : children) *scores++ = rule.score(same_parent, child);
  }

  [[nodiscard]] bool scores_untried_moves() const override {
    if constexpr (requires { S::kScoresUntriedMoves; }) return S::kScoresUntriedMoves;
    return false;
  }

  S rule;
};

// The rule, if it is an S. The commonest rules are applied without a virtual call.
template <ScoreRule S>
const S* as_rule(const Scorer& rule) {
  const auto* scorer = dynamic_cast<const ScorerOf<S>*>(&rule);
  return scorer != nullptr ? &scorer->rule : nullptr;
}

// A static evaluation for both searches: player 1's advantage, in the points of the features.
class EvaluationFunction {
 public:
  virtual ~EvaluationFunction() = default;

  virtual void new_search(std::uint64_t seed) = 0;
  virtual double evaluate(const SearchPosition& position) = 0;
};

// A rule that fails without seeing a position throws this, and the search adds its root.
struct RuleFailure : InputError {
  using InputError::InputError;
};

// The rules of one agent. A null `root` leaves the root to `selection`, and a null `playout` leaves
// playouts to the game's own kernels.
struct SearchParts {
  std::unique_ptr<Scorer> selection{};
  std::unique_ptr<RootRule> root{};
  std::unique_ptr<PlayoutPolicy> playout{};
  std::unique_ptr<Scorer> final_move{};
  std::unique_ptr<Evaluator> evaluator{};
  std::unique_ptr<EvaluationFunction> evaluation{};
  // A rule may keep statistics, so each thread of a search has its own.
  std::vector<SearchParts> for_other_threads{};
};

// The options of the searches whose values name rules.
inline constexpr const char* kSelectionOption = "selection";
inline constexpr const char* kRootOption = "root";
inline constexpr const char* kPlayoutOption = "playout";
inline constexpr const char* kFinalMoveOption = "final_move";
inline constexpr const char* kEvaluatorOption = "evaluator";
inline constexpr const char* kEvaluationOption = "evaluation";

// A rule as a Registry holds it. Its name is one of the choices of `option`.
struct SearchRule {
  std::string option;
  Description description;
  // Makes the rule from its own options, and puts it among the parts.
  std::function<void(const AnyGame&, const Options&, SearchParts&)> install;
};

template <class Rule>
SearchRule search_rule(const char* option, Description description, auto SearchParts::*part) {
  return {option, std::move(description),
          [part]([[maybe_unused]] const AnyGame& game, const Options& options, SearchParts& parts) {
            if constexpr (std::derived_from<Rule, PlayoutPolicy>) {
              parts.*part = std::make_unique<Rule>(game, options);
            } else {
              parts.*part = std::make_unique<Rule>(options);
            }
          }};
}

template <ScoreRule S>
SearchRule selection_rule() {
  return search_rule<ScorerOf<S>>(kSelectionOption, S::describe(), &SearchParts::selection);
}
template <std::derived_from<RootRule> S>
SearchRule root_rule() {
  return search_rule<S>(kRootOption, S::describe(), &SearchParts::root);
}
template <std::derived_from<PlayoutPolicy> P>
SearchRule playout_rule() {
  return search_rule<P>(kPlayoutOption, P::describe(), &SearchParts::playout);
}
template <ScoreRule S>
SearchRule final_move_rule() {
  return search_rule<ScorerOf<S>>(kFinalMoveOption, S::describe(), &SearchParts::final_move);
}

// agents/search/mcts/rules/stock_rules.cpp lists them.
std::vector<SearchRule> stock_search_rules();

inline SearchRule evaluator_rule(
    const std::string& name,
    const std::function<std::unique_ptr<Evaluator>(const AnyGame&)>& make) {
  return {kEvaluatorOption,
          {name, "", {}},
          [make](const AnyGame& game, const Options& /*options*/, SearchParts& parts) {
            parts.evaluator = make(game);
          }};
}

}  // namespace internal
}  // namespace pitlab
