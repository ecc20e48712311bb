#include "reference/builds.h"

#ifdef ASSAY_HAS_TUNED_BUILDS
extern const Build assay_build_avx2, assay_build_avx512;

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

const Build *assay_build_at(int32_t position) {
#ifdef ASSAY_HAS_TUNED_BUILDS
    if (position == 1 && has_avx2()) {
        return &assay_build_avx2;
    }
    if (position == 2 && has_avx512()) {
        return &assay_build_avx512;
    }
#endif
    return position == 0 ? &assay_build : NULL;
}
