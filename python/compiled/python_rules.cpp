#include "python_rules.hpp"

#include <fmt/format.h>

#include "game_code.hpp"
#include "weights.hpp"

namespace pitlab::python {
namespace {

// Writes a position of any game as the record that a Python rule is given as `state`. It has a
// Python game's own fields, and those of the common ones that the rule's code mentions.
class StateWriter {
 public:
  StateWriter(const AnyGame& game, const std::vector<std::string>& attributes) : game_(game) {
    if (const GameCode* code = code_of(game)) {
      fields_ = code->fields;
      own_bytes_ = static_cast<int>(code->start.size());
      bytes_ = aligned(own_bytes_);
    }
    const auto mentions = [&](const char* name) {
      return std::ranges::count(attributes, name) > 0;
    };
    to_move_ = add("to_move", 'i');
    winner_ = add("winner", 'i');
    is_over_ = add("is_over", 'b');
    margin_ = add("margin", 'i');
    if (!mentions("margin")) margin_ = kAbsent;
    for (const Feature& feature : game.feature_list())
      features_.push_back(add("features." + std::string(feature.name), 'i'));
    if (!mentions("features")) features_.clear();
    const internal::BoardArray board = game.board_array(game.start());
    if (board.rows > 0) board_ = add("board", 'i', {board.rows, board.columns});
    if (!mentions("board")) board_ = kAbsent;
  }

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] int bytes() const { return bytes_; }

  void write(const SearchPosition& position, std::byte* record) const {
    const Mover mover = position.mover();
    const bool is_over = mover == Mover::kNobody;
    const int margin = is_over || margin_ != kAbsent ? position.margin() : 0;
    constexpr std::array kToMove{1, 2, /*pitlab.CHANCE=*/-1, 0};
    put(record, to_move_, kToMove[static_cast<int>(mover)]);
    put(record, winner_, is_over ? winner_by(margin - position.komi) : 0);
    put(record, is_over_, is_over);
    put(record, margin_, margin);
    if (own_bytes_ == 0 && features_.empty() && board_ == kAbsent) return;
    const AnyState state = position.state();
    std::memcpy(record, state.bytes().data(), own_bytes_);
    if (!features_.empty()) {
      for (std::size_t i = 0; const int value : game_.features(state))
        put(record, features_[i++], value);
    }
    if (board_ == kAbsent) return;
    const internal::BoardArray board = game_.board_array(state);
    std::memcpy(record + board_, board.cells.data(),
                sizeof(std::int32_t) * board.rows * board.columns);
  }

 private:
  static constexpr int kAbsent = -1;

  static int aligned(int bytes) { return (bytes + 7) / 8 * 8; }

  // Returns the new field's offset. A game's own field of the same name comes first.
  int add(const std::string& name, char kind, std::vector<int> shape = {}) {
    if (std::ranges::count(fields_, name.substr(0, name.find('.')), &Field::name) > 0)
      return kAbsent;
    const Field& field =
        fields_.emplace_back(Field{name, kind, kind == 'b' ? 1 : 4, bytes_, std::move(shape)});
    bytes_ += aligned(field.item_bytes * field.count());
    return field.offset;
  }

  template <class T>
  static void put(std::byte* record, int offset, T value) {
    if (offset != kAbsent) std::memcpy(record + offset, &value, sizeof value);
  }

  const AnyGame& game_;
  std::vector<Field> fields_;
  int own_bytes_ = 0;
  int bytes_ = 0;
  // The offsets of the common fields.
  int to_move_ = kAbsent;
  int winner_ = kAbsent;
  int is_over_ = kAbsent;
  int margin_ = kAbsent;
  int board_ = kAbsent;
  std::vector<int> features_;
};

class RuleCaller {
 public:
  explicit RuleCaller(RuleCode code) : code_(std::move(code)) {}

  // Numba's generators belong to the thread, which makes one search at a time.
  void seed(std::uint64_t seed) const {
    if (code_.seed.call != nullptr)
      code_.seed.call(nullptr, static_cast<std::uint32_t>(seed), nullptr, nullptr, nullptr);
  }

  // Returns false if the rule raised an exception.
  bool call(void* in, std::int64_t number, void* more, void* out) const {
    return code_.entry.call(in, number, more, out, code_.options.data()) != Entry::kRaised;
  }

  std::string traceback(void* in, std::int64_t number, void* more, void* out) const {
    return code_.entry.explain(in, number, more, out, code_.options.data());
  }

 private:
  RuleCode code_;
};

class PythonScorer final : public internal::Scorer {
 public:
  PythonScorer(const RuleDeclaration& rule, const Options& options)
      : caller_(rule.compile(options, {}, 0)), scores_untried_moves_(rule.scores_untried_moves) {}

  void new_search(std::uint64_t seed) override { caller_.seed(seed); }
  [[nodiscard]] bool scores_untried_moves() const override { return scores_untried_moves_; }

  void score(const NodeStatistics& parent, std::span<const NodeStatistics> children,
             double* scores) override {
    // The entry only reads these, and gives the user's function tuples.
    auto* in = const_cast<NodeStatistics*>(&parent);
    auto* more = const_cast<NodeStatistics*>(children.data());
    if (children.empty() || caller_.call(in, std::ssize(children), more, scores)) return;
    throw internal::RuleFailure("the selection rule raises an exception.\n" +
                                caller_.traceback(in, std::ssize(children), more, scores));
  }

 private:
  RuleCaller caller_;
  bool scores_untried_moves_;
};

// What a policy and an evaluation share: a function of records that are written from positions.
class PositionRule {
 public:
  PositionRule(const RuleDeclaration& rule, const AnyGame& game, const Options& options)
      : game_(game),
        writer_(game, rule.attributes),
        caller_(rule.compile(options, writer_.fields(), writer_.bytes())) {}

  void seed(std::uint64_t seed) const { caller_.seed(seed); }

  void write_record(std::size_t index, const SearchPosition& position) {
    const std::size_t bytes = writer_.bytes();
    if (records_.size() < (index + 1) * bytes) records_.resize((index + 1) * bytes);
    writer_.write(position, &records_[index * bytes]);
  }

  // `write` fills the records. It is called again after an exception, as the rule may change them.
  template <class Write>
  void call(const char* what, const SearchPosition& position, const Write& write,
            std::int64_t number, void* more, void* out) {
    write();
    if (caller_.call(records_.data(), number, more, out)) return;
    write();
    throw InputError(fmt::format("in the position '{}', the {} raises an exception.\n{}",
                                 game_.position_text(position.state()), what,
                                 caller_.traceback(records_.data(), number, more, out)));
  }

 private:
  const AnyGame& game_;
  StateWriter writer_;
  RuleCaller caller_;
  std::vector<std::byte> records_;
};

class PythonPolicy final : public PlayoutPolicy {
 public:
  PythonPolicy(const RuleDeclaration& rule, const AnyGame& game, const Options& options)
      : rule_(rule, game, options),
        takes_after_(rule.takes_after),
        action_by_move_(game.move_codes()) {
    for (Move action = 0; const Move move : game.all_moves()) action_by_move_[move] = action++;
  }

  void new_search(std::uint64_t seed) override { rule_.seed(seed); }

  Move choose(const SearchPosition& position, std::span<const PlayerMove> /*moves*/,
              Rng& rng) override {
    const MoveList legal = position.legal_moves();
    if (legal.size() == 1) return legal[0];
    MoveList actions;
    for (const Move move : legal) actions.push_back(action_by_move_[move]);
    const auto write = [&] {
      rule_.write_record(0, position);
      if (!takes_after_) return;
      for (int i = 0; i < legal.size(); ++i) rule_.write_record(1 + i, position.after(legal[i]));
    };
    std::array<double, MoveList::kCapacity> weights;
    rule_.call("playout policy", position, write, legal.size(), actions.begin(), weights.data());
    return legal[draw_by_weight(std::span(weights.data(), legal.size()), rng)];
  }

 private:
  PositionRule rule_;
  bool takes_after_;
  std::vector<Move> action_by_move_;  // An action is an index into the game's all_moves().
};

class PythonEvaluation final : public internal::EvaluationFunction {
 public:
  PythonEvaluation(const RuleDeclaration& rule, const AnyGame& game, const Options& options)
      : rule_(rule, game, options) {}

  void new_search(std::uint64_t seed) override { rule_.seed(seed); }

  double evaluate(const SearchPosition& position) override {
    double value = 0;
    const auto write = [&] { rule_.write_record(0, position); };
    rule_.call("evaluation", position, write, 0, nullptr, &value);
    return value;
  }

 private:
  PositionRule rule_;
};

}  // namespace

internal::SearchRule python_rule(const RuleDeclaration& declaration) {
  const auto install = [rule = declaration](const AnyGame& game, const Options& options,
                                            internal::SearchParts& parts) {
    if (rule.option == internal::kSelectionOption) {
      parts.selection = std::make_unique<PythonScorer>(rule, options);
    } else if (rule.option == internal::kPlayoutOption) {
      parts.playout = std::make_unique<PythonPolicy>(rule, game, options);
    } else {
      parts.evaluation = std::make_unique<PythonEvaluation>(rule, game, options);
    }
  };
  return {declaration.option, declaration.description, install};
}

}  // namespace pitlab::python
