#include <pitlab/agents/games/choko/tables/reach.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <atomic>
#include <cstring>
#include <utility>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace pitlab::internal::choko {
namespace {

constexpr std::ptrdiff_t kRowsAhead = 8;

inline void add_turned(Chunk& sum, const Chunk& chunk, const Chunk& words) {
#ifdef __AVX512F__
  sum |= reinterpret_cast<Chunk>(_mm512_maskz_permutexvar_epi64(
      0xff, reinterpret_cast<__m512i>(words), reinterpret_cast<__m512i>(chunk)));
#else
  sum |= Chunk{chunk[words[0]], chunk[words[1]], chunk[words[2]], chunk[words[3]],
               chunk[words[4]], chunk[words[5]], chunk[words[6]], chunk[words[7]]};
#endif
}

// Exchanges the upper of each two fields of `low` with the lower of each two of `high`.
template <int kBits, class Words>
inline void swap_fields(Words& low, Words& high) {
  constexpr std::uint64_t kLower = ~std::uint64_t{0} / ((std::uint64_t{1} << kBits) + 1);
  const Words kept = low;
  low ^= (low ^ high << kBits) & ~kLower;
  high ^= (high ^ kept >> kBits) & kLower;
}

// Three of a transposition's six rounds, on eight chunks that stay in registers.
template <int kStride>
inline void transpose_eight(Chunk* chunks) {
  std::array<Chunk, 8> held;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) held[i] = chunks[i * kStride];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) swap_fields<4 * kStride>(held[i], held[i + 4]);
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) swap_fields<2 * kStride>(held[i + (i & 2)], held[i + (i & 2) + 2]);
#pragma GCC unroll 4
  for (int i = 0; i < 8; i += 2) swap_fields<kStride>(held[i], held[i + 1]);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) chunks[i * kStride] = held[i];
}

// Each word of 64 chunks is a matrix of 64 by 64 bits.
void transpose(Chunk* chunks) {
  for (int first = 0; first < 8; ++first) transpose_eight<8>(chunks + first);
  for (int first = 0; first < 64; first += 8) transpose_eight<1>(chunks + first);
}

template <int kBits>
void transpose_halves(std::array<std::uint64_t, 32>& words) {
  for (int first = 0; first < 32; first += 2 * kBits) {
    for (int i = first; i < first + kBits; ++i) swap_fields<kBits>(words[i], words[i + kBits]);
  }
  if constexpr (kBits > 1) transpose_halves<kBits / 2>(words);
}

StickCounts inner_after(const Part& part, const Channel& channel) {
  return {part.inner[0] + channel.inner_gain[0], part.inner[1] + channel.inner_gain[1]};
}

bool is_open(const Channel& channel, const Part& part) {
  return channel.inner_changes.empty() || !channel.slot_moves[part.inner[0]][part.inner[1]].empty();
}

}  // namespace

BatchRings::BatchRings(const Batch& batch)
    : lanes_(~std::uint64_t{0} >> (Batch::kLanes - batch.rows.size())) {
  const Geometry& geometry = Geometry::get();
  for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
    const Sticks& ring = batch.rings[batch.rows[lane]];
    codes_[lane] = geometry.code_of(ring);
    lanes_with_stick_[lane % 32] |= std::uint64_t{ring[0] | ring[1] << kRingHoles} << (lane & 32);
  }
  transpose_halves<kRingHoles>(lanes_with_stick_);
}

std::uint64_t BatchRings::lanes_fitting(const Change& change) const {
  std::uint64_t lanes = lanes_;
  for_each_bit(change.holes, [&](int hole) {
    for (const int side : {kAttacker, kDefender}) {
      const std::uint64_t wanted = change.before[side] >> hole & 1;
      lanes &= lanes_with_stick_[kRingHoles * side + hole] ^ (wanted - 1);
    }
  });
  return lanes;
}

// The first channel comes last, since it is added after the others are transposed back.
void Reach::list_sources(const Batch& batch, const MoveSet& moves) {
  const BatchRings rings(batch);
  passes_.clear();
  Source* end = sources_.data();
  for (std::size_t index = moves.size(); index-- > 0;) {
    const Channel& channel = moves[index];
    if (!is_open(channel, batch.part)) continue;
    Source* const first = end;
    for (const RingChange& change : channel.ring_changes) {
      for_each_bit(rings.lanes_fitting(change), [&](int lane) {
        end->code = rings.code(lane) + change.gain;
        end->lane = static_cast<std::uint16_t>(lane);
        geometry_.prefetch(end++->code);
      });
    }
    if (end != first) passes_.push_back({&channel, first, end});
  }
}

void Reach::locate(Pass& pass, const std::uint8_t* wanted) const {
  for (Source& source : std::span(pass.first, pass.end)) {
    const RingPlace place = geometry_.place_of(source.code);
    source.row = place.row;
    source.symmetry = static_cast<std::uint16_t>(place.symmetry);
    if (wanted != nullptr) __builtin_prefetch(wanted + place.row);
  }
  if (wanted == nullptr) return;
  for (const Source source : std::span(pass.first, std::exchange(pass.end, pass.first))) {
    *pass.end = source;
    pass.end += wanted[source.row];
  }
}

void Reach::gather(const Pass& pass, StickCounts inner, const Plane* goal, Square& into) const {
  const Fillings& fillings = geometry_.fillings(inner);
  const Chunk* rows =
      goal == nullptr ? fillings.used.data() : goal->row(goal->layout().part_with(inner), 0);
  const std::size_t stride = goal == nullptr ? 0 : fillings.width;
  const auto add_rows = [&]<int kWidth>() {
    for (const Source* source = pass.first; source != pass.end; ++source) {
      const Chunk* later = rows + stride * source[std::min(kRowsAhead, pass.end - source - 1)].row;
      const Chunk* row = rows + stride * source->row;
      const Chunk words = geometry_.words_turned(source->symmetry);
      const std::size_t lane = source->lane;
      for (int chunk = 0; chunk < kWidth; ++chunk) {
        __builtin_prefetch(later + chunk);
        add_turned(into[chunk][lane], row[chunk], words);
      }
    }
  };
  if (fillings.width == 1) add_rows.operator()<1>();
  if (fillings.width == 2) add_rows.operator()<2>();
  if (fillings.width == 3) add_rows.operator()<3>();
  if (fillings.width == 4) add_rows.operator()<4>();
}

void Reach::find(const Batch& batch, const MoveSet& moves, const Plane* goal,
                 const RowFlags* only) {
  const Part& part = batch.part;
  list_sources(batch, moves);
  for (Pass& pass : passes_) {
    const Part* after =
        goal == nullptr ? nullptr : &goal->layout().part_with(inner_after(part, *pass.channel));
    locate(pass, after == nullptr || only == nullptr ? nullptr : only->data() + after->first_row);
    for (const Source* source = pass.first;
         after != nullptr && source != pass.end && source != pass.first + kRowsAhead; ++source) {
      for (int chunk = 0; chunk < after->width; ++chunk)
        __builtin_prefetch(goal->row(*after, source->row) + chunk, 0, 2);
    }
  }

  std::memset(found_.data(), 0, part.width * sizeof found_[0]);
  bool transposed = false;
  for (const Pass& pass : passes_) {
    if (pass.first == pass.end || pass.channel == moves.data()) continue;
    const StickCounts inner = inner_after(part, *pass.channel);
    const int width = geometry_.fillings(inner).width;
    std::memset(gathered_.data(), 0, width * sizeof gathered_[0]);
    gather(pass, inner, goal, gathered_);
    for (int chunk = 0; chunk < width; ++chunk) transpose(gathered_[chunk].data());
    const auto* after = reinterpret_cast<const std::uint64_t*>(&gathered_);
    auto* before = reinterpret_cast<std::uint64_t*>(&found_);
#pragma GCC unroll 4
    for (const SlotMove move : pass.channel->slot_moves[part.inner[0]][part.inner[1]])
      before[move.from] |= after[move.to];
    transposed = true;
  }
  for (int chunk = 0; transposed && chunk < part.width; ++chunk) transpose(found_[chunk].data());
  if (!passes_.empty() && passes_.back().channel == moves.data())
    gather(passes_.back(), part.inner, goal, found_);
}

void Reach::flag_neighbours(const Batch& batch, const MoveSet& steps, const Layout& layout,
                            RowFlags& flags) {
  const auto flag = [&](std::size_t row) {
    std::atomic_ref(flags[row]).store(1, std::memory_order_relaxed);
  };
  for (const std::uint32_t row : batch.rows) flag(batch.part.first_row + row);
  list_sources(batch, steps);
  for (const Pass& pass : passes_) {
    const std::size_t first_row =
        layout.part_with(inner_after(batch.part, *pass.channel)).first_row;
    for (const Source& source : std::span(pass.first, pass.end)) {
      const RingPlace place = geometry_.place_of(source.code);
      for (std::uint32_t twin = 0; twin < place.twins; ++twin)
        flag(first_row + place.first_twin + twin);
    }
  }
}

}  // namespace pitlab::internal::choko
