#include "long_call.hpp"

#include <pitlab/core/system/parallel.hpp>

#include <cxxabi.h>

#include <algorithm>
#include <map>
#include <thread>

namespace pitlab::python {
namespace {

// The GIL guards these two. A forked child inherits calls that are not its own.
std::map<LongCall*, pid_t> calls_under_way;
std::optional<unsigned long> exiting_thread;

// Once Python is shutting down, it ends any other thread that wants the GIL by unwinding its stack.
// That would abort the process in our destructors, so the thread sleeps until the end instead.
void unless_python_has_gone(const std::function<void()>& work) {
  try {
    work();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

// Returns what the work threw.
std::exception_ptr without_gil(const std::function<void()>& work) {
  std::exception_ptr thrown;
  PyThreadState* state = PyEval_SaveThread();
  try {
    work();
  } catch (const std::exception&) {
    thrown = std::current_exception();
  }
  unless_python_has_gone([&] { PyEval_RestoreThread(state); });
  return thrown;
}

class OwnThreadState {
 public:
  OwnThreadState() {
    PyGILState_Ensure();
    state_ = PyEval_SaveThread();
  }

  ~OwnThreadState() {
    unless_python_has_gone([&] {
      PyEval_RestoreThread(state_);
      PyGILState_Release(PyGILState_UNLOCKED);
    });
  }

  OwnThreadState(const OwnThreadState&) = delete;
  OwnThreadState& operator=(const OwnThreadState&) = delete;

 private:
  PyThreadState* state_;
};

std::exception_ptr system_exit() {
  PyErr_SetNone(PyExc_SystemExit);
  return std::make_exception_ptr(nb::python_error());
}

}  // namespace

void with_gil(const std::function<void()>& work) {
  unless_python_has_gone([&] {
    if (PyGILState_GetThisThreadState() == nullptr)
      internal::keep_while_thread_works(std::make_shared<OwnThreadState>());
    const PyGILState_STATE before = PyGILState_Ensure();
    work();
    PyGILState_Release(before);
  });
}

void LongCall::run(const std::function<void()>& work) {
  if (exiting_thread && exiting_thread != PyThread_get_thread_ident())
    std::rethrow_exception(system_exit());
  calls_under_way[this] = process_;
  const std::exception_ptr thrown = without_gil([&] {
    const internal::StopCondition condition([this] { return should_stop(); });
    work();
  });
  calls_under_way.erase(this);
  if (failed_ || thrown) std::rethrow_exception(failed_ ? failure_ : thrown);
}

void LongCall::call_back(const std::function<void()>& callback) {
  with_gil([&] {
    if (failed_) return;
    const unsigned long thread = PyThread_get_thread_ident();
    threads_in_python_.insert(thread);
    try {
      callback();
    } catch (std::exception& error) {
      // The callback has forked, and this is the child leaving. The run is its parent's.
      if (auto* raised = dynamic_cast<nb::python_error*>(&error);
          raised != nullptr && process_ != getpid()) {
        raised->restore();
        PyErr_Print();
        _exit(1);
      }
      threads_in_python_.erase(thread);
      fail(std::current_exception());
    }
    threads_in_python_.erase(thread);
  });
  if (failed_) throw Interrupted();
}

void LongCall::stop_all_at_exit() {
  // A callback may be asleep, or deaf to exceptions.
  constexpr double kMostSeconds = 3;
  exiting_thread = PyThread_get_thread_ident();
  std::erase_if(calls_under_way, [](const auto& call) { return call.second != getpid(); });
  for (const auto& call : calls_under_way) call.first->fail(system_exit());
  for (const internal::Stopwatch clock; !calls_under_way.empty() && clock.seconds() < kMostSeconds;)
    without_gil([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
}

bool LongCall::should_stop() {
  constexpr double kSecondsBetweenChecks = 0.05;
  if (!failed_ && since_check_.seconds() >= kSecondsBetweenChecks) {
    with_gil([&] {
      if (PyErr_CheckSignals() != 0) fail(std::make_exception_ptr(nb::python_error()));
    });
    since_check_ = {};
  }
  return failed_;
}

void LongCall::fail(const std::exception_ptr& failure) {
  if (failed_) return;
  failure_ = failure;
  failed_ = true;
  // Signals reach only the main thread, so a callback in an endless loop would never return.
  for (const unsigned long thread : threads_in_python_)
    PyThreadState_SetAsyncExc(thread, PyExc_KeyboardInterrupt);
}

}  // namespace pitlab::python
