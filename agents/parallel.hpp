// Internal. Loops on all cores, for tables and reports.
#pragma once

#include <cstdint>
#include <functional>

namespace pitlab::internal {

class Progress;

// OpenMP's default: the cores that this process may use, or OMP_NUM_THREADS.
int default_threads();
// It holds for what the calling thread starts.
void set_default_threads(int threads);

// Calls work(index, thread), and throws the first exception that any call threw.
void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work);

// The same, moving a progress bar on from `done_before`. Throws Interrupted on Ctrl-C.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before);

}  // namespace pitlab::internal
