// C++ work that runs without the GIL, and that a Python exception or Python's exit can stop.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>

#include "bindings.hpp"

#include <unistd.h>

#include <atomic>
#include <exception>
#include <set>

namespace pitlab::python {

// For any thread. One that Python did not start keeps its Python state, such as a threading.local,
// until it has finished its work.
void with_gil(const std::function<void()>& work);

// The first exception, from a signal handler or a callback, stops the work and reaches the caller.
class LongCall {
 public:
  // The caller holds the GIL.
  void run(const std::function<void()>& work);
  // Lets any thread of the work call Python. Throws Interrupted if this or anything else failed.
  void call_back(const std::function<void()>& callback);
  // Ends the calls of daemon threads, with SystemExit, while Python can still serve them.
  static void stop_all_at_exit();

 private:
  bool should_stop();
  void fail(const std::exception_ptr& failure);

  pid_t process_ = getpid();
  internal::Stopwatch since_check_;
  std::atomic<bool> failed_ = false;
  // The GIL guards these two.
  std::exception_ptr failure_;
  std::set<unsigned long> threads_in_python_;
};

}  // namespace pitlab::python
