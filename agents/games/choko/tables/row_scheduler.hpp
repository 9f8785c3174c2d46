// Internal. Runs loops over the rows of a Choko table on several threads.
#pragma once

#include <pitlab/agents/games/choko/tables/predecessors.hpp>

#include <functional>
#include <memory>

namespace pitlab::internal::choko {

inline constexpr const RowFlags* kEveryRow = nullptr;

class RowScheduler {
 public:
  explicit RowScheduler(StickCounts sticks);
  RowScheduler(const RowScheduler&) = delete;
  RowScheduler& operator=(const RowScheduler&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<Sticks>& rings(const Slice& slice) const {
    return *rings_[&slice - layout_.slices().data()];
  }

  [[nodiscard]] Bitmap empty_bitmap() const;
  void complement_all(Bitmap& bitmap) const;

  // Each loop calls `visit` concurrently, on disjoint sets of rows.
  void for_each(const std::function<void(const RowRange&)>& visit) const;
  void for_each_block(const std::function<void(std::size_t)>& visit) const;
  // Visits the flagged rows, or all rows if `flags` is kEveryRow.
  void for_each_batch(const RowFlags* flags,
                      const std::function<void(const Batch&, PredecessorFinder&)>& visit) const;

 private:
  [[nodiscard]] int threads() const;

  Layout layout_;
  std::vector<std::shared_ptr<const std::vector<Sticks>>> rings_;
  std::vector<RowRange> tasks_;
};

}  // namespace pitlab::internal::choko
