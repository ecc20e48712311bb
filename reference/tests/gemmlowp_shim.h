/* gemmlowp's own rounding. C includes this file for the declaration; C++ compiles the definition. */
#ifndef REFERENCE_TESTS_GEMMLOWP_SHIM_H
#define REFERENCE_TESTS_GEMMLOWP_SHIM_H

#include <stdint.h>

#ifndef __cplusplus
/* `shift` is from 0 to 31. */
int32_t gemmlowp_scale(int32_t accumulator, int32_t multiplier, int32_t shift);
#else
#include <gemmlowp/fixedpoint/fixedpoint.h>

extern "C" int32_t gemmlowp_scale(int32_t accumulator, int32_t multiplier, int32_t shift) {
    return gemmlowp::RoundingDivideByPOT(
        gemmlowp::SaturatingRoundingDoublingHighMul(accumulator, multiplier), shift);
}
#endif

#endif
