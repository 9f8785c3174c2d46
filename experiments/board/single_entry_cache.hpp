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
  // Calls work(value). Unless the entry has this game and key, make(game) first replaces it. Waits
  // for any other thread that is using the entry, and throws Interrupted if stopped meanwhile.
  template <class Make, class Work>
  void use(const std::shared_ptr<const AnyGame>& game, const std::string& key, Make make,
           Work work) {
    std::unique_lock lock(mutex_, std::defer_lock);
    while (!lock.try_lock()) {
      throw_if_stopped();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (!value_ || key != key_ || game->text() != game_->text()) {
      value_.reset();
      game_ = game;
      key_ = key;
      value_ = make(*game_);
    }
    work(*value_);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const AnyGame> game_;  // The game must outlive the value.
  std::string key_;
  std::unique_ptr<Value> value_;
};

}  // namespace pitlab::internal::board
