// The code behind pitlab.VectorEnv, which steps many games in one call. It writes the results into
// the arrays of a pitlab.Step, which Python has allocated.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include <fmt/format.h>

#include "arrays.hpp"
#include "legal_actions.hpp"
#include "python_registry.hpp"

namespace pitlab::python {
namespace {

class VectorGames {
 public:
  VectorGames(const GameHandle& game, const std::vector<StateHandle>& starts, bool margins,
              const std::optional<std::string>& opponent, std::optional<int> player,
              nb::handle plugins, const nb::tuple& arrays)
      : registry_(plugins),
        rules_(game.rules),
        reward_margins_(margins),
        callers_player_(player),
        observation_(nb::cast<ArrayView<float>>(arrays[0])),
        mask_(nb::cast<ArrayView<bool>>(arrays[1])),
        to_move_(nb::cast<ArrayView<std::int8_t>>(arrays[2])),
        rewards_(nb::cast<ArrayView<float>>(arrays[3])),
        terminated_(nb::cast<ArrayView<bool>>(arrays[4])),
        final_observation_(nb::cast<ArrayView<float>>(arrays[5])),
        slots_(terminated_.size()),
        legal_(*rules_, slots_.size()) {
    for (const StateHandle& start : starts) starts_.push_back(start.state);
    may_throw_ = opponent || !registry_.get().is_stock_game(rules_->name());
    if (!opponent) return;
    const Spec spec = Spec::parse(*opponent);
    registry_.add_files(*rules_, spec);
    registry_.run([&] { opponent_ = registry_.get().make_agent(*rules_, spec); });
  }

  void reset(std::optional<std::uint64_t> seed) {
    advance_all([&](std::size_t index, Slot& slot) {
      if (seed) slot.rng = Rng(combine(*seed, index));
      restart(slot);
    });
  }

  void restart_some(const ArrayView<const bool>& where) {
    advance_all([&](std::size_t index, Slot& slot) {
      if (where.data()[index]) restart(slot);
    });
  }

  void step(const ArrayView<const std::int64_t>& actions,
            const std::optional<ArrayView<const bool>>& where) {
    require_idle();
    const std::int64_t* action = actions.data();
    const bool* is_stepped = where ? where->data() : nullptr;
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      if ((is_stepped == nullptr || is_stepped[index]) && !legal_.has(index, action[index]))
        refuse_action(index, action[index]);
    }
    // Another thread could change the caller's array once the GIL has been released.
    actions_.assign(action, action + slots_.size());
    if (where) {
      for (std::size_t index = 0; index < slots_.size(); ++index)
        actions_[index] = is_stepped[index] ? actions_[index] : -1;
    }
    advance_all([&](std::size_t index, Slot& slot) {
      if (actions_[index] < 0) return;
      slot.seat = seat_of(slot.mover);
      rules_->play(slot.state, rules_->all_moves()[actions_[index]]);
      if (advance_to_caller(slot)) return;
      ended_.emplace_back(index, slot);
      restart(slot);
    });
  }

  // Returns a random legal action for each game. It draws nothing from the games' own generators.
  nb::object sample(std::uint64_t seed) const {
    require_idle();
    Rng rng(seed);
    std::vector<std::int64_t> actions(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) actions[i] = legal_.random_action(i, rng);
    return to_array(std::move(actions));
  }

  [[nodiscard]] StateHandle state(std::size_t index) const {
    require_idle();
    return {rules_, slots_.at(index).state};
  }

  // The last position of a game that the latest step ended, drawn as text.
  [[nodiscard]] std::string final_board(std::size_t index) const {
    require_idle();
    for (const auto& [ended, last] : ended_) {
      if (ended == index) return internal::describe_position(*rules_, last.state);
    }
    throw InputError("that game has not just ended");
  }

  // The games and their generators, for copying and pickling.
  [[nodiscard]] nb::bytes save() const {
    require_idle();
    std::vector<std::byte> saved;
    for (const Slot& slot : slots_) {
      for (const auto part :
           {slot.state.bytes(), bytes_of(slot.rng), bytes_of(slot.seat), bytes_of(slot.state.pie)})
        saved.insert(saved.end(), part.begin(), part.end());
    }
    return nb::bytes(saved.data(), saved.size());
  }

  void load(const nb::bytes& saved) {
    const std::size_t state_bytes = starts_[0].bytes().size();
    if (saved.size() !=
        slots_.size() * (state_bytes + sizeof(Rng) + sizeof(int) + sizeof(internal::Pie)))
      throw InputError("these are another environment's games");
    const auto* at = static_cast<const std::byte*>(saved.data());
    for (Slot& slot : slots_) {
      slot.state.assign_bytes({at, state_bytes});
      std::memcpy(static_cast<void*>(&slot.rng), at += state_bytes, sizeof(Rng));
      std::memcpy(&slot.seat, at += sizeof(Rng), sizeof(int));
      std::memcpy(&slot.state.pie, at += sizeof(int), sizeof(internal::Pie));
      at += sizeof(internal::Pie);
      slot.mover = rules_->mover(slot.state);
    }
    write_arrays();
  }

 private:
  // One of the games.
  struct Slot {
    AnyState state;
    Rng rng;
    int seat = 0;  // The caller's seat. Without an opponent, it is the seat that moved last.
    Mover mover = Mover::kNobody;
  };

  static std::span<const std::byte> bytes_of(const auto& value) {
    return std::as_bytes(std::span(&value, 1));
  }

  void require_idle() const {
    if (busy_) throw std::runtime_error("another thread is stepping this environment");
  }

  // Calls advance(index, slot) on each game. An exception changes nothing. Only an opponent or a
  // user's game can throw one, so the others are spared a copy.
  template <class Advance>
  void advance_all(Advance advance) {
    require_idle();
    busy_ = true;
    const std::shared_ptr<void> scope_guard(nullptr, [this](void* /*none*/) { busy_ = false; });
    registry_.run([&] {
      ended_.clear();
      if (may_throw_) copies_ = slots_;
      std::vector<Slot>& advanced = may_throw_ ? copies_ : slots_;
      for (std::size_t index = 0; index < advanced.size(); ++index) advance(index, advanced[index]);
      slots_.swap(advanced);
      write_arrays();
    });
  }

  [[noreturn]] void refuse_action(std::size_t index, std::int64_t action) const {
    const std::vector<Move>& moves = rules_->all_moves();
    const bool exists = action >= 0 && action < std::ssize(moves);
    const std::string name = exists ? " (" + rules_->move_text(moves[action]) + ')' : "";
    throw InputError(fmt::format("game {}: action {}{} is illegal in {}", index, action, name,
                                 internal::quote(rules_->position_text(slots_[index].state))));
  }

  // Plays chance and opponent moves until the caller's turn. Returns false if the game ends.
  bool advance_to_caller(Slot& slot) {
    while (true) {
      const Mover mover = slot.mover = rules_->mover(slot.state);
      if (mover == Mover::kNobody) return false;
      if (mover == Mover::kChance) {
        rules_->play(slot.state, rules_->random_move(slot.state, slot.rng));
      } else if (opponent_ && seat_of(mover) != slot.seat) {
        rules_->play(slot.state, opponents_move(slot));
      } else {
        return true;
      }
    }
  }

  // One agent plays in all the games, so it is reset before every move.
  Move opponents_move(Slot& slot) {
    const MoveList legal = rules_->legal_moves(slot.state);
    if (legal.size() == 1) return legal[0];
    opponent_->new_game(slot.rng.next());
    const Move move = opponent_->choose({slot.state, slot.state, {}}).move;
    internal::throw_if_stopped();
    if (!legal.contains(move))
      throw InputError("the opponent chose an illegal move in " +
                       rules_->position_text(slot.state));
    return move;
  }

  void restart(Slot& slot) {
    constexpr int kMaxTries = 1000;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      slot.state = starts_[slot.rng.below(static_cast<int>(starts_.size()))];
      slot.seat = callers_player_ ? *callers_player_ - 1 : slot.rng.below(2);
      if (advance_to_caller(slot)) return;
    }
    throw InputError("from these positions, the opponent ends every game before the player's turn");
  }

  void write_arrays() {
    const std::size_t width = rules_->observation_size();
    const std::span masks(mask_.data(), mask_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const AnyState& state = slots_[i].state;
      const int seat = seat_of(slots_[i].mover);
      to_move_.data()[i] = static_cast<std::int8_t>(seat + 1);
      rules_->observe(state, seat, observation_.data() + i * width);
      legal_.update(i, state, masks);
    }
    std::fill_n(rewards_.data(), rewards_.size(), 0.0F);
    std::fill_n(terminated_.data(), terminated_.size(), false);
    for (const auto& [i, last] : ended_) {
      const int result = internal::result_of(rules_->outcome(last.state));
      const double player_1_reward = reward_margins_ ? rules_->margin(last.state).value() : result;
      rewards_.data()[2 * i] = static_cast<float>(player_1_reward);
      rewards_.data()[2 * i + 1] = static_cast<float>(-player_1_reward);
      terminated_.data()[i] = true;
      rules_->observe(last.state, last.seat, final_observation_.data() + i * width);
    }
  }

  PythonRegistry registry_;
  std::shared_ptr<const AnyGame> rules_;
  bool reward_margins_;  // Whether a reward is the final margin, instead of 1, 0 or -1.
  std::optional<int> callers_player_;  // 1 or 2, or nothing to draw it for each game.
  ArrayView<float> observation_;
  ArrayView<bool> mask_;
  ArrayView<std::int8_t> to_move_;
  ArrayView<float> rewards_;
  ArrayView<bool> terminated_;
  ArrayView<float> final_observation_;
  std::vector<Slot> slots_;
  std::vector<Slot> copies_;
  LegalActions legal_;                 // What mask_ says, which Python could overwrite.
  std::vector<std::int64_t> actions_;  // Those of the latest step, or -1 for a game that it skips.
  std::vector<AnyState> starts_;
  std::vector<std::pair<std::size_t, Slot>> ended_;  // The games that this step ended, by index.
  std::unique_ptr<Agent> opponent_;
  bool may_throw_ = false;

  bool busy_ = false;  // Guarded by the GIL.
};

}  // namespace

void bind_vector_games(nb::module_& scope) {
  nb::class_<VectorGames>(scope, "VectorGames")
      .def(nb::init<const GameHandle&, const std::vector<StateHandle>&, bool,
                    const std::optional<std::string>&, std::optional<int>, nb::handle,
                    const nb::tuple&>(),
           nb::arg("game"), nb::arg("starts"), nb::arg("margins"), nb::arg("opponent").none(),
           nb::arg("player").none(), nb::arg("plugins"), nb::arg("arrays"))
      .def("reset", &VectorGames::reset, nb::arg("seed").none())
      .def("restart", &VectorGames::restart_some, nb::arg("where"))
      .def("step", &VectorGames::step, nb::arg("actions"), nb::arg("where").none())
      .def("final_board", &VectorGames::final_board, nb::arg("index"))
      .def("save", &VectorGames::save)
      .def("load", &VectorGames::load, nb::arg("saved"))
      .def("sample", &VectorGames::sample, nb::arg("seed"))
      .def("state", &VectorGames::state, nb::arg("index"));
}

}  // namespace pitlab::python
