#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/openings.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

namespace {

void read_moves(const AnyGame& game, const GameRecord& record, std::span<const int> codes,
                std::vector<Move>& moves) {
  const auto checked = [&](int code, std::string_view text) {
    if (code >= 0) return static_cast<Move>(code);
    throw std::runtime_error(fmt::format("{} is no move of {}", quote(text), game.text()));
  };
  if (codes.empty()) {
    const std::vector<std::string_view> texts = words(record.moves);
    moves.clear();
    for (const int code : game.codes_of(texts)) moves.push_back(checked(code, texts[moves.size()]));
    return;
  }
  moves.resize(record.move_numbers.size());
  Move* next = moves.data();
  for (ByteReader read(record.move_numbers); !read.done(); ++next) {
    const std::size_t number = read.varint();
    *next = checked(codes[number], record.move_texts[number]);
  }
  moves.resize(next - moves.data());
}

}  // namespace

// The loop has no branch that depends on the play, which the processor could not predict.
PlyTotals PlyTotals::of(const Trace& trace) {
  PlyTotals totals;
  int last_lead = 0;
  for (const TracedPly& ply : trace.plies) {
    const std::int64_t turn = is_player(ply.mover) ? 1 : 0;
    totals.turns += turn;
    totals.choices += turn * ply.choices;
    totals.has_step |= ply.step;
    const int lead = ply.material[0] - ply.material[1];
    totals.lead_changes += static_cast<int>(lead * last_lead < 0);
    last_lead = branchless_select(lead != 0, lead, last_lead);
    totals.greatest_leads = {std::max(totals.greatest_leads[0], lead),
                             std::max(totals.greatest_leads[1], -lead)};
  }
  return totals;
}

void Replay::load(const AnyGame* rules, const GameRecord& record, std::span<const int> codes) {
  game = rules;
  if (game == nullptr) {
    *this = {};
    return;
  }
  start = start_state(*game, record.start);
  read_moves(*game, record, codes, moves);
  last = game->trace(start, moves, trace);
  totals = PlyTotals::of(trace);
  if (record.end == "repetition" && is_player(game->mover(last))) game->end_by_repetition(last);
  const Mover mover = game->mover(last);
  bool agrees = (mover == Mover::kNobody) != (record.ending == Ending::kByProof);
  if (record.ending == Ending::kByForfeit)
    agrees = is_player(mover) && record.half_points == 2 * seat_of(mover);
  if (agrees && mover == Mover::kNobody) {
    const Outcome outcome = game->outcome(last);
    agrees = half_points_for(outcome.winner) == record.half_points && outcome.end == record.end;
  }
  if (!agrees || std::ssize(moves) != record.plies)
    throw std::runtime_error("the moves do not lead to the stored result");
  final_margin = mover == Mover::kNobody ? game->margin(last) : std::nullopt;
}

std::vector<AnyState> Replay::positions() const {
  std::vector<AnyState> states{start};
  for (const Move move : moves) game->play(states.emplace_back(states.back()), move);
  states.back() = last;
  return states;
}

}  // namespace pitlab::internal
