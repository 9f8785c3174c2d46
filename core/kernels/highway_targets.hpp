// Internal. Limits the Highway SIMD library to the instruction sets that we test. Include it first.
#pragma once

#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS ((HWY_EMU128 - 1) & ~(HWY_AVX3 | HWY_AVX2))
#elif defined(__aarch64__)
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
