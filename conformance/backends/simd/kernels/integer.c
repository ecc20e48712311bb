/* The elementwise operators whose results are exact integers before any limit applies. */
#include "conformance/backends/simd/kernels/blocks.h"
#include "conformance/backends/simd/kernels/exact.h"

typedef assay_elementwise_params Params;

typedef struct {
    const Params *params;
    Scaling scaling;
} Settings;

typedef Exact (*Operation)(Words x, Words y, const Settings *settings);

/* Defines an operation without settings by its formula in x and y. */
#define PLAIN(name, formula)                                                                       \
    static ASSAY_INLINE Exact name(Words x, Words y, const Settings *settings) {                   \
        (void)settings;                                                                            \
        return formula;                                                                            \
    }                                                                                              \
    STATELESS_KERNEL(name, map_modest)

static ASSAY_INLINE Exact squared_diff(Words x, Words y, const Settings *settings) {
    (void)settings;
    const Exact difference = exact_difference(exact(x), exact(y));
    return exact_product(difference, difference);
}

/* The product of the 16-bit inputs fits in 32 bits. */
static ASSAY_INLINE Exact pixelwise_mul(Words x, Words y, const Settings *settings) {
    return exact_scaled(x * y, &settings->scaling);
}

static ASSAY_INLINE Exact absolute(Words x) {
    const Words sign = (Words)((Ints)x >> 31) | 1;
    return exact_product(exact(x), exact(sign));
}

/* One step of Newton's method finds an m with the root within a little over 1/2 of m + 1/2. The root
 * is above that exactly if its square is above m (m + 1). */
static ASSAY_INLINE Exact norm(Words x, Words y, const Settings *settings) {
    if (settings->params->norm == ASSAY_MAGNITUDE_L1) {
        return exact_sum(absolute(x), absolute(y));
    }
    const Exact square =
        exact_sum(exact_product(exact(x), exact(x)), exact_product(exact(y), exact(y)));
    const Doubles estimate = widened(at_least(square_root(narrowed(square.near)), splat(0.5F)));
    Exact m = exact_nearest((estimate + square.near / estimate - 1) * 0.5);
    m.low += (Words)exceeds(square, exact_sum(exact_product(m, m), m)) & 1;
    return m;
}

/* ELT-5 and ELT-6. Storing wraps, so to saturate is to narrow the limits. */
static double limit_of(const assay_problem *problem, int32_t side) {
    const Params *params = problem->params;
    const int32_t type = problem->out.type;
    if (assay_type_is_quantized(type)) {
        return quantized_steps(&problem->out, params->clamp[side]);
    }
    const double limit = rintf(params->clamp[side]);
    return params->overflow == ASSAY_WRAP ? limit
                                          : fmin(fmax(limit, lowest_of(type)), highest_of(type));
}

/* ELT-21 and ELT-24. From 2^17 on, a multiplier saturates every product of codes but 0. */
static Scaling scaling_of(const assay_problem *problem) {
    const Params *params = problem->params;
    if (assay_type_is_quantized(problem->out.type)) {
        return (Scaling){fminf(product_scale(problem, params->scale), 0x1p17F), 1, params->round};
    }
    return params->scale == 1.0F / 255 ? (Scaling){1, 255, params->round}
                                       : (Scaling){params->scale, 1, params->round};
}

static uint32_t zero_of(const assay_tensor *tensor) {
    return (uint32_t)assay_tensor_zero(tensor, 0);
}

static ASSAY_INLINE void map_integers(const assay_problem *problem, Operation operation) {
    const Settings settings = {problem->params, scaling_of(problem)};
    const Exact lo = exact_constant(limit_of(problem, 0));
    const Exact hi = exact_constant(limit_of(problem, 1));
    const uint32_t zeros[] = {zero_of(&problem->in[0]), zero_of(&problem->in[1]),
                              zero_of(&problem->out)};
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, false); block.vectors;
         block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors; i++) {
            const Exact result = operation(vector_at(block.x, i).codes - zeros[WALK_X],
                                           vector_at(block.y, i).codes - zeros[WALK_Y], &settings);
            set_vector(block.out, i,
                       (Vector){.codes = exact_limited(result, lo, hi) + zeros[WALK_OUT]});
        }
    }
}

/* For an operation whose result fits in 32 bits unless an input needs them all. It then needs no
 * binary64, if the limits let some such result through. */
static ASSAY_INLINE void map_modest(const assay_problem *problem, Operation operation) {
    const double lo = fmax(limit_of(problem, 0), INT32_MIN);
    const double hi = fmin(limit_of(problem, 1), INT32_MAX);
    if (problem->in[0].type == ASSAY_S32 || lo > hi) {
        map_integers(problem, operation);
        return;
    }
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, false); block.vectors;
         block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors; i++) {
            const Words result =
                operation(vector_at(block.x, i).codes, vector_at(block.y, i).codes, NULL).low;
            set_vector(block.out, i,
                       (Vector){.codes = limited_integers(result, (int32_t)lo, (int32_t)hi)});
        }
    }
}

PLAIN(add, exact_sum(exact(x), exact(y)));
PLAIN(sub, exact_difference(exact(x), exact(y)));
PLAIN(mul, exact_product(exact(x), exact(y)));
PLAIN(min, exact(choose_words((Ints)x < (Ints)y, x, y)));
PLAIN(max, exact(choose_words((Ints)x > (Ints)y, x, y)));
PLAIN(prelu, exact_product(exact(x), exact(choose_words((Ints)x > 0, splat_word(1), y))));
STATELESS_KERNEL(squared_diff, map_integers);
STATELESS_KERNEL(pixelwise_mul, map_integers);
STATELESS_KERNEL(norm, map_integers);

/* The operators with a u8 output that needs no limits. */

static ASSAY_INLINE Vector phase(Vector x, Vector y, const assay_problem *problem) {
    const Floats across = to_floats(x.codes);
    const Floats up = to_floats(y.codes);
    const Floats acute = quadrant_angle(magnitude(across), magnitude(up));
    const Floats angle = choose(across < 0, 180 - acute, acute);
    if (((const Params *)problem->params)->range == ASSAY_PHASE_SIGNED) {
        return (Vector){.codes = nearest_integer(with_sign_of(angle, up) * (256.0F / 360))};
    }
    return (Vector){.codes = truncated(choose(up < 0, 180 - angle, angle))};
}

/* The wrapped sum has another sign than both terms. */
static ASSAY_INLINE Vector add_overflows(Vector x, Vector y, const assay_problem *problem) {
    (void)problem;
    const Words sum = x.codes + y.codes;
    return (Vector){.codes = ((sum ^ x.codes) & (sum ^ y.codes)) >> 31};
}

/* Wrapping moves a product by 2^32 or more, and rounding one that fits by less than 2^10. */
static ASSAY_INLINE Vector mul_overflows(Vector x, Vector y, const assay_problem *problem) {
    (void)problem;
    const Floats moved = to_floats(x.codes) * to_floats(y.codes) - to_floats(x.codes * y.codes);
    return (Vector){.codes = (Words)(magnitude(moved) > 0x1p31F) & 1};
}

typedef Vector (*ToBytes)(Vector x, Vector y, const assay_problem *problem);

static ASSAY_INLINE void map_to_bytes(const assay_problem *problem, ToBytes function) {
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, false); block.vectors;
         block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors; i++) {
            set_vector(block.out, i,
                       function(vector_at(block.x, i), vector_at(block.y, i), problem));
        }
    }
}

STATELESS_KERNEL(phase, map_to_bytes);
STATELESS_KERNEL(add_overflows, map_to_bytes);
STATELESS_KERNEL(mul_overflows, map_to_bytes);

#define INTEGERS "u8 s16 s32"
#define MIXES " u8,u8->s16 u8,s16->s16 s16,u8->s16"

/* Codes come here if they have an explicit `round`, which the elementwise table declines. */
const assay_kernel IN_ISA(integer)[] = {
    KERNEL_ROW("add", INTEGERS MIXES, add),
    KERNEL_ROW("sub", INTEGERS MIXES, sub),
    KERNEL_ROW("mul", INTEGERS MIXES, mul),
    KERNEL_ROW("min", INTEGERS " s8", min),
    KERNEL_ROW("max", INTEGERS " s8", max),
    KERNEL_ROW("squared_diff", INTEGERS, squared_diff),
    KERNEL_ROW("prelu", INTEGERS, prelu),
    KERNEL_ROW("pixelwise_mul", "qu8 qs8 qs16 u8 s16" MIXES, pixelwise_mul),
    KERNEL_ROW("magnitude", "s16 s32", norm),
    KERNEL_ROW("phase", "s16,s16->u8 s32,s32->u8", phase),
    KERNEL_ROW("add_overflows", "s32,s32->u8", add_overflows),
    KERNEL_ROW("mul_overflows", "s32,s32->u8", mul_overflows),
    {0},
};
