#pragma once

#include <pitlab/core/errors.hpp>

#include <string>

namespace pitlab::test {

// The message of the error that `work` throws; empty if it throws none.
template <class Error = InputError, class Work>
std::string error_of(const Work& work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace pitlab::test
