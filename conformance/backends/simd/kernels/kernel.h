/* What each family's file needs to define its table. */
#ifndef SIMD_KERNEL_H
#define SIMD_KERNEL_H

#include "conformance/backends/simd/families.h"
#include "conformance/backends/simd/kernels/elements.h"

#define NAME_FOR(name, isa) TABLE_NAME(name, isa)
/* The name of this instruction set's copy of a table or a function. */
#define IN_ISA(name) NAME_FOR(name, SIMD_ISA)

/* Groups of signatures. */
#define FLOATS "f32 f16 bf16"
#define TO_8_BITS FLOATS " qu8 qs8"
#define TO_16_BITS TO_8_BITS " qs16"

#define NO_MEMORY "there is no memory for the kernel's buffers"

#define ALL_CAPABILITIES UINT32_MAX

/* Defines NAME_steps for a kernel without state. It runs `driver(problem, NAME)`, compiled with the
 * function NAME inlined. */
#define STATELESS_KERNEL(name, driver)                                                             \
    static const char *run_##name(assay_call *call) {                                              \
        driver(&call->problem, name);                                                              \
        return NULL;                                                                               \
    }                                                                                              \
    static const assay_steps name##_steps = {.describe = describe, .run = run_##name}

/* A row of a table, for a kernel that has every capability. */
#define KERNEL_ROW(op, signatures, name)                                                           \
    { op, signatures, ALL_CAPABILITIES, &name##_steps, NULL }

static inline const char *describe(const assay_call *call, assay_description *description) {
    description->name = call->problem.op;
    if (assay_type_is_quantized(call->problem.out.type)) {
        description->declarations.rounding = ASSAY_ROUND_FP32;
    }
    return NULL;
}

#endif
