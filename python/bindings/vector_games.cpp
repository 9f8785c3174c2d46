// Many games that are stepped at once, into arrays that Python owns and has shaped.
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/text/text.hpp>

#include "arrays.hpp"
#include "host.hpp"

namespace pitlab::python {
namespace {

class VectorGames {
 public:
  VectorGames(const GameHandle& game, const std::vector<StateHandle>& starts, bool margins,
              const std::optional<std::string>& opponent, std::optional<int> player,
              nb::handle guests, const nb::tuple& arrays)
      : host_(guests),
        rules_(game.rules),
        margins_(margins),
        player_(player),
        observation_(nb::cast<Borrowed<float>>(arrays[0])),
        mask_(nb::cast<Borrowed<bool>>(arrays[1])),
        to_move_(nb::cast<Borrowed<std::int8_t>>(arrays[2])),
        rewards_(nb::cast<Borrowed<float>>(arrays[3])),
        terminated_(nb::cast<Borrowed<bool>>(arrays[4])),
        final_observation_(nb::cast<Borrowed<float>>(arrays[5])),
        slots_(terminated_.size()),
        next_(slots_.size()),
        legal_(mask_.size()),
        actions_of_moves_(rules_->all_moves().back() + 1) {
    for (const StateHandle& start : starts) starts_.push_back(start.state);
    for (const Move move : rules_->all_moves()) actions_of_moves_[move] = action_of(*rules_, move);
    if (!opponent) return;
    const Spec spec = Spec::parse(*opponent);
    host_.run([&] { opponent_ = host_.registry().make_agent(*rules_, spec); });
    budget_ = internal::budget_in(host_.registry().agent_options(rules_->name(), spec));
  }

  void reset(std::optional<std::uint64_t> seed) {
    advance_all([&](std::size_t index, Slot& slot) {
      if (seed) slot.rng = Rng(combine(*seed, index));
      start_again(slot);
    });
  }

  void step(const Borrowed<const std::int64_t>& actions) {
    advance_all([&](std::size_t index, Slot& slot) {
      slot.seat = seat_of(rules_->mover(slot.state));
      rules_->play(slot.state, checked_move(index, actions.data()[index]));
      if (reach_turn(slot)) return;
      ended_.emplace_back(index, slot);
      start_again(slot);
    });
  }

  // From a stream of its own, so that asking changes no lot and no opponent's move.
  nb::object sample(std::uint64_t seed) const {
    require_idle();
    Rng rng(seed);
    std::vector<std::int64_t> actions(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i)
      actions[i] = actions_of_moves_[rules_->random_move(slots_[i].state, rng)];
    return to_array(std::move(actions));
  }

  [[nodiscard]] StateHandle state(std::size_t index) const {
    require_idle();
    return {rules_, slots_.at(index).state};
  }

 private:
  struct Slot {
    AnyState state;
    Rng rng;
    int seat = 0;  // The caller's; without an opponent, the last to move.
  };

  void require_idle() const {
    if (busy_) throw std::runtime_error("another thread is stepping this environment");
  }

  // Whatever is thrown, no game and no array has changed.
  template <class Advance>
  void advance_all(Advance advance) {
    require_idle();
    busy_ = true;
    const std::shared_ptr<void> done(nullptr, [this](void* /*none*/) { busy_ = false; });
    host_.run([&] {
      ended_.clear();
      for (std::size_t index = 0; index < slots_.size(); ++index)
        advance(index, next_[index] = slots_[index]);
      slots_.swap(next_);
      publish();
    });
  }

  [[nodiscard]] Move checked_move(std::size_t index, std::int64_t action) const {
    const std::vector<Move>& moves = rules_->all_moves();
    const bool exists = action >= 0 && action < std::ssize(moves);
    if (exists && legal_[index * moves.size() + action] != 0) return moves[action];
    throw InputError("game " + std::to_string(index) + ": action " + std::to_string(action) +
                     (exists ? " (" + rules_->move_text(moves[action]) + ')' : "") +
                     " is illegal in " +
                     internal::quote(rules_->position_text(slots_[index].state)));
  }

  // Plays lots and the opponent's moves. Returns false if the game ends first.
  bool reach_turn(Slot& slot) {
    for (Mover mover; (mover = rules_->mover(slot.state)) != Mover::kNobody;) {
      if (is_player(mover) && (!opponent_ || seat_of(mover) == slot.seat)) return true;
      rules_->play(slot.state, is_player(mover) ? opponents_move(slot)
                                                : rules_->random_move(slot.state, slot.rng));
    }
    return false;
  }

  // One agent serves all the games, and so starts each move afresh.
  Move opponents_move(Slot& slot) {
    const MoveList legal = rules_->legal_moves(slot.state);
    if (legal.size() == 1) return legal[0];
    opponent_->new_game(slot.rng.next());
    const Move move = opponent_->choose({slot.state, slot.state, {}, budget_}).move;
    internal::throw_if_stopped();
    if (!legal.contains(move))
      throw InputError("the opponent chose an illegal move in " +
                       rules_->position_text(slot.state));
    return move;
  }

  void start_again(Slot& slot) {
    constexpr int kMostTries = 1000;
    for (int tries = 0; tries < kMostTries; ++tries) {
      slot.state = starts_[slot.rng.below(static_cast<int>(starts_.size()))];
      slot.seat = player_ ? *player_ - 1 : slot.rng.below(2);
      if (reach_turn(slot)) return;
    }
    throw InputError("from these positions, the opponent ends every game before the player's turn");
  }

  void publish() {
    const std::size_t width = rules_->observation_size();
    const std::size_t actions = rules_->all_moves().size();
    std::ranges::fill(legal_, 0);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const AnyState& state = slots_[i].state;
      const int seat = seat_of(rules_->mover(state));
      to_move_.data()[i] = static_cast<std::int8_t>(seat + 1);
      rules_->observe(state, seat, observation_.data() + i * width);
      std::uint8_t* mask = &legal_[i * actions];
      const std::uint16_t* places = actions_of_moves_.data();
      for (const Move move : rules_->legal_moves(state)) mask[places[move]] = 1;
    }
    std::memcpy(mask_.data(), legal_.data(), legal_.size());
    std::fill_n(rewards_.data(), rewards_.size(), 0.0F);
    std::fill_n(terminated_.data(), terminated_.size(), false);
    for (const auto& [i, last] : ended_) {
      const int winner = rules_->outcome(last.state).winner;
      const int result = winner == 2 ? -1 : winner;
      const int reward = margins_ ? rules_->margin(last.state).value() : result;
      rewards_.data()[2 * i] = static_cast<float>(reward);
      rewards_.data()[2 * i + 1] = static_cast<float>(-reward);
      terminated_.data()[i] = true;
      rules_->observe(last.state, last.seat, final_observation_.data() + i * width);
    }
  }

  Host host_;
  std::shared_ptr<const AnyGame> rules_;
  bool margins_;
  std::optional<int> player_;
  Borrowed<float> observation_;
  Borrowed<bool> mask_;
  Borrowed<std::int8_t> to_move_;
  Borrowed<float> rewards_;
  Borrowed<bool> terminated_;
  Borrowed<float> final_observation_;
  std::vector<Slot> slots_;
  std::vector<Slot> next_;
  std::vector<std::uint8_t> legal_;  // The caller may write to the mask.
  std::vector<std::uint16_t> actions_of_moves_;
  std::vector<AnyState> starts_;
  std::vector<std::pair<std::size_t, Slot>> ended_;
  std::unique_ptr<Agent> opponent_;
  std::optional<Budget> budget_;
  bool busy_ = false;  // The GIL guards it.
};

}  // namespace

void bind_vector_games(nb::module_& scope) {
  nb::class_<VectorGames>(scope, "VectorGames")
      .def(nb::init<const GameHandle&, const std::vector<StateHandle>&, bool,
                    const std::optional<std::string>&, std::optional<int>, nb::handle,
                    const nb::tuple&>(),
           nb::arg("game"), nb::arg("starts"), nb::arg("margins"), nb::arg("opponent").none(),
           nb::arg("player").none(), nb::arg("guests"), nb::arg("arrays"))
      .def("reset", &VectorGames::reset, nb::arg("seed").none())
      .def("step", &VectorGames::step, nb::arg("actions"))
      .def("sample", &VectorGames::sample, nb::arg("seed"))
      .def("state", &VectorGames::state, nb::arg("index"));
}

}  // namespace pitlab::python
