// Runs long C++ work without Python's global interpreter lock (GIL), in such a way that Ctrl-C, an
// exception in a Python callback, or the interpreter's exit can stop it.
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

// Runs `work` with the GIL held, on any thread. A thread that Python did not start keeps its Python
// state, such as a threading.local, from call to call until it leaves its parallel region.
void with_gil(const std::function<void()>& work);

// Calls a user's code, during which Python may shut down. The thread then sleeps here, because
// unwinding any further would release the caller's Python objects without the GIL.
nanobind::object call_python(nanobind::handle function, const nanobind::tuple& arguments);

// Runs `work` with the GIL, on any thread. It loads a user's code, so a Python exception becomes an
// InputError, to which the config reader can add the file and the line.
void call_loader(const std::function<void()>& work);

// One call from Python into long-running C++.
class LongCall {
 public:
  // Releases the GIL, which the caller must hold, and runs `work`. The first exception from a
  // Python signal handler or a callback stops the work, and is rethrown here.
  void run(const std::function<void()>& work);
  // Runs `callback` with the GIL, on any thread of the work. Throws Interrupted on any failure.
  void call_back(const std::function<void()>& callback);
  // An atexit handler. Stops daemon threads' calls with SystemExit, while Python still works.
  static void stop_all_at_exit();

 private:
  bool should_stop();
  void fail(const std::exception_ptr& failure);

  pid_t process_ = getpid();
  internal::Stopwatch since_signal_check_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;                 // Guarded by the GIL.
  std::set<unsigned long> threads_in_python_;  // Those inside a callback. Guarded by the GIL.
};

}  // namespace pitlab::python
