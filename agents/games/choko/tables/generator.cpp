#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/agents/games/choko/tables/outcomes.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <algorithm>
#include <numeric>
#include <optional>

namespace pitlab::internal::choko {
namespace {

// With news in more than one row in so many, nearly every row is a neighbour of one.
constexpr std::size_t kCrowdedNews = 3;

std::size_t count_flags(const RowFlags& flags) {
  return std::accumulate(flags.begin(), flags.end(), 0U);
}

std::size_t first_flag(const RowFlags& flags) {
  return std::min(
      flags.size(),
      std::string_view(reinterpret_cast<const char*>(flags.data()), flags.size()).find('\1'));
}

class Generator {
 public:
  Generator(const TableRules& rules, const TableKey& key, const TableLookup& solved)
      : rules_(rules),
        key_(key),
        stripes_(key.sticks),
        new_wins_(good_exits(rules, key, stripes_, kAttacker, solved)),
        doubtful_(good_exits(rules, key, stripes_, kDefender, solved)) {}

  std::string run() {
    start();
    while (ply_ < rules_.quiet_limit && advance()) continue;
    TableWriter writer = encode_planes(stripes_, unwon_, lost_, distance_bits_);
    TableSummary summary = count();
    summary.longest_win = longest_[kAttacker];
    summary.longest_loss = longest_[kDefender];
    distance_bits_.clear();
    // Plies beyond the limit are only counted.
    if (advance()) {
      while (advance()) continue;
      const TableSummary unlimited = count();
      summary.late_wins = unlimited.wins - summary.wins;
      summary.late_losses = unlimited.losses - summary.losses;
      if (summary.late_wins > 0) summary.longest_late_win = longest_[kAttacker];
    }
    summary.longest_example = example_;
    return writer.finish(rules_, key_, summary);
  }

 private:
  struct Side {
    explicit Side(const Layout& layout)
        : open(layout.rows(), 1), changed(layout.rows()), stuck(layout.rows()) {}

    RowFlags open;                 // The rows with a position that may yet be decided.
    RowFlags changed;              // Those in which the last ply decided one.
    RowFlags stuck;                // Those with a position in which this side has no step.
    std::optional<Plane> blocked;  // It has only those rows.
  };

  // Plies 0 and 1.
  void start() {
    stripes_.for_each([&](const Rows& rows) {
      complement(rows, unwon_.row(*rows.part, rows.first));
      complement(rows, doubtful_.row(*rows.part, rows.first));
    });
    find_blocked(kDefender);
    if (key_.hand == 0 && !rules_.blocked_loses) find_blocked(kAttacker);
    if (key_.hand == 0 && rules_.blocked_loses) lose_blocked();
    ply_ = 1;
    attack(due_rows(kAttacker), true);
    defend(sides_[kDefender].stuck);
    RowFlags all(layout_.rows(), 1);
    record_wins(all);
    stripes_.for_each([&](const Rows& rows) {
      for (std::uint32_t row = rows.first; row < rows.end; ++row) {
        sides_[kDefender].open[rows.part->first_row + row] = doubtful_.holds_any(*rows.part, row);
      }
    });
    note_longest();
  }

  // Returns whether the ply decided anything.
  bool advance() {
    ++ply_;
    const RowFlags attacker_rows = due_rows(kAttacker);
    const RowFlags defender_rows = due_rows(kDefender);
    // Each side must see the other's positions as they stood a ply ago.
    const RowFlags with_wins = attack(attacker_rows, false);
    defend(defender_rows);
    record_wins(with_wins);
    return note_longest();
  }

  void find_blocked(int side) {
    const MoveSet& steps = move_set(MoveKind::kStep, side);
    Side& own = sides_[side];
    stripes_.for_each_batch(nullptr, [&](const Batch& batch, Reach& /*reach*/) {
      const BatchRings rings(batch);
      std::uint64_t free = 0;
      for (const Change& step : steps.front().ring_changes) free |= rings.lanes_fitting(step);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane)
        own.stuck[batch.part.first_row + batch.rows[lane]] = ~free >> lane & 1;
    });
    if (key_.hand > 0) return;
    Plane& blocked = own.blocked.emplace(layout_);
    stripes_.for_each_batch(&own.stuck, [&](const Batch& batch, Reach& reach) {
      const Part& part = batch.part;
      for (const MoveKind kind : {MoveKind::kStep, MoveKind::kJump}) {
        reach.find(batch, move_set(kind, side), nullptr);
        for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
          Chunk* row = blocked.row(part, batch.rows[lane]);
          for (int chunk = 0; chunk < part.width; ++chunk) {
            if (kind == MoveKind::kStep) row[chunk] = part.fillings->used[chunk];
            row[chunk] &= ~reach.found(lane, chunk);
          }
        }
      }
    });
  }

  void lose_blocked() {
    Side& defender = sides_[kDefender];
    const Plane blocked = std::move(defender.blocked.value());
    defender.blocked.reset();
    stripes_.for_each_batch(&defender.stuck, [&](const Batch& batch, Reach& /*reach*/) {
      const Part& part = batch.part;
      for (const std::uint32_t row : batch.rows) {
        for (int chunk = 0; chunk < part.width; ++chunk) {
          lost_.row(part, row)[chunk] = blocked.row(part, row)[chunk];
          doubtful_.row(part, row)[chunk] &= ~blocked.row(part, row)[chunk];
        }
        defender.changed[part.first_row + row] = lost_.holds_any(part, row);
      }
    });
  }

  // Null unless the side must pass somewhere in the row.
  [[nodiscard]] const Chunk* passes(int side, const Part& part, std::uint32_t row) const {
    const Side& own = sides_[side];
    return own.blocked && own.stuck[part.first_row + row] != 0 ? own.blocked->row(part, row)
                                                               : nullptr;
  }

  // A step is undone by a step, so these are the open neighbours of the other side's news.
  [[nodiscard]] RowFlags due_rows(int side) const {
    const RowFlags& news = sides_[1 - side].changed;
    const RowFlags& open = sides_[side].open;
    if (kCrowdedNews * count_flags(news) > news.size()) return open;
    RowFlags due(news.size());
    stripes_.for_each_batch(&news, [&](const Batch& batch, Reach& reach) {
      reach.flag_neighbours(batch, move_set(MoveKind::kStep, side), layout_, due);
    });
    std::transform(due.begin(), due.end(), open.begin(), due.begin(), std::bit_and<>());
    return due;
  }

  // Leaves the wins in new_wins_, and returns their rows.
  RowFlags attack(const RowFlags& due, bool with_exits) {
    RowFlags with_wins(due.size());
    stripes_.for_each_batch(&due, [&](const Batch& batch, Reach& reach) {
      const Part& part = batch.part;
      prefetch(unwon_, batch);
      reach.find(batch, move_set(MoveKind::kStep, kAttacker), &lost_, &sides_[kDefender].changed);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        const std::uint32_t row = batch.rows[lane];
        const Chunk* blocked = passes(kAttacker, part, row);
        std::array<Chunk, kWidestRow> wins;
        Chunk any{};
        for (int chunk = 0; chunk < part.width; ++chunk) {
          wins[chunk] = reach.found(lane, chunk);
          if (blocked != nullptr) wins[chunk] |= blocked[chunk] & lost_.row(part, row)[chunk];
          if (with_exits) wins[chunk] |= new_wins_.row(part, row)[chunk];
          any |= wins[chunk] &= unwon_.row(part, row)[chunk];
        }
        if (!any_bit(any)) continue;
        for (int chunk = 0; chunk < part.width; ++chunk)
          new_wins_.row(part, row)[chunk] = wins[chunk];
        with_wins[part.first_row + row] = 1;
      }
    });
    return with_wins;
  }

  void defend(const RowFlags& due) {
    Side& defender = sides_[kDefender];
    std::ranges::fill(defender.changed, 0);
    stripes_.for_each_batch(&due, [&](const Batch& batch, Reach& reach) {
      const Part& part = batch.part;
      prefetch(doubtful_, batch);
      reach.find(batch, move_set(MoveKind::kStep, kDefender), &unwon_, &sides_[kAttacker].open);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        const std::uint32_t row = batch.rows[lane];
        const Chunk* blocked = passes(kDefender, part, row);
        Chunk* doubtful = doubtful_.row(part, row);
        std::array<Chunk, kWidestRow> losses;
        Chunk any{};
        for (int chunk = 0; chunk < part.width; ++chunk) {
          losses[chunk] = doubtful[chunk] & ~reach.found(lane, chunk);
          if (blocked != nullptr) losses[chunk] &= ~(blocked[chunk] & unwon_.row(part, row)[chunk]);
          any |= losses[chunk];
        }
        if (!any_bit(any)) continue;
        for (int chunk = 0; chunk < part.width; ++chunk) {
          doubtful[chunk] ^= losses[chunk];
          lost_.row(part, row)[chunk] |= losses[chunk];
        }
        defender.changed[part.first_row + row] = 1;
        defender.open[part.first_row + row] = doubtful_.holds_any(part, row);
      }
    });
  }

  static void prefetch(const Plane& plane, const Batch& batch) {
    for (const std::uint32_t row : batch.rows) {
      for (int chunk = 0; chunk < batch.part.width; ++chunk)
        __builtin_prefetch(plane.row(batch.part, row) + chunk, 0, 2);
    }
  }

  void record_wins(const RowFlags& with_wins) {
    Side& attacker = sides_[kAttacker];
    attacker.changed = with_wins;
    const unsigned digits = ply_ <= rules_.quiet_limit ? ply_ - 1 : 0;
    if (first_flag(with_wins) == with_wins.size()) return;
    while (digits >> distance_bits_.size() != 0) distance_bits_.push_back(stripes_.blank_plane());
    stripes_.for_each_batch(&with_wins, [&](const Batch& batch, Reach& /*reach*/) {
      const Part& part = batch.part;
      prefetch(new_wins_, batch);
      const auto toggle_wins = [&](Plane& plane) {
        prefetch(plane, batch);
        for (const std::uint32_t row : batch.rows) {
          for (int chunk = 0; chunk < part.width; ++chunk)
            plane.row(part, row)[chunk] ^= new_wins_.row(part, row)[chunk];
        }
      };
      for_each_bit(digits, [&](int digit) { toggle_wins(distance_bits_[digit]); });
      toggle_wins(unwon_);
      for (const std::uint32_t row : batch.rows) {
        attacker.open[part.first_row + row] = unwon_.holds_any(part, row);
        attacker.changed[part.first_row + row] = new_wins_.holds_any(part, row);
      }
    });
  }

  bool note_longest() {
    bool any = false;
    for (const int side : {kAttacker, kDefender}) {
      const RowFlags& changed = sides_[side].changed;
      const std::size_t first = first_flag(changed);
      if (first == changed.size()) continue;
      any = true;
      longest_[side] = ply_;
      if (side == kAttacker) example_ = new_win_in(first);
    }
    return any;
  }

  [[nodiscard]] Sticks new_win_in(std::size_t row) const {
    const Part& part =
        *std::prev(std::ranges::upper_bound(layout_.parts(), row, {}, &Part::first_row));
    const Chunk* wins = new_wins_.row(part, row - part.first_row);
    int slot = 0;
    while ((wins[slot / kChunkSlots][slot % kSymmetries] >> slot / kSymmetries % 64 & 1) == 0)
      ++slot;
    const Sticks ring = stripes_.rings(part)[row - part.first_row];
    const Sticks inner = part.fillings->slots[slot];
    return {ring[0] | inner[0], ring[1] | inner[1]};
  }

  [[nodiscard]] TableSummary count() const {
    return {.wins = positions_in(stripes_, unwon_, false),
            .losses = positions_in(stripes_, lost_, true)};
  }

  TableRules rules_;
  TableKey key_;
  Stripes stripes_;
  const Layout& layout_ = stripes_.layout();
  Plane new_wins_;
  Plane doubtful_;  // No exit saves the defender, and he has not lost yet.
  Plane unwon_ = stripes_.blank_plane();
  Plane lost_ = stripes_.blank_plane();
  std::vector<Plane> distance_bits_;  // The binary digits of each win's distance less one.
  std::array<Side, 2> sides_{Side(layout_), Side(layout_)};
  int ply_ = 0;
  std::array<int, 2> longest_{};
  Sticks example_{};
};

}  // namespace

std::string generate_table(const TableRules& rules, const TableKey& key,
                           const TableLookup& solved) {
  return Generator(rules, key, solved).run();
}

std::size_t bytes_to_generate(const TableRules& rules, std::size_t chunks) {
  // Six planes for the verdicts, the distances' digits, and three planes' worth of frames.
  const std::size_t planes =
      9 + std::min(9, static_cast<int>(std::bit_width(rules.quiet_limit - 1U)));
  return planes * chunks * sizeof(Chunk);
}

}  // namespace pitlab::internal::choko
