// Internal. Shares a layout's rows among the threads.
#pragma once

#include <pitlab/agents/games/choko/tables/reach.hpp>

#include <functional>
#include <memory>

namespace pitlab::internal::choko {

class Stripes {
 public:
  explicit Stripes(StickCounts sticks);
  Stripes(const Stripes&) = delete;
  Stripes& operator=(const Stripes&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<Sticks>& rings(const Part& part) const {
    return *rings_[&part - layout_.parts().data()];
  }

  [[nodiscard]] Plane blank_plane() const;

  void for_each(const std::function<void(const Rows&)>& visit) const;
  void for_each_block(const std::function<void(std::size_t, const Rows&)>& visit) const;
  // Of the flagged rows, or without flags of all.
  void for_each_batch(const RowFlags* flags,
                      const std::function<void(const Batch&, Reach&)>& visit) const;

 private:
  [[nodiscard]] int threads() const;

  Layout layout_;
  std::vector<std::shared_ptr<const std::vector<Sticks>>> rings_;
  std::vector<Rows> stripes_;
};

}  // namespace pitlab::internal::choko
