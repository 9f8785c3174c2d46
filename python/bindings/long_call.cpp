#include "long_call.hpp"

#include <pitlab/core/system/parallel.hpp>

#include <cxxabi.h>

#include <map>
#include <thread>

namespace pitlab::python {
namespace {

// Each running call with its process, as a forked child inherits its parent's. Guarded by the GIL.
std::map<LongCall*, pid_t> active_calls;
std::optional<unsigned long> exiting_thread;  // The thread that ran atexit. Guarded by the GIL.

// Once Python is shutting down, it ends any other thread that wants the GIL by unwinding its stack.
// That would abort the process in our destructors, so the thread sleeps until the end instead.
void run_or_hang_at_shutdown(const std::function<void()>& work) {
  try {
    work();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

// Runs `work` with the GIL released. Returns the exception that it threw, or null.
std::exception_ptr without_gil(const std::function<void()>& work) {
  std::exception_ptr thrown;
  PyThreadState* state = PyEval_SaveThread();
  try {
    work();
  } catch (const std::exception&) {
    thrown = std::current_exception();
  }
  run_or_hang_at_shutdown([&] { PyEval_RestoreThread(state); });
  return thrown;
}

// Keeps a Python thread state alive for a C++ thread, without holding the GIL.
class PythonThreadState {
 public:
  PythonThreadState() {
    PyGILState_Ensure();
    state_ = PyEval_SaveThread();
  }

  ~PythonThreadState() {
    run_or_hang_at_shutdown([&] {
      PyEval_RestoreThread(state_);
      PyGILState_Release(PyGILState_UNLOCKED);
    });
  }

  PythonThreadState(const PythonThreadState&) = delete;
  PythonThreadState& operator=(const PythonThreadState&) = delete;

 private:
  PyThreadState* state_;
};

std::exception_ptr system_exit() {
  PyErr_SetNone(PyExc_SystemExit);
  return std::make_exception_ptr(nb::python_error());
}

}  // namespace

void with_gil(const std::function<void()>& work) {
  run_or_hang_at_shutdown([&] {
    if (PyGILState_GetThisThreadState() == nullptr)
      internal::keep_while_thread_works(std::make_shared<PythonThreadState>());
    const PyGILState_STATE before = PyGILState_Ensure();
    work();
    PyGILState_Release(before);
  });
}

nb::object call_python(nb::handle function, const nb::tuple& arguments) {
  PyObject* result = nullptr;
  run_or_hang_at_shutdown([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

void call_loader(const std::function<void()>& work) {
  std::exception_ptr failure;
  with_gil([&] {
    try {
      work();
    } catch (const nb::python_error& error) {
      failure = error.matches(PyExc_Exception)
                    ? std::make_exception_ptr(InputError(nb::str(error.value()).c_str()))
                    : std::make_exception_ptr(Interrupted());
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void LongCall::run(const std::function<void()>& work) {
  if (exiting_thread && exiting_thread != PyThread_get_thread_ident())
    std::rethrow_exception(system_exit());
  active_calls[this] = process_;
  const std::exception_ptr thrown = without_gil([&] {
    const internal::StopCondition condition([this] { return should_stop(); });
    work();
  });
  active_calls.erase(this);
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
      // A child that the callback forked must exit here, because the run belongs to its parent.
      if (auto* raised = dynamic_cast<nb::python_error*>(&error);
          raised != nullptr && process_ != getpid()) {
        raised->restore();
        PyErr_Print();
        _exit(1);
      }
      threads_in_python_.erase(thread);  // Otherwise `fail` would interrupt this thread too.
      fail(std::current_exception());
    }
    threads_in_python_.erase(thread);
  });
  if (failed_) throw Interrupted();
}

void LongCall::stop_all_at_exit() {
  // The wait is limited, because a callback may be blocked or may swallow the exception.
  constexpr double kMaxWaitSeconds = 3;
  exiting_thread = PyThread_get_thread_ident();
  std::erase_if(active_calls, [](const auto& call) { return call.second != getpid(); });
  for (const auto& call : active_calls) call.first->fail(system_exit());
  const internal::Stopwatch clock;
  while (!active_calls.empty() && clock.seconds() < kMaxWaitSeconds)
    without_gil([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
}

bool LongCall::should_stop() {
  constexpr double kSecondsBetweenChecks = 0.05;
  if (!failed_ && since_signal_check_.seconds() >= kSecondsBetweenChecks) {
    with_gil([&] {
      if (PyErr_CheckSignals() != 0) fail(std::make_exception_ptr(nb::python_error()));
    });
    since_signal_check_ = {};
  }
  return failed_;
}

void LongCall::fail(const std::exception_ptr& failure) {
  if (failed_) return;
  failure_ = failure;
  failed_ = true;
  // Interrupt the running callbacks. Python delivers signals only to its main thread, so a callback
  // that loops forever on another thread would not stop otherwise.
  for (const unsigned long thread : threads_in_python_)
    PyThreadState_SetAsyncExc(thread, PyExc_KeyboardInterrupt);
}

}  // namespace pitlab::python
