#include <pitlab/experiments/runner/signature.hpp>

#include <gtest/gtest.h>

namespace pitlab {
namespace {

// If this fails, a stock agent, a preset, the openings or the seeds now play differently, and
// users' runs will not resume unasked. Change the number only to correct a wrong result.
TEST(Signature, IsThatOfTheRelease) {
  EXPECT_EQ(internal::overall_signature(stock_registry()), 59378U);
}

}  // namespace
}  // namespace pitlab
