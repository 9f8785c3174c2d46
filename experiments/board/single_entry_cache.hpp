// Internal. Caches one solver or agent between requests, so that its tables are reused. Requests
// use the entry one at a time, which bounds the server's memory.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <memory>
#include <mutex>
#include <thread>

namespace pitlab::internal::board {

template <class Value>
class SingleEntryCache {
 public:
  // Returns the entry, and a lock that must be held while the entry is in use. Unless the entry has
  // this game and key, make() first replaces it. Throws Interrupted if stopped while it waits.
  template <class Make>
  std::pair<Value&, std::unique_lock<std::mutex>> lock(const std::shared_ptr<const AnyGame>& game,
                                                       Make make, const std::string& key = {}) {
    std::unique_lock held(mutex_, std::defer_lock);
    while (!held.try_lock()) {
      throw_if_stopped();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (!value_ || key != key_ || game->text() != game_->text()) {
      value_.reset();
      game_ = game;
      key_ = key;
      value_ = make();
    }
    return {*value_, std::move(held)};
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const AnyGame> game_;  // The game must outlive the value.
  std::string key_;
  std::unique_ptr<Value> value_;
};

}  // namespace pitlab::internal::board
