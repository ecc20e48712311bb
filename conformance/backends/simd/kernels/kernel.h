/* What each family's file needs to define its table. */
#ifndef SIMD_KERNEL_H
#define SIMD_KERNEL_H

#include "conformance/backends/simd/families.h"
#include "conformance/backends/simd/kernels/elements.h"

#define TABLE_FOR(family, isa) TABLE_NAME(family, isa)
/* The name of a family's table in this instruction set. */
#define TABLE(family) TABLE_FOR(family, SIMD_ISA)

#define ALL_CAPABILITIES UINT32_MAX

/* Defines NAME_steps for a kernel without state. It runs `driver(type, problem, NAME)`, compiled
 * for each type with the function NAME inlined. */
#define STATELESS_KERNEL(name, driver)                                                             \
    static const char *run_##name(assay_call *call) {                                              \
        WITH_TYPE(call->problem.out.type, driver, &call->problem, name);                           \
        return NULL;                                                                               \
    }                                                                                              \
    static const assay_steps name##_steps = {.describe = describe, .run = run_##name}

static inline const char *describe(const assay_call *call, assay_description *description) {
    description->name = call->problem.op;
    if (assay_type_is_quantized(call->problem.out.type)) {
        description->declarations.rounding = ASSAY_ROUND_FP32;
    }
    return NULL;
}

#endif
