#include <pitlab/agents/choko/index.hpp>
#include <pitlab/agents/choko/tables.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/parallel.hpp>
#include <pitlab/core/progress.hpp>

#include <fmt/format.h>

#include <atomic>

namespace pitlab::internal {
namespace {

using choko::Bitboard;
using choko::is_blocked;

// An entry is 0 for a draw, d for a win in d plies, and -1 - d for a loss in d.
using Entry = std::int16_t;

constexpr Entry lost_in(int plies) { return static_cast<Entry>(-1 - plies); }
constexpr int distance_of(Entry ending) { return ending >= 0 ? ending : -1 - ending; }

// Calls visit(mine after the step) until it returns false. Returns whether it never did.
template <class Visit>
bool all_steps(Bitboard mine, Bitboard theirs, Visit visit) {
  const Bitboard empty = choko::kBoard & ~(mine | theirs);
  for (int direction = 0; direction < 4; ++direction) {
    for (Bitboard from = choko::steppers(mine, empty, direction); from != 0; from &= from - 1) {
      if (!visit(mine ^
                 choko::kEffects[choko::kStep + 32 * direction + std::countr_zero(from)].mine))
        return false;
    }
  }
  return true;
}

}  // namespace

struct ChokoTables::Table {
  ChokoIndex index;
  // A file holds the longest distance, then the positions with each side to move.
  std::shared_ptr<const TableBytes> file;
  const Entry* endings;
  int longest;
  bool depends_on_limit;
};

// Retrograde analysis of one balance of sticks, with either side to move.
class ChokoTables::Builder {
 public:
  Builder(ChokoTables& tables, const std::array<ChokoIndex, 2>& indices, bool level, Entry* file)
      : tables_(tables),
        indices_(indices),
        sides_(level ? 1 : 2),
        longest_(file[0]),
        endings_{file + 1, level ? file + 1 : file + 1 + indices[0].size()} {}

  void build(const std::string& title) {
    const auto blocks =
        static_cast<std::int64_t>(indices_[0].blocks() + (sides_ - 1) * indices_[1].blocks());
    {
      Progress progress(title + ", captures", "blocks", blocks);
      for_each_entry(progress, 0,
                     [&](int side, std::size_t block, std::size_t place, Entry& ending) {
                       const auto [mine, theirs] = indices_[side].position(block, place);
                       if (&endings_[side][indices_[side].index(mine, theirs)] == &ending)
                         ending = immediate(mine, theirs);
                     });
    }
    Progress progress(title, "blocks", 0);
    for (int distance = 0;; ++distance) {
      progress.set_gauge(fmt::format("[distance {}]", distance));
      std::atomic<bool> found = false;
      for_each_entry(progress, distance * blocks,
                     [&](int side, std::size_t block, std::size_t place, Entry& entry) {
                       const Entry ending = read(entry);
                       if (ending == 0 || distance_of(ending) != distance) return;
                       if (!found.load(std::memory_order_relaxed)) found = true;
                       const auto [mine, theirs] = indices_[side].position(block, place);
                       retract(side, mine, theirs, ending);
                     });
      if (found) longest_ = static_cast<Entry>(distance);
      if (!found && distance > 0) return;
    }
  }

 private:
  // Threads may decide a position twice in one pass, and then store the same value.
  static Entry read(Entry& entry) { return std::atomic_ref(entry).load(std::memory_order_relaxed); }

  template <class Visit>
  void for_each_entry(Progress& progress, std::int64_t done, Visit visit) {
    for (int side = 0; side < sides_; ++side) {
      const std::size_t size = indices_[side].block_size();
      const auto visit_block = [&](std::int64_t block) {
        Entry* entries = endings_[side] + block * size;
        for (std::size_t place = 0; place < size; ++place)
          visit(side, block, place, entries[place]);
      };
      const auto blocks = static_cast<std::int64_t>(indices_[side].blocks());
      parallel_for(blocks, visit_block, progress, done);
      done += blocks;
    }
  }

  Entry& entry(int side, Bitboard mine, Bitboard theirs) {
    return endings_[side][indices_[side].index(mine, theirs)];
  }

  // The best that a jump achieves; -1 if there is none.
  int best_capture(Bitboard mine, Bitboard theirs) {
    MoveList jumps;
    Choko::noisy_moves({.mine = mine, .theirs = theirs}, jumps);
    int best = -1;
    for (const Move jump : jumps) {
      const choko::Effect effect = choko::kEffects[jump];
      best = std::max(best, tables_.sign_after_capture(mine ^ effect.mine, theirs ^ effect.theirs,
                                                       tables_.rules_.double_capture()));
    }
    return best;
  }

  Entry immediate(Bitboard mine, Bitboard theirs) {
    if (is_blocked(mine, theirs)) return tables_.rules_.blocked_loses() ? lost_in(0) : Entry{0};
    const int capture = best_capture(mine, theirs);
    if (capture > 0) return 1;
    const bool must_capture = all_steps(mine, theirs, [](Bitboard /*moved*/) { return false; });
    return must_capture && capture < 0 ? lost_in(1) : Entry{0};
  }

  // Decides what it can of the positions from which the opponent stepped or passed to this one.
  void retract(int side, Bitboard mine, Bitboard theirs, Entry ending) {
    const int distance = distance_of(ending);
    const auto decide = [&](Bitboard before) {
      Entry& earlier = entry(1 - side, before, mine);
      if (read(earlier) != 0) return true;
      const auto loses = [&](Bitboard moved) {
        const Entry reply = read(entry(side, mine, moved));
        return reply > 0 && reply <= distance;
      };
      if (ending < 0 || (all_steps(before, mine, loses) && best_capture(before, mine) < 0)) {
        std::atomic_ref(earlier).store(
            ending < 0 ? static_cast<Entry>(distance + 1) : lost_in(distance + 1),
            std::memory_order_relaxed);
      }
      return true;
    };
    // A step is undone by a step.
    all_steps(theirs, mine, decide);
    if (is_blocked(theirs, mine)) decide(theirs);
  }

  ChokoTables& tables_;
  const std::array<ChokoIndex, 2>& indices_;
  int sides_;
  Entry& longest_;
  std::array<Entry*, 2> endings_;
};

std::size_t ChokoTables::bytes_needed(int sticks) {
  double positions = 0;
  double arrangements = 25;  // Of `total` sticks, whosever they are.
  for (int total = 2; total <= sticks; ++total) {
    arrangements *= (26.0 - total) / total;
    positions += arrangements * ((1 << total) - 2);
  }
  // A tenth more for the unused places and the indices.
  return static_cast<std::size_t>(1.1 * sizeof(Entry) * positions / choko::kSymmetries);
}

void ChokoTables::load_all() {
  for (int total = 2; total <= max_sticks_; ++total) {
    for (int mine = 1; mine < total; ++mine) table(mine, total - mine);
  }
}

const ChokoTables::Table& ChokoTables::table(int mover_sticks, int opponent_sticks) {
  const auto& slot = tables_[mover_sticks][opponent_sticks];
  if (!slot) load(std::max(mover_sticks, opponent_sticks), std::min(mover_sticks, opponent_sticks));
  return *slot;
}

void ChokoTables::load(int more, int fewer) {
  // The limit shapes a table only if it cuts short a win in one that captures lead to.
  bool depends_on_limit = false;
  for (const auto& [a, b] : {std::pair(more - 1, fewer), std::pair(more, fewer - 1)}) {
    if (a == 0 || b == 0) continue;
    const Table& smaller = table(a, b);
    depends_on_limit =
        depends_on_limit || smaller.depends_on_limit || smaller.longest > rules_.quiet_limit();
  }
  const std::string name =
      fmt::format("choko-{}v{}{}{}{}", more, fewer, rules_.double_capture() ? "-double" : "",
                  rules_.blocked_loses() ? "-blocked" : "",
                  depends_on_limit ? fmt::format("-quiet{}", rules_.quiet_limit()) : "");
  const std::array indices{ChokoIndex(more, fewer), ChokoIndex(fewer, more)};
  const bool level = more == fewer;
  const std::size_t entries = 1 + indices[0].size() + (level ? 0 : indices[1].size());
  const auto file = cached_table(name, entries * sizeof(Entry), [&](TableBytes& bytes) {
    Builder(*this, indices, level, reinterpret_cast<Entry*>(bytes.data()))
        .build(fmt::format("Choko {} v {}", more, fewer));
  });
  const auto* data = reinterpret_cast<const Entry*>(file->data());
  tables_[fewer][more] = std::make_shared<Table>(
      Table{indices[1], file, data + entries - indices[1].size(), data[0], depends_on_limit});
  tables_[more][fewer] =
      std::make_shared<Table>(Table{indices[0], file, data + 1, data[0], depends_on_limit});
}

TableVerdict ChokoTables::verdict(Bitboard mine, Bitboard theirs, int quiet) {
  const Table& found = table(std::popcount(mine), std::popcount(theirs));
  const Entry ending = found.endings[found.index.index(mine, theirs)];
  const int pieces = std::popcount(mine | theirs);
  if (ending == 0 || quiet + distance_of(ending) > rules_.quiet_limit()) return {0, 0, pieces};
  return {ending > 0 ? 1 : -1, distance_of(ending), pieces};
}

int ChokoTables::sign_after_capture(Bitboard mine, Bitboard theirs, bool removal_due) {
  if (theirs == 0) return 1;
  if (!removal_due) return -verdict(theirs, mine, 0).sign;
  int best = -1;
  for_each_bit(theirs, [&](int square) {
    best = std::max(best, sign_after_capture(mine, theirs ^ 1U << square, false));
  });
  return best;
}

TableVerdict ChokoTables::probe(const Choko::State& state) {
  if (state.duty != Choko::Duty::kRemove) return verdict(state.mine, state.theirs, state.quiet);
  const int sign = sign_after_capture(state.mine, state.theirs, true);
  return {sign, sign == 0 ? 0 : 1, std::popcount(state.mine | state.theirs)};
}

EndingCounts ChokoTables::count(int mover_sticks, int opponent_sticks) {
  const ChokoIndex& index = table(mover_sticks, opponent_sticks).index;
  EndingCounts counts{mover_sticks, opponent_sticks};
  for (std::size_t at = 0; at < index.size(); ++at) {
    const auto [mine, theirs] = index.position(at / index.block_size(), at % index.block_size());
    if (index.index(mine, theirs) != at) continue;
    int fixed_by = 0;
    for (int symmetry = 0; symmetry < choko::kSymmetries; ++symmetry) {
      if (choko::transform(mine, symmetry) == mine && choko::transform(theirs, symmetry) == theirs)
        ++fixed_by;
    }
    const TableVerdict found = verdict(mine, theirs, 0);
    const std::array by_sign{&counts.losses, &counts.draws, &counts.wins};
    *by_sign[found.sign + 1] += choko::kSymmetries / fixed_by;
    counts.longest = std::max(counts.longest, found.distance);
  }
  return counts;
}

}  // namespace pitlab::internal
