// Internal. Lets several threads grow one tree of MCTS.
//
// An iteration takes about a microsecond, so threads that shared every node would spend their time
// passing the root's statistics between their caches. Instead a thread descends under a lock only
// as far as a node with few visits. It claims that node's subtree, runs many iterations there
// without the lock, and then backs up their rewards together. Meanwhile a virtual loss steers the
// other threads elsewhere (Chaslot, Winands and van den Herik 2008).
//
// A claimed subtree is closed to the others, and it may hold the best move. So a claim is always
// small beside the tree, and the others wait for a thread that falls far behind them.
#pragma once

#include <pitlab/agents/search/mcts/search.hpp>

#include <mutex>
#include <thread>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames>
class SubtreeScheduler {
  using Search = MctsSearch<R, Endgames>;

 public:
  SubtreeScheduler(MctsTree<typename R::State>& tree, int threads, std::uint64_t max_iterations,
                   bool prefetches_playouts)
      : tree_(tree),
        grain_(prefetches_playouts ? kCoarse : kFine),
        claims_(threads),
        max_iterations_(max_iterations) {}

  [[nodiscard]] std::uint64_t iterations() const { return iterations_; }

  // Each thread calls this, with a search of its own.
  void work(int thread, Search& search, SearchLimit& limit, Rng& rng) {
    const NodeId copy = tree_.private_node(thread);
    NodePath& claim = claims_[thread].path;
    std::uint64_t own_iterations = 0;
    std::unique_lock lock = locked();
    while (!tree_[kRootNode].proven && iterations_ < max_iterations_ &&
           !limit.reached(own_iterations)) {
      const std::uint64_t before = iterations_;
      const bool may_claim = unplanned() > 0 && !some_claim_is_overdue();
      const int planned = may_claim ? claim_subtree(search, claim, rng) : 0;
      ++own_iterations;
      if (planned == 0) {
        const bool must_wait = iterations_ == before;
        lock.unlock();
        if (must_wait) std::this_thread::yield();
        lock = locked();
        continue;
      }
      // Other threads read the claimed node to choose among its siblings, so a copy is grown.
      tree_.copy_node(claim.back(), copy);
      search.enter_subtree(claim, copy);
      search.add_virtual_losses(claim, planned);
      planned_ += planned;
      claims_[thread].due = finished_visits() + 1 + finished_visits() / 2;
      lock.unlock();

      int done = 0;
      do {
        done += search.iterate(rng, planned - done);
      } while (done < planned && !tree_[copy].proven && !limit.reached(own_iterations + done));
      search.finish_subtree(rng);
      own_iterations += done;

      lock = locked();
      planned_ -= planned;
      iterations_ += done;
      search.add_virtual_losses(claim, -planned);
      search.back_up_subtree(claim, copy);
      claim.clear();
    }
  }

 private:
  struct Claim {
    NodePath path;          // To the claimed node. It is empty if the thread has none.
    std::uint64_t due = 0;  // The root's visits beyond which the other threads wait for it.
  };

  // How much work a claim is.
  struct Grain {
    std::uint64_t few_visits;  // A node with no more may be claimed, unless the tree is small.
    std::uint64_t least;       // Iterations.
    std::uint64_t most;
    std::uint64_t visits_per_iteration;
  };
  static constexpr Grain kFine{32, 4, 256, 8};
  // Short claims would leave vector lanes idle. Random playouts grow a broad tree in any case.
  static constexpr Grain kCoarse{256, 64, 1024, 2};

  // The lock is held too briefly to be worth sleeping for.
  std::unique_lock<std::mutex> locked() {
    while (!mutex_.try_lock()) std::this_thread::yield();
    return {mutex_, std::adopt_lock};
  }

  [[nodiscard]] std::uint64_t unplanned() const { return max_iterations_ - iterations_ - planned_; }

  // The root's visits, less the virtual losses.
  [[nodiscard]] std::uint64_t finished_visits() const { return tree_[kRootNode].visits - planned_; }

  [[nodiscard]] std::uint64_t visits_per_thread() const {
    return finished_visits() / claims_.size();
  }

  [[nodiscard]] bool some_claim_is_overdue() const {
    return std::ranges::any_of(claims_, [this](const Claim& claim) {
      return !claim.path.empty() && finished_visits() > claim.due;
    });
  }

  [[nodiscard]] bool is_claimed(NodeId id) const {
    return std::ranges::any_of(claims_, [id](const Claim& claim) {
      return !claim.path.empty() && claim.path.back() == id;
    });
  }

  // Below a chance node, a batch of iterations would give one outcome more than its share.
  [[nodiscard]] bool ends_descent(NodeId id) const {
    const auto few_visits =
        std::min(grain_.few_visits, visits_per_thread() / 4) + visits_per_thread() / 8;
    const auto passes = [id](const Claim& claim) { return std::ranges::count(claim.path, id) > 0; };
    return is_claimed(id) || is_chance<R>(tree_[id].mover) ||
           (tree_[id].visits <= few_visits && std::ranges::none_of(claims_, passes));
  }

  [[nodiscard]] int iterations_for(NodeId id) const {
    return static_cast<int>(
        std::min<std::uint64_t>({grain_.least + tree_[id].visits / grain_.visits_per_iteration,
                                 grain_.most, 1 + visits_per_thread() / 8, unplanned()}));
  }

  // Sets `claim` to the path of a free subtree, and returns how many iterations to run there.
  // Returns 0 if it found none, or if it reached a leaf and so made one iteration itself.
  int claim_subtree(Search& search, NodePath& claim, Rng& rng) {
    constexpr std::size_t kMaxCollisions = 8;
    std::vector<std::pair<NodePath, int>> collisions;
    while (claim.empty() && collisions.size() < kMaxCollisions) {
      const NodePath* path = search.descend(rng, [this](NodeId id) { return ends_descent(id); });
      if (path == nullptr) {
        ++iterations_;
        break;
      }
      if (!is_claimed(path->back())) {
        claim = *path;
      } else {
        const int losses = 1 + static_cast<int>(tree_[path->back()].visits / 4);
        search.add_virtual_losses(*path, collisions.emplace_back(*path, losses).second);
      }
    }
    for (const auto& [path, losses] : collisions) search.add_virtual_losses(path, -losses);
    return claim.empty() ? 0 : iterations_for(claim.back());
  }

  MctsTree<typename R::State>& tree_;
  Grain grain_;
  // Guards the members below, and every node that is not beneath a claimed one.
  std::mutex mutex_;
  std::vector<Claim> claims_;  // One for each thread.
  std::uint64_t max_iterations_;
  std::uint64_t iterations_ = 0;
  std::uint64_t planned_ = 0;  // The iterations that the claims have yet to add.
};

}  // namespace pitlab::internal
