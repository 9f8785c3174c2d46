#include <pitlab/core/text/flags.hpp>

#include <algorithm>
#include <atomic>

namespace pitlab::internal {
namespace {

std::atomic<bool> called_from_python = false;

}  // namespace

void name_python_keywords(bool python) { called_from_python = python; }

std::string argument_name(std::string keyword) {
  if (called_from_python) return '`' + keyword + '`';
  std::ranges::replace(keyword, '_', '-');
  return "--" + keyword;
}

std::string switch_name(const std::string& keyword) {
  return called_from_python ? keyword + "=True" : argument_name(keyword);
}

}  // namespace pitlab::internal
