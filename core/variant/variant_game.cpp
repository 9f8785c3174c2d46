#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/core/variant/variant_game.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {
namespace {

constexpr const char* kSwapText = "swap";

std::vector<std::string> move_texts_of(const AnyGame& plain, bool pie) {
  std::vector<std::string> texts(plain.move_codes());
  for (const Move move : plain.all_moves()) texts[move] = plain.move_text(move);
  if (!pie) return texts;
  if (std::ranges::count(texts, kSwapText) > 0)
    throw InputError(plain.name() + " has a move called swap already, so it cannot take pie");
  texts.emplace_back(kSwapText);
  return texts;
}

void check_komi(const AnyGame& plain, double komi) {
  if (2 * komi != std::trunc(2 * komi))
    throw InputError("komi must be a multiple of 0.5, not " + number_text(komi));
  if (komi != 0 && plain.max_rounds() > 1)
    throw InputError("a match of several rounds takes no komi; add max_rounds=1");
  if (std::abs(komi) > 0.5 && !plain.margin(plain.start())) {
    throw InputError(
        fmt::format("{} has no margins, so its komi can only be 0.5 or -0.5, which gives the draws "
                    "to one player",
                    plain.name()));
  }
}

Mover player_of(const AnyState& state, Mover side) {
  return state.pie == Pie::kSwapped && is_player(side) ? opponent_of(side) : side;
}

void exchange_players(RoundRecord& round) {
  round.starter = 3 - round.starter;
  round.owned = round.holes - round.owned;
  std::swap(round.captured1, round.captured2);
  round.komi = -round.komi;
}

}  // namespace

// Most members only ask the plain game. Those that name a player must allow for a swap.
class VariantGame final : public AnyGame {
 public:
  VariantGame(const Spec& spec, std::shared_ptr<const AnyGame> plain, bool pie, double komi,
              AnyState start)
      : AnyGame(spec, move_texts_of(*plain, pie)),
        plain_(std::move(plain)),
        swap_(pie ? std::optional<Move>(plain_->move_codes()) : std::nullopt),
        komi_(komi),
        start_(std::move(start)) {
    if (pie) start_.pie = Pie::kOpen;
  }

  const AnyGame& plain() const override { return *plain_; }
  double komi() const override { return komi_; }
  std::optional<Move> swap_move() const override { return swap_; }
  AnyState start() const override { return start_; }
  Mover mover(const AnyState& state) const override {
    return player_of(state, plain_->mover(state));
  }

  MoveList legal_moves(const AnyState& state) const override {
    MoveList moves = plain_->legal_moves(state);
    if (may_swap(*this, state)) moves.push_back(*swap_);
    return moves;
  }

  void play(AnyState& state, Move move) const override {
    if (may_swap(*this, state)) state.pie = move == swap_ ? Pie::kSwapped : Pie::kNone;
    if (move != swap_) plain_->play(state, move);
    // A game that ends within the first turn leaves nothing to choose.
    if (state.pie == Pie::kOpen && plain_->mover(state) == Mover::kNobody) state.pie = Pie::kNone;
  }

  Mover advance(AnyState& state, Move move, MoveList& legal) const override {
    if (state.pie != Pie::kOpen) return player_of(state, plain_->advance(state, move, legal));
    play(state, move);
    legal = legal_moves(state);
    return mover(state);
  }

  Move random_move(const AnyState& state, Rng& rng) const override {
    if (!may_swap(*this, state)) return plain_->random_move(state, rng);
    const MoveList moves = legal_moves(state);
    return moves[rng.below(moves.size())];
  }

  Outcome outcome(const AnyState& state) const override {
    Outcome outcome = plain_->outcome(state);
    const double result = plain_->margin(state).value_or(result_of(outcome));
    if (komi_ != 0) outcome.winner = winner_by(result - komi_);
    if (state.pie == Pie::kSwapped && outcome.winner != 0) outcome.winner = 3 - outcome.winner;
    return outcome;
  }

  std::optional<double> margin(const AnyState& state) const override {
    const std::optional<double> lead = plain_->margin(state);
    // Adding 0 turns -0 into 0.
    return lead ? std::optional(swap_sign(state) * (*lead - komi_) + 0) : std::nullopt;
  }

  int max_margin() const override {
    return plain_->max_margin() +
           (plain_->margin(start_) ? static_cast<int>(std::ceil(std::abs(komi_))) : 0);
  }

  std::uint64_t perft(const AnyState& state, int depth) const override {
    if (state.pie != Pie::kOpen || depth == 0) return plain_->perft(state, depth);
    std::uint64_t count = 0;
    for (const Move move : legal_moves(state)) {
      AnyState next = state;
      play(next, move);
      count += perft(next, depth - 1);
    }
    return count;
  }

  std::string position_text(const AnyState& state) const override {
    return plain_->position_text(state) + kFlags.at(static_cast<std::size_t>(state.pie));
  }

  AnyState parse_position(std::string_view text) const override {
    text = trim(text);
    for (const Pie pie : {Pie::kOpen, Pie::kSwapped}) {
      const std::string_view flag = kFlags.at(static_cast<std::size_t>(pie));
      if (!swap_ || !lower(text).ends_with(flag)) continue;
      AnyState state = plain_->parse_position(text.substr(0, text.size() - flag.size()));
      state.pie = pie;
      return state;
    }
    return plain_->parse_position(text);
  }

  std::string draw(const AnyState& state) const override {
    return plain_->draw(state) +
           (state.pie == Pie::kSwapped ? kSwappedRemark + std::string("\n") : "");
  }

  std::optional<Diagram> diagram(const AnyState& state) const override {
    std::optional<Diagram> diagram = plain_->diagram(state);
    if (diagram && state.pie == Pie::kSwapped)
      diagram->caption += (diagram->caption.empty() ? "" : " ") + std::string(kSwappedRemark);
    return diagram;
  }

  std::vector<std::string> rules_in_words() const override {
    std::vector<std::string> paragraphs = plain_->rules_in_words();
    if (swap_)
      paragraphs.emplace_back(
          "The pie rule: when the turn first passes to player 2, he may swap instead of moving. He "
          "then owns all that player 1 had, and player 1 moves in his place.");
    const char* side = komi_ > 0 ? "second" : "first";
    if (komi_ != 0 && plain_->margin(start_)) {
      paragraphs.push_back(fmt::format("Komi: the side that moves {} adds {} to its final count.",
                                       side, std::abs(komi_)));
    } else if (komi_ != 0) {
      paragraphs.push_back(fmt::format("Komi: a draw is a win for the side that moves {}.", side));
    }
    return paragraphs;
  }

  // The plies up to player 2's choice are traced one at a time, and the rest at once.
  AnyState trace(const AnyState& start, std::span<const Move> moves, Trace& trace) const override {
    trace = {};
    AnyState state = start;
    for (Trace part; !moves.empty(); moves = moves.subspan(part.plies.size())) {
      if (state.pie != Pie::kOpen) {
        const Pie pie = state.pie;
        state = plain_->trace(state, moves_before_swap(state, moves), part);
        state.pie = pie;
      } else {
        trace_open_ply(state, moves[0], trace, part);
        play(state, moves[0]);
      }
      append_for_players(part, state.pie == Pie::kSwapped && moves[0] != swap_, trace);
    }
    return state;
  }

  std::array<int, 2> play_randomly(AnyState& state, std::array<Rng, 3>& rngs,
                                   std::vector<Move>& moves) const override {
    std::array<int, 2> unforced{};
    while (state.pie == Pie::kOpen) {
      check_length(state, std::ssize(moves));
      const Mover player = mover(state);
      const MoveList legal = legal_moves(state);
      const bool forced = is_player(player) && legal.size() == 1;
      moves.push_back(forced ? legal[0]
                             : random_move(state, rngs[is_player(player) ? seat_of(player) : 2]));
      if (is_player(player) && !forced) ++unforced[seat_of(player)];
      play(state, moves.back());
    }
    const int first_side = seat_of(player_of(state, Mover::kFirst));
    std::swap(rngs[0], rngs[first_side]);
    const std::array<int, 2> later = plain_->play_randomly(state, rngs, moves);
    std::swap(rngs[0], rngs[first_side]);
    return {unforced[0] + later[first_side], unforced[1] + later[1 - first_side]};
  }

  std::uint64_t hash(const AnyState& state) const override {
    return with_pie(plain_->hash(state), state);
  }
  // A symmetry may exchange the players, whom the pie rule and komi treat differently.
  int symmetry_count() const override { return has_pie_or_komi() ? 1 : plain_->symmetry_count(); }
  std::uint64_t symmetric_hash(const AnyState& state) const override {
    return combine(with_pie(plain_->symmetric_hash(state), state), seat_of(mover(state)));
  }
  AnyState symmetric_state(const AnyState& state, int symmetry) const override {
    return symmetry == 0 ? state : plain_->symmetric_state(state, symmetry);
  }
  Move symmetric_move(Move move, int symmetry) const override {
    return symmetry == 0 ? move : plain_->symmetric_move(move, symmetry);
  }
  std::optional<std::uint64_t> repetition_key(const AnyState& state) const override {
    const auto key = plain_->repetition_key(state);
    return key ? std::optional(with_pie(*key, state)) : std::nullopt;
  }

  std::vector<int> features(const AnyState& state) const override {
    std::vector<int> values = plain_->features(state);
    for (int& value : values) value *= swap_sign(state);
    return values;
  }
  int material_lead(const AnyState& state) const override {
    return swap_sign(state) * plain_->material_lead(state);
  }
  int network_baseline(const AnyState& state) const override {
    return swap_sign(state) * plain_->network_baseline(state);
  }
  void observe(const AnyState& state, int seat, float* values) const override {
    plain_->observe(state, seat_of(player_of(state, static_cast<Mover>(seat))), values);
  }
  std::vector<int> places_of(Move move) const override {
    return move == swap_ ? std::vector<int>() : plain_->places_of(move);
  }
  std::vector<Lap> laps(const AnyState& state, Move move) const override {
    return move == swap_ ? std::vector<Lap>() : plain_->laps(state, move);
  }

  void playouts(std::span<const AnyState> starts, std::uint64_t seed, Playouts way,
                std::span<int> margins) const override {
    plain_->playouts(starts, seed, way, margins);
  }
  bool has_chance() const override { return plain_->has_chance(); }
  bool has_fast_paths() const override { return plain_->has_fast_paths(); }
  bool has_solver_hints() const override { return plain_->has_solver_hints(); }
  MoveList noisy_moves(const AnyState& state) const override { return plain_->noisy_moves(state); }
  SolverHints solver_hints(const AnyState& state) const override {
    return plain_->solver_hints(state);
  }
  std::string why_over(const AnyState& state) const override { return plain_->why_over(state); }
  std::optional<int> quiet_limit() const override { return plain_->quiet_limit(); }
  void end_by_repetition(AnyState& state) const override { plain_->end_by_repetition(state); }
  int max_rounds() const override { return plain_->max_rounds(); }
  bool ended_at_round_limit(const AnyState& state) const override {
    return plain_->ended_at_round_limit(state);
  }
  std::vector<RoundTransition> round_transitions(int starter, int margin) const override {
    return plain_->round_transitions(starter, margin);
  }
  bool has_material() const override { return plain_->has_material(); }
  std::span<const Feature> feature_list() const override { return plain_->feature_list(); }
  int observation_size() const override { return plain_->observation_size(); }
  InputLayout input_layout() const override { return plain_->input_layout(); }
  Input* network_inputs(const AnyState& state, Input* next) const override {
    return plain_->network_inputs(state, next);
  }
  std::optional<Grid> grid() const override { return plain_->grid(); }
  bool is_only_grid() const override { return plain_->is_only_grid(); }
  Piece* pieces(const AnyState& state, Piece* next) const override {
    return plain_->pieces(state, next);
  }
  BoardArray board_array(const AnyState& state) const override {
    return plain_->board_array(state);
  }
  bool is_sowing_game() const override { return plain_->is_sowing_game(); }

 private:
  static constexpr std::array kFlags{"", " pie", " swapped"};  // In the order of Pie.
  static constexpr const char* kSwappedRemark =
      "After the swap, player 2 has the side that moved first.";

  static std::uint64_t with_pie(std::uint64_t hash, const AnyState& state) {
    return state.pie == Pie::kNone ? hash : combine(hash, static_cast<std::uint64_t>(state.pie));
  }

  // Throws if a swap comes where it is no longer legal, which the plain game could not name.
  std::span<const Move> moves_before_swap(const AnyState& state,
                                          std::span<const Move> moves) const {
    const std::span before(moves.begin(), std::ranges::find(moves, swap_));
    if (before.empty()) throw_illegal_move(state, *swap_);
    return before;
  }

  void trace_open_ply(const AnyState& state, Move move, const Trace& earlier, Trace& part) const {
    if (move != swap_) {
      plain_->trace(state, std::span(&move, 1), part);
    } else if (may_swap(*this, state)) {
      part = {{TracedPly()}, {}};
      part.plies[0].mover = Mover::kSecond;
      if (!earlier.plies.empty())
        std::ranges::reverse_copy(earlier.plies.back().material, part.plies[0].material.begin());
    } else {
      throw_illegal_move(state, move);
    }
    part.plies[0].choices = static_cast<std::uint16_t>(legal_moves(state).size());
  }

  // The plain game's trace speaks of sides, and the result of players.
  void append_for_players(const Trace& part, bool swapped, Trace& trace) const {
    for (TracedPly ply : part.plies) {
      if (swapped && is_player(ply.mover)) ply.mover = opponent_of(ply.mover);
      if (swapped) std::swap(ply.material[0], ply.material[1]);
      trace.plies.push_back(ply);
    }
    for (RoundRecord round : part.rounds) {
      round.komi = komi_;
      if (swapped) exchange_players(round);
      trace.rounds.push_back(round);
    }
  }

  void check_long_game(const AnyState& state, std::int64_t plies) const override {
    plain_->check_long_game(state, plies);
  }
  bool has_compact_move_lists() const override { return plain_->has_compact_move_lists(); }

  std::shared_ptr<const AnyGame> plain_;
  std::optional<Move> swap_;
  double komi_;
  AnyState start_;
};

std::vector<Option> variant_options(const Description& game) {
  Option start = Option::unset("start", Option::Kind::kText, "a position to begin from");
  start.is_position = true;
  std::vector<Option> options{
      Option::boolean("pie", false, "player 2 may swap sides instead of his first move"),
      Option::real("komi", 0, -1e4, 1e4,
                   "what is subtracted from player 1's margin, in steps of 0.5"),
      start};
  std::erase_if(options, [&](const Option& option) {
    return std::ranges::any_of(game.options, [&](const Option& own) {
      return own.name == option.name || own.alias == option.name;
    });
  });
  return options;
}

std::shared_ptr<const AnyGame> with_variant_rules(std::shared_ptr<const AnyGame> plain,
                                                  const Options& options) {
  if (options.changed().empty()) return plain;
  const bool pie = options.has("pie") && options.boolean("pie");
  const double komi = options.has("komi") ? options.real("komi") : 0;
  check_komi(*plain, komi);
  Spec spec = Spec::parse(plain->text());
  if (pie) spec.set("pie", "true");
  if (komi != 0) spec.set("komi", number_text(komi));
  std::ranges::sort(spec.settings);
  AnyState start = plain->start();
  if (options.has("start")) {
    // A position that a game under the pie rule has printed ends with its flag.
    std::string text = options.text("start");
    if (pie && text.ends_with(" pie")) text.resize(text.rfind(' '));
    try {
      start = plain->parse_position(text);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("start, which takes the rest of the game's text: {}", error.what()));
    }
    if (plain->mover(start) == Mover::kNobody) throw InputError("start: the game is over there");
    text = plain->position_text(start);
    if (text != plain->position_text(plain->start())) spec.set("start", text);
  }
  if (spec.text() == plain->text()) return plain;
  return std::make_shared<const VariantGame>(spec, std::move(plain), pie, komi, start);
}

}  // namespace pitlab::internal
