// Internal. A place for one solver or agent. Requests take turns at it, which bounds their memory,
// and find there what the last one learned.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <memory>
#include <mutex>
#include <thread>

namespace pitlab::internal::board {

template <class Tool>
class Desk {
 public:
  // Calls work(tool) with the tool that make(game) made under this name, if it is still here.
  template <class Make, class Work>
  void use(const std::shared_ptr<const AnyGame>& game, const std::string& name, Make make,
           Work work) {
    std::unique_lock lock(mutex_, std::defer_lock);
    for (; !lock.try_lock(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      throw_if_stopped();
    if (!tool_ || name != name_ || game->text() != game_->text()) {
      tool_.reset();
      game_ = game;
      name_ = name;
      tool_ = make(*game_);
    }
    work(*tool_);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const AnyGame> game_;  // It must outlive the tool.
  std::string name_;
  std::unique_ptr<Tool> tool_;
};

}  // namespace pitlab::internal::board
