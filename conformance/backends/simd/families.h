/* The tables of kernels. Each instruction set has its own copy of each, such as pooling_avx2. */
#ifndef SIMD_FAMILIES_H
#define SIMD_FAMILIES_H

#include "assay/backend.h"

#define EACH_FAMILY(apply, isa)                                                                    \
    apply(activation, isa) apply(elementwise, isa) apply(integer, isa) apply(conversion, isa)      \
        apply(pooling, isa) apply(normalization, isa) apply(norms, isa) apply(linear, isa)

#define TABLE_NAME(family, isa) family##_##isa
#define DECLARE_TABLE(family, isa) extern const assay_kernel TABLE_NAME(family, isa)[];

#endif
